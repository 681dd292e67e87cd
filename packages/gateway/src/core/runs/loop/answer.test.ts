import { answerOf } from '@agent-run/protocol';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { readTool, setUp, spyTool } from '../../../testing/gateway.ts';
import { call, never, scriptedModel } from '../../../testing/model.ts';
import { Checker } from '../../trust/index.ts';

const rows = [
  { month: '2025-11', revenue: 61_500 },
  { month: '2025-12', revenue: 48_200 },
];
const typed = 'December made $48,200, a change of -27.6%.[^1]';
const worked = 'December made $48,200, a change of {{change(61500, 48200)}}.[^1]';
const read = 'December made $48,200, a change of -21.6%.[^1]';

async function answering(...replies) {
  const model = scriptedModel(call('sales'), ...replies);
  const sales = readTool({ run: () => rows });
  return { model, sales, ...(await setUp({ model, tools: { sales } })) };
}

describe('a figure that the model gave to a write', () => {
  // The person agreed to the change. Whether 10% more than 34 is 37 they may never have checked.
  it.each([
    ['is not proven by its approval', 'It is 10% up, at $37.[^1]', 'draft', 3],
    ['needs no second call as a formula', 'It is 10% up, at ${{round(34 * (1 + 10%), 0)}}.[^1]', 'final', 2],
  ])('%s', async (_, answer, trust, requests) => {
    const model = scriptedModel(call('set', { price: 37 }), answer);
    const set = spyTool({ run: () => ({ before: 34, after: 37 }) });
    const { user } = await setUp({ model, tools: { set } });
    await user.send('Raise it by 10%');
    expect([(await user.approve()).trust, model.requests.length]).toEqual([trust, requests]);
  });
});

describe('formulas', () => {
  it('reach readers as values, also while the answer streams', async () => {
    const { user, model } = await answering([
      'It changed by {{chan',
      'ge(61500, 48200)}} in that month, or {{61500 -',
      never,
    ]);
    await user.start();
    const run = await user.until((each) => each.parts[0]?.text.includes('month'));
    expect(run.parts[0]?.text).toBe('It changed by -21.6% in that month, or ');
    expect(model.requests).toHaveLength(2);
  });

  it("are stored as values in the reader's format, and need no second call", async () => {
    const { user, model } = await answering(worked);
    const run = await user.do({ type: 'send', agent: 'main', text: 'Go', locale: 'de' });
    expect(answerOf(run)?.text).toBe(read.replace('21.6', '21,6'));
    expect(run).toMatchObject({
      trust: 'final',
      checked: { proofs: [{}, { working: '(48.200 − 61.500) ÷ 61.500' }] },
    });
    expect(JSON.stringify(await user.events())).not.toContain('{{');
    expect(model.requests).toHaveLength(2);
  });

  it("stay text in a tool's input, and for an agent without tools", async () => {
    const { user, sales } = await answering(call('sales', { note: '{{1 + 2}}' }), 'Done.');
    await user.send();
    expect(sales.inputs.at(-1)).toEqual({ note: '{{1 + 2}}' });
    const plain = await setUp({ model: scriptedModel('Write {{1 + 2}}.') });
    expect(answerOf(await plain.user.send())?.text).toBe('Write {{1 + 2}}.');
  });

  it('are computed first over a result that the model saw only in part, with no step', async () => {
    const orders = Array.from({ length: 10_000 }, (_, id) => ({
      region: id % 4 ? 'North' : 'South',
      amount: id,
    }));
    const model = scriptedModel(
      call('orders'),
      call('compute', { formulas: ['sum(^1.amount, by(region))'] }),
      'South sold 12,495,000.[^1]',
    );
    const { user } = await setUp({ model, tools: { orders: readTool({ run: () => orders }) } });
    const run = await user.send();
    expect(model.heard().at(-1)).toContain('{"group":"South","value":12495000}');
    expect(run).toMatchObject({ trust: 'final', steps: [{ tool: 'orders' }] });
  });
});

describe('what is left unproven', () => {
  it('goes back to the model once, in a call that can use no tool', async () => {
    const { user, model } = await answering(typed, worked, 'Next.');
    const run = await user.send();
    expect(run).toMatchObject({ trust: 'final', parts: [{ text: read }] });
    expect(model.requests.map(({ toolChoice }) => toolChoice?.type)).toEqual(['auto', 'auto', 'none']);
    expect(model.heard().at(-1)).toContain('-27.6%: it is not in the cited result');
    await user.send('And then?');
    expect(JSON.stringify(model.requests.at(-1)?.prompt)).toContain(worked);
  });

  it.each([
    ['is no better', typed.replace('27', '28')],
    ['only apologises', 'Sorry about that.'],
    ['calls a tool', [worked, call('sales')]],
    ['fails', new Error('down')],
  ])('stands, marked, if the second call %s', async (_, second) => {
    const { user, model, sales } = await answering(typed, second);
    expect(await user.send()).toMatchObject({
      trust: 'draft',
      parts: [{ text: typed }],
      checked: { marks: [{ start: 35, end: 41 }] },
      ended: { reason: 'completed' },
    });
    expect([model.requests.length, sales.inputs.length]).toEqual([3, 1]);
  });
});

it('lets an answer stand, as unchecked, when the check throws', async () => {
  const spy = vi.spyOn(Checker.prototype, 'check').mockRejectedValue(new Error('bug'));
  onTestFinished(() => spy.mockRestore());
  const { user, logs } = await answering(worked);
  expect(await user.send()).toMatchObject({
    trust: 'draft',
    parts: [{ text: read }],
    checked: { checks: [{ name: 'unchecked', passed: false }] },
    ended: { reason: 'completed' },
  });
  expect(logs).toContainEqual(expect.objectContaining({ message: 'An answer could not be checked.' }));
});

it('tells a visitor only which step a figure is from', async () => {
  const model = scriptedModel(call('sales'), 'It changed by {{change(61500, 48200)}}.[^1]');
  const { visitor } = await setUp({
    model,
    access: 'public',
    tools: { sales: readTool({ run: () => rows }) },
  });
  const guest = await visitor();
  expect(await guest.send()).toMatchObject({
    trust: 'final',
    checked: { proofs: [{ from: [{ cite: 1 }] }] },
  });
  expect(JSON.stringify(await guest.events())).not.toMatch(/61,?500\b|48,?200\b|revenue/i);
});

it("puts a later run's answer out of date when the write that it cites is undone", async () => {
  const model = scriptedModel(
    call('set'),
    'Set.[^1]',
    call('look'),
    'It was set.[^1] Stock is fine.[^2]',
    call('look'),
    'Stock is fine.[^3]',
  );
  const set = spyTool({ approval: 'never', undo: { kind: 'restore', run() {} } });
  const { user } = await setUp({ model, tools: { set, look: readTool() } });
  for (let run = 0; run < 3; run++) expect((await user.send()).trust).toBe('final');
  await user.do({ type: 'undo', run: 'r1' });
  expect((await user.snapshot()).runs.map(({ trust }) => trust)).toEqual(['draft', 'draft', 'final']);
});
