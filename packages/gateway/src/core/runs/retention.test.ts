import { expect, it, vi } from 'vitest';
import { setUp } from '../../testing/gateway.ts';
import { scriptedModel } from '../../testing/model.ts';
import { eraseThreads } from './erase.ts';

vi.mock('./erase.ts', { spy: true });

it('spares a thread that is used again just as it expires', async () => {
  const real = await vi.importActual('./erase.ts');
  const { user } = await setUp({ model: scriptedModel('Done.') }, { limits: { threadMs: 300 } });
  const afterwards = Promise.withResolvers();
  vi.mocked(eraseThreads).mockImplementation(async (services, due, ...rest) => {
    vi.mocked(eraseThreads).mockReset();
    await user.send('Again');
    await real.eraseThreads(services, due, ...rest);
    afterwards.resolve(await user.snapshot());
  });
  await user.start('First');
  expect(await afterwards.promise).toMatchObject({ runs: [{ goal: 'First' }, { goal: 'Again' }] });
});
