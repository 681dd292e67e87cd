import { answerOf, changesOf } from '@agent-run/protocol';
import { describe, expect, it } from 'vitest';
import { z } from '../../../index.ts';
import { setUp, spyTool } from '../../../testing/gateway.ts';
import { call, never, scriptedModel } from '../../../testing/model.ts';

const order = (count) => call('order', { count });
const edit = (text, more = {}) => ({ type: 'send', edit: true, text, ...more });

/** Its orders need no approval, so only the gateway stands between the model and a repeat. */
async function shop(...replies) {
  const ordered = [];
  const tools = {
    stock: spyTool({ risk: 'read', run: () => ({ left: 'some' }) }),
    reorder: spyTool({ approval: 'never' }),
    order: spyTool({
      input: z.object({ count: z.number() }),
      approval: 'never',
      run: ({ count }) => ordered.push(count),
      undo: { kind: 'restore', run: () => ordered.pop() },
    }),
  };
  const model = scriptedModel(...replies);
  const { user } = await setUp({ model, tools });
  return { user, model, ordered };
}

describe('a finished answer that is written again', () => {
  it.each([2, 3])('may read, but runs no order of %i after one of 2', async (count) => {
    const { user, model, ordered } = await shop(
      order(2),
      'Ordered.',
      [call('stock'), order(count)],
      'It is ordered.',
    );
    await user.send();
    const run = await user.do({ type: 'retry' });
    expect(ordered).toEqual([2]);
    expect(run.steps.map(({ tool, state }) => `${tool} ${state}`)).toEqual(['order done', 'stock done']);
    expect([answerOf(run).text, changesOf(run).length]).toEqual(['It is ordered.', 1]);
    expect(model.heard().at(-1)).toMatch(/^Not run: the user asked only for the answer/);
  });

  it('may make the change that the first answer did not', async () => {
    const { user, ordered } = await shop('I cannot.', order(2), 'Ordered.');
    await user.send();
    await user.do({ type: 'retry' });
    expect(ordered).toEqual([2]);
  });

  it('leaves the next message free to order the same', async () => {
    const { user, ordered } = await shop(order(2), 'Ordered.', 'It is ordered.', order(2), 'Again.');
    await user.send();
    await user.do({ type: 'retry' });
    await user.send('Two more');
    expect(ordered).toEqual([2, 2]);
  });
});

describe('a stopped run that is retried', () => {
  async function stoppedAfterOrder(...replies) {
    const made = await shop(order(2), never, ...replies);
    await made.user.command({ type: 'send', agent: 'main', text: 'Order' });
    await expect.poll(() => made.model.requests.length).toBe(2);
    await made.user.do({ type: 'stop' });
    return made;
  }

  it('goes on with its other writes, and repeats none', async () => {
    const { user, ordered } = await stoppedAfterOrder([order(2), order(3)], 'Ordered.');
    await user.do({ type: 'retry' });
    expect(ordered).toEqual([2, 3]);
  });

  it('may repeat one for a new message', async () => {
    const { user, ordered } = await stoppedAfterOrder(call('ask', { question: 'More?' }), order(2), 'Done.');
    await user.do({ type: 'retry' });
    await user.send('Two more');
    expect(ordered).toEqual([2, 2]);
  });
});

describe('an edited message', () => {
  it('replaces a run that changed nothing, and the model is told', async () => {
    const { user, model } = await shop(call('stock'), 'Some.', 'None.');
    await user.send('Kettles?');
    expect(await user.do(edit('Mugs?'))).toMatchObject({ id: 'r2', goal: 'Mugs?', replaces: true });
    expect(model.heard().slice(-2)).toEqual([expect.stringContaining('edited their last message'), 'Mugs?']);
  });

  it('hides no change, and repeats none, however often it is edited', async () => {
    const { user, model, ordered } = await shop(order(2), 'Ordered.', order(2), 'Done.', order(2), 'Done.');
    await user.send('Two kettles');
    expect((await user.do(edit('Two kettles, please'))).replaces).toBeUndefined();
    await user.do(edit('Two kettles, today'));
    expect(ordered).toEqual([2]);
    expect(model.heard().at(-1)).toMatch(/^Not run: it was done before/);
  });

  it('asks before that tool changes anything more', async () => {
    const { user, ordered } = await shop(order(2), 'Ordered.', order(3), 'Ordered.');
    await user.send('Two kettles');
    await user.do(edit('Three kettles'));
    expect(ordered).toEqual([2]);
    await user.approve();
    expect(ordered).toEqual([2, 3]);
  });

  it('asks before another tool changes anything, since it may do the same', async () => {
    const { user } = await shop(order(2), 'Ordered.', call('reorder'), 'Ordered.');
    await user.send('Two kettles');
    expect((await user.do(edit('Two kettles, please'))).steps).toMatchObject([{ state: 'waiting' }]);
  });

  it.each([0, 1])('may make a change again that was undone after %i edits', async (edits) => {
    const { user, ordered } = await shop(
      order(2),
      'Ordered.',
      ...Array(edits).fill('Noted.'),
      order(2),
      'Ordered.',
    );
    await user.send('Two kettles');
    if (edits) await user.do(edit('Two kettles, please'));
    await user.do({ type: 'undo', step: 's1' });
    await user.do(edit('Two kettles after all'));
    expect(ordered).toEqual([2]);
  });

  it('is refused before any run, during one, and after a later one', async () => {
    const { user } = await shop('One.', 'Two.', never);
    const codeOf = async (command) => (await user.command(command)).body.error.code;
    expect(await codeOf(edit('A', { agent: 'main' }))).toBe('run_going');
    await user.send();
    await user.send();
    expect(await codeOf(edit('B', { run: 'r1' }))).toBe('stale_run');
    await user.command({ type: 'send', text: 'C' });
    expect(await codeOf(edit('D'))).toBe('run_going');
  });
});
