import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { enginesOf } from '../../../core/host.ts';
import { openDatabase } from '../../../core/store/store.ts';
import { lastingDatabase } from '../../../testing/gateway.ts';
import { extensions } from '../../index.ts';
import { asked, claim, isDue, register, rowsOf } from './lease.ts';

const source = { refreshMs: 3_600_000 };
afterEach(() => vi.useRealTimers());

it('has one holder at a time, passes on when that one falls silent, and keeps a request made meanwhile', async () => {
  const store = await openDatabase(await lastingDatabase(), enginesOf(extensions), {});
  onTestFinished(() => store.close());
  const { db } = store;
  const row = async () => (await rowsOf(db, ['a'])).get('a');
  vi.useFakeTimers({ toFake: ['Date'] });
  await register(db, 'a');
  const fresh = await row();
  const claims = (await Promise.all([claim(db, fresh, 1), claim(db, fresh, 1)])).filter(Boolean);
  expect(claims).toHaveLength(1);
  expect(isDue(await row(), source)).toBe(false);

  vi.setSystemTime(Date.now() + 31_000);
  expect(isDue(await row(), source)).toBe(true);
  const second = await claim(db, await row(), 1);
  expect(await claims[0].renew({ done: 1, total: 1 })).toBe(false);
  await second.end({ read_at: Date.now() }, Date.now() + source.refreshMs);
  expect(isDue(await row(), source)).toBe(false);

  const third = await claim(db, await row(), 1);
  await db.updateTable('knowledge_sources').set({ due_at: asked }).execute();
  await third.end({ read_at: Date.now() }, Date.now() + source.refreshMs);
  expect(isDue(await row(), source)).toBe(true);
});
