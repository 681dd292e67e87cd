import { expect } from '@open-wc/testing';
import * as fc from 'fast-check';
import { ndjsonDecoder } from './ndjson.ts';

it('reads the same lines from any bytes, however they are cut', async () => {
  const piece = fc.oneof(
    fc.uint8Array({ maxLength: 6 }),
    fc.oneof(fc.string({ unit: 'binary' }), fc.constant('\n')).map((text) => new TextEncoder().encode(text)),
  );
  const property = fc.property(fc.array(piece), fc.integer({ min: 1, max: 9 }), (pieces, size) => {
    const bytes = Uint8Array.from(pieces.flatMap((each) => [...each]));
    const decode = ndjsonDecoder();
    const lines = [];
    for (let at = 0; at < bytes.length; at += size) lines.push(...decode(bytes.subarray(at, at + size)));
    expect([...lines, ...decode()]).to.deep.equal(new TextDecoder().decode(bytes).split('\n'));
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
