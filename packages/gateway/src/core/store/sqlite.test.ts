import { DatabaseSync } from 'node:sqlite';
import { expect, it, onTestFinished } from 'vitest';
import { readTool, setUp, tempDatabase } from '../../testing/gateway.ts';
import { call, scriptedModel } from '../../testing/model.ts';

it('answers 503 while another program has locked the file, and runs go on afterwards', async () => {
  const db = tempDatabase();
  const result = Promise.withResolvers();
  const look = readTool({ run: () => result.promise });
  const { user, logs } = await setUp(
    { model: scriptedModel(call('look'), 'Done.'), tools: { look } },
    { db },
  );
  await user.start();
  await user.until(() => look.inputs.length);

  const other = new DatabaseSync(db);
  onTestFinished(() => other.close());
  other.exec('begin immediate');
  result.resolve({ stock: 3 });
  // Were each to wait for the lock, these would outlast the test.
  for (let sent = 0; sent < 200; sent++) {
    expect(await user.fresh().command({ type: 'send', agent: 'main', text: 'Go' })).toMatchObject({
      status: 503,
      body: { error: { code: 'store_unavailable', message: expect.stringContaining('locked') } },
    });
  }
  expect((await user.run()).steps[0].state).toBe('running');
  expect(logs).toMatchObject([{ message: expect.stringContaining('Another program has locked') }]);

  other.exec('commit');
  expect(await user.settled()).toMatchObject({ status: 'done', steps: [{ output: { stock: 3 } }] });
  expect(look.inputs).toHaveLength(1);
});
