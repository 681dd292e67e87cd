import { expect, it, vi } from 'vitest';
import { Outage } from '../store/outage.ts';
import { Threads } from './threads.ts';

it('repeats a query through an outage only until its signal aborts', async () => {
  const stop = new AbortController();
  const query = vi.fn(async () => {
    if (query.mock.calls.length === 2) stop.abort();
    throw new Outage('store_unavailable');
  });
  await expect(new Threads().retryOnOutage(query, stop.signal)).rejects.toThrow('aborted');
  expect(query).toHaveBeenCalledTimes(2);
});
