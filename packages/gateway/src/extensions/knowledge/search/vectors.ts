/** An embedding at one byte for each dimension, which is a quarter of the memory and ranks all but the same. */
export interface Vector {
  values: Int8Array;
  norm: number;
  /** One bit for each dimension, for a first rough comparison with every passage. */
  signs: number[];
}

function vectorOf(values: Int8Array): Vector {
  const signs = Array.from({ length: Math.ceil(values.length / 32) }, () => 0);
  let squares = 0;
  for (let at = 0; at < values.length; at++) {
    squares += values[at]! ** 2;
    if (values[at]! > 0) signs[at >> 5]! |= 1 << (at & 31);
  }
  return { values, norm: Math.sqrt(squares) || 1, signs };
}

export function quantize(embedding: number[]): Vector {
  const largest = embedding.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1;
  return vectorOf(new Int8Array(embedding.map((value) => Math.round((127 * value) / largest))));
}

export const encode = ({ values }: Vector): string => Buffer.from(values).toString('base64');
export const decode = (text: string): Vector => vectorOf(new Int8Array(Buffer.from(text, 'base64')));

/** The cosine. Vectors of different lengths are from different models, and have nothing in common. */
export function similarity(a: Vector, b: Vector): number {
  if (a.values.length !== b.values.length) return 0;
  const [ours, theirs] = [a.values, b.values];
  let product = 0;
  for (let at = 0; at < ours.length; at++) product += ours[at]! * theirs[at]!;
  return product / (a.norm * b.norm);
}

export function sameSigns({ signs: a }: Vector, { signs: b }: Vector): number {
  let differing = 0;
  for (let at = 0; at < a.length; at++) {
    let bits = a[at]! ^ b[at]!;
    bits -= (bits >>> 1) & 0x55555555;
    bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
    differing += Math.imul((bits + (bits >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
  }
  return 32 * a.length - differing;
}
