import { inspect } from 'node:util';
import { expect, it } from 'vitest';
import { secret, setUp, spyTool } from '../../testing/gateway.ts';
import { call, scriptedModel } from '../../testing/model.ts';

it('hands a tool its documented context, and nothing that leads to a secret', async () => {
  const seen = {};
  const note = (name) => (_input, context) => void (seen[name] = context);
  const t = spyTool({
    preview: note('preview'),
    run: note('run'),
    undo: { kind: 'restore', run: note('undo') },
  });
  const { user } = await setUp({ model: scriptedModel(call('t'), 'Done.'), tools: { t } });
  await user.send();
  await user.approve();
  await user.do({ type: 'undo' });
  expect(Object.values(seen).map((context) => Reflect.ownKeys(context).join(' '))).toEqual([
    'user signal',
    'user signal progress ask idempotencyKey keepForUndo',
    'user signal',
  ]);
  expect(JSON.stringify(seen) + inspect(seen, { depth: null, showHidden: true })).not.toContain(secret);
});
