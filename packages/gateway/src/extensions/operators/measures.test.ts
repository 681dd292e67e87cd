import { expect, it } from 'vitest';
import { setUp, spyTool } from '../../testing/gateway.ts';
import { call, never, scriptedModel } from '../../testing/model.ts';
import { history, start } from './testing/history.ts';

it('gives exactly the eight values of a known history', async () => {
  const { operator } = await history();
  const { body } = await operator.request('GET', '/v1/admin/measures');
  expect(body.total).toMatchObject({
    runCompletionRate: { value: 5 / 6, count: 5, of: 6 },
    approvalRate: { value: 2 / 3, count: 2, of: 3 },
    toolFailureRate: { value: 1 / 5, count: 1, of: 5 },
    rollbackRate: { value: 1 / 2, count: 1, of: 2 },
    userInterventionRate: { value: 3 / 6, count: 3, of: 6 },
    timeToFirstProgress: { value: 1000, count: 6 },
    timeToCompletion: { value: 3000, count: 5 },
    unsafeActionBlockedRate: { value: 2 / 5, count: 2, of: 5 },
    toolDuration: { value: 6000 / 5, count: 5 },
    retries: { tool: 0, model: 0, user: 1 },
    tokens: 13 * 120,
    feedback: { up: 1, down: 0 },
  });
  expect(body.series.filter(({ runs }) => runs > 0)).toMatchObject([{ at: Date.UTC(2027, 0, 15), runs: 6 }]);
  expect(body.tools.find(({ tool }) => tool === 'shaky').toolFailureRate.value).toBe(0.5);

  const narrowed = async (query) => (await operator.request('GET', `/v1/admin/measures?${query}`)).body.total;
  expect((await narrowed('tool=read')).toolFailureRate).toEqual({ value: 0, count: 0, of: 1 });
  expect((await narrowed('tool=read')).retries.user).toBe(0);
  expect((await narrowed('tool=shaky')).retries.user).toBe(1);
  expect((await narrowed('agent=other')).runs).toBe(0);
  expect((await narrowed(`from=${start - 7_200_000}&to=${start}`)).runs).toBe(0);
  expect((await narrowed(`from=${start}&to=${start + 1}`)).runs).toBe(6);
});

it('finds runs by their words, status and page', async () => {
  const { operator } = await history();
  const list = async (query) => (await operator.request('GET', `/v1/admin/runs?${query}`)).body;
  const goals = async (query) => (await list(query)).runs.map(({ goal }) => goal);
  expect(await goals('q=APPROVED')).toEqual(['Rejected, then approved', 'Approved, then undone']);
  expect(await goals('status=stopped')).toEqual(['Stopped']);
  expect(await goals('failed=shaky')).toEqual(['Failed, then retried']);
  expect(await goals(`limit=4&cursor=${(await list('limit=4')).next}`)).toEqual([
    'Failed, then retried',
    'Plain',
  ]);
});

it('lists no failure for a write that Stop cut off, as the measures count none', async () => {
  const set = spyTool({ approval: 'never', run: () => never });
  const { user, as } = await setUp({ model: scriptedModel(call('set')), tools: { set } });
  await user.tell({ type: 'send', agent: 'main', text: 'Go' });
  await expect.poll(() => set.inputs).toHaveLength(1);
  expect((await user.do({ type: 'stop' })).steps[0].error.outcomeUnknown).toBe(true);
  const operator = await as({ user: 'staff1', roles: ['operator'] });
  const read = async (path) => (await operator.request('GET', `/v1/admin/${path}`)).body;
  expect((await read('runs')).runs).toMatchObject([{ status: 'stopped', failed: [] }]);
  expect((await read('measures')).total.toolFailureRate.count).toBe(0);
});

it('serves metrics, to operators only', async () => {
  const { user, operator } = await history();
  expect((await user.request('GET', '/metrics')).status).toBe(403);
  const input = await (await operator.fetch('GET', '/metrics')).text();
  expect(input).toContain('agent_run_steps_failed_total{agent="main",tool="shaky"} 1\n');
  expect(input).toContain('agent_run_completion_seconds_sum{agent="main"} 15\n');
  expect(input).toContain('agent_run_rollback_ratio{agent="main"} 0.5\n');
});
