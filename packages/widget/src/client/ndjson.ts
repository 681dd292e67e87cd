/** Takes a stream's bytes as they come, then nothing at its end, and returns the JSON texts that are complete. */
export type Decoder = (bytes?: Uint8Array) => string[];

export function ndjsonDecoder(): Decoder {
  const text = new TextDecoder();
  let unfinished = '';
  return (bytes) => {
    const lines = text.decode(bytes, { stream: !!bytes }).split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = bytes ? (lines.pop() ?? '') : '';
    return lines;
  };
}
