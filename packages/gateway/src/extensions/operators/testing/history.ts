import { onTestFinished, vi } from 'vitest';
import { flaky, readTool, setUp, spyTool } from '../../../testing/gateway.ts';
import { call, scriptedModel } from '../../../testing/model.ts';

export const start = Date.UTC(2027, 0, 15, 12);
const pass = (ms: number) => vi.setSystemTime(Date.now() + ms);

/** Six runs whose outcomes are known. The model takes 1 s a turn, and a read 2 s. */
export async function history() {
  vi.useFakeTimers({ toFake: ['Date'], now: start });
  onTestFinished(() => void vi.useRealTimers());
  const turns = [
    call('read'),
    'One.',
    call('shaky'),
    'Two, partly.',
    'Two.',
    call('set', { n: 1 }),
    'Three.',
    call('set', { n: 2 }),
    call('set', { n: 3 }),
    'Four.',
    call('set', { n: 999 }),
    'Five.',
    call('set', { n: 4 }),
  ];
  const slowly = (run: () => unknown) => () => (pass(2000), run());
  const tools = {
    read: readTool({ run: slowly(() => ({})) }),
    shaky: readTool({ run: slowly(flaky({})) }),
    set: spyTool({ allow: (_user, { n }) => n < 100, undo: { kind: 'restore', run() {} } }),
  };
  const { user, as } = await setUp({
    model: scriptedModel(...turns.map((turn) => () => (pass(1000), turn))),
    tools,
  });

  await user.send('Plain'); // completes after 4 s
  await user.do({ type: 'feedback', rating: 'down' });
  await user.do({ type: 'feedback', rating: 'up' });
  await user.send('Failed, then retried'); // 4 s
  await user.do({ type: 'retry', step: 's2' });
  await user.send('Approved, then undone'); // 2 s
  await user.approve();
  await user.do({ type: 'undo', step: 's3' });
  const { approvals } = await user.send('Rejected, then approved'); // 3 s
  await user.do({ type: 'reject', approval: approvals[0]!.id });
  await user.approve();
  await user.send('Not allowed'); // 2 s
  await user.send('Stopped');
  await user.do({ type: 'stop' });
  return { user, operator: await as({ user: 'staff1', roles: ['operator'] }) };
}
