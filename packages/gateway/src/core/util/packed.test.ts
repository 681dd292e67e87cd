import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { readResult, writeResult } from './packed.ts';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

it('names the columns of a long list once, and leaves a short one as it is', () => {
  const order = (id) => ({ id, customer: { name: 'Ana', zip: '007' }, ...(id < 2 && { note: null }) });
  const { orders } = JSON.parse(writeResult({ orders: [...times(11, order), { other: 7 }] }));
  expect(orders.$columns).toEqual(['id', { customer: ['name', 'zip'] }, 'note']);
  expect(orders.$rows.slice(1, 3)).toEqual([
    [1, ['Ana', '007'], null],
    [2, ['Ana', '007']],
  ]);
  expect(orders.$rows.at(-1)).toEqual({ other: 7 });
  expect(writeResult(times(9, order))).toBe(JSON.stringify(times(9, order)));
});

it('writes any result on one line that reads back the same', async () => {
  const key = fc.constantFrom('a', 'b', 'a.b', '', '7', '$columns', '$$columns', '$rows', '__proto__');
  const cell = fc.constantFrom(null, '', 'null', '007', '7', 7, 0, false, 'a,"b"', '],[', 'a\nb\t', [], {});
  const entries = (item) => fc.array(fc.tuple(key, item), { maxLength: 3 }).map(Object.fromEntries);
  const list = (item) => fc.array(item, { minLength: 8, maxLength: 24, size: 'max' });
  const alike = (item) => list(fc.record({ id: cell, x: item, y: item }, { requiredKeys: ['id', 'x'] }));
  const nested = fc.oneof(cell, entries(cell), fc.jsonValue({ maxDepth: 1 }));
  const result = fc.oneof(
    alike(nested),
    alike(fc.oneof(fc.constant(null), entries(nested))),
    alike(fc.oneof(cell, alike(cell))),
    entries(list(entries(nested))),
    fc.jsonValue(),
  );
  let tables = 0;
  await fc.assert(
    fc.property(result, (value) => {
      const plain = JSON.parse(JSON.stringify(value));
      const text = writeResult(plain);
      tables += Number(text.includes('{"$columns":'));
      expect(text).not.toContain('\n');
      expect(readResult(text)).toEqual(plain);
    }),
    { seed: 1, numRuns: 300 },
  );
  expect(tables).toBeGreaterThan(150);
});
