import { expect, it, onTestFinished } from 'vitest';
import { openDatabase } from '../../../core/store/store.ts';
import { pieceReader, Pieces } from './pieces.ts';

const messages = (name, count) => Array.from({ length: count }, (_, n) => `"${name} ${n}"`);

it('builds a list on the longest stored start, however far back, and reads no other piece', async () => {
  const database = await openDatabase(':memory:', []);
  onTestFinished(() => database.close());
  let rowsRead = 0;
  const db = database.db.withPlugin({
    transformQuery: ({ node }) => node,
    transformResult: async ({ result }) => ((rowsRead += result.rows.length), result),
  });
  async function store(list) {
    const pieces = new Pieces();
    const digest = pieces.addMessages(list);
    await pieces.store(db, 't');
    return digest;
  }
  await store(messages('old', 5));
  const longest = await store(messages('old', 10));
  await store(messages('other', 1000));

  rowsRead = 0;
  const list = await store([...messages('old', 10), ...messages('new', 100), '"old 0"', '"other 7"']);
  expect(rowsRead).toBeLessThan(10);
  const read = pieceReader(db, 't');
  const { before, added } = await read(list);
  expect(before).toBe(longest);
  expect(await Promise.all(added.map(read))).toEqual(
    [...messages('new', 100), '"old 0"', '"other 7"'].map((json) => JSON.parse(json)),
  );
});
