import { readFileSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { expect, it } from 'vitest';
import { verifyTrail } from '../../shared/audit/verify.ts';
import { readTool, setUp, spyTool, tempDatabase } from '../../testing/gateway.ts';
import { scriptedModel } from '../../testing/model.ts';
import { openForReading } from '../../cli/stored.ts';

function firstFormat() {
  const file = tempDatabase();
  const database = new DatabaseSync(file);
  database.exec(readFileSync(new URL('../../testing/format-1.sql', import.meta.url), 'utf8'));
  database.close();
  return file;
}

it('opens a store of format 1 whole, and goes on with its runs', async () => {
  const notify = spyTool();
  const agent = { model: scriptedModel('Done.'), tools: { total: readTool(), notify } };
  const { as } = await setUp(agent, { db: firstFormat() });

  const finished = await as({}, 'a-finished-thread');
  expect(await finished.run()).toMatchObject({ answer: 'The total is 1,250 [^1].', trust: 'final' });
  const streaming = await as({}, 'a-streaming-thread');
  expect(await streaming.settled()).toMatchObject({ status: 'done', answer: 'Done.' });
  const waiting = await as({}, 'a-waiting-thread');
  expect(await waiting.approve()).toMatchObject({ status: 'done' });
  expect(notify.inputs).toEqual([{ to: 'sales' }]);

  await finished.send('And now?');
  expect(agent.model.heard().slice(0, 2)).toEqual(['What is the total?', expect.stringContaining('1250')]);
  const operator = await as({ roles: ['operator'] });
  expect((await operator.request('GET', '/v1/admin/audit/verify')).body).toMatchObject({ ok: true });
});

it('reads a backup of format 1 as it is', async () => {
  const backup = await openForReading(firstFormat());
  expect(await verifyTrail(backup.db)).toMatchObject({ ok: true, entries: 7 });
  await backup.close();
});
