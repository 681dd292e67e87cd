import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { tempFolder } from '../../testing/folder.ts';
import { day } from '../util/durations.ts';
import { scrubRequestedAt } from './pending-scrub.ts';
import { openStore } from './store.ts';

it('rebuilds a large file a day after an erasure, and not at once', async () => {
  const file = join(tempFolder(), 'large.db');
  const store = await openStore(file);
  onTestFinished(() => store.close());
  const large = 17 * 2 ** 20;
  await store.db
    .insertInto('settings')
    .values({ name: 'large', value: 'x'.repeat(large) })
    .execute();
  await store.db.deleteFrom('settings').where('name', '=', 'large').execute();

  await store.scrub();
  expect(statSync(file).size).toBeGreaterThan(large);

  using _ = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + day);
  await store.tidy();
  expect(statSync(file).size).toBeLessThan(2 ** 20);
  expect(await scrubRequestedAt(store.db)).toBeUndefined();
});
