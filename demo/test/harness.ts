import { randomUUID } from 'node:crypto';
import { createGateway, signToken } from 'agent-run/gateway';
import { openApprovals, openQuestions } from 'agent-run/protocol';
import { expect, onTestFinished } from 'vitest';
import { createAgents } from '../src/agents.ts';
import { createRuleModel } from '../src/model/model.ts';
import { openShop } from '../src/shop/shop.ts';
import { changeConditions } from '../src/tools/conditions.ts';

const today = '2027-01-12';
export const mainJob = 'Why did sales drop last month? Write a report and tell the team.';

/** A thread, driven over HTTP. Each call gives the latest run once it has ended or waits for the user. */
export function threadOf(fetch, token, agent, id = randomUUID()) {
  const request = (path, init) =>
    fetch(
      new Request(`http://localhost/v1/threads/${id}${path}`, {
        ...init,
        headers: { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' },
      }),
    );
  const latest = async () => (await (await request('')).json()).runs.at(-1);
  async function post(type, fields) {
    const body = JSON.stringify({ id: randomUUID(), type, ...fields });
    const response = await request('/commands', { method: 'POST', body });
    expect(response.status, await response.text()).toBe(202);
  }
  async function settled() {
    await (await request('/events')).text();
    return latest();
  }
  async function command(type, fields) {
    await post(type, fields);
    return settled();
  }
  const decide = async (type, fields) =>
    command(type, { approval: openApprovals(await latest())[0].id, ...fields });
  return {
    id,
    latest,
    post,
    settled,
    command,
    send: (text) => command('send', { agent, text }),
    approve: (fields) => decide('approve', fields),
    reject: (fields) => decide('reject', fields),
    reply: async (value) => command('reply', { request: openQuestions(await latest())[0].id, value }),
  };
}

/** The demo's agents behind a real gateway, on a fixed day, with reads that do not fail. */
export async function startShop(agent = 'assistant', clock = () => today) {
  const shop = openShop(':memory:', clock);
  changeConditions(shop, { failureRate: 0, latencyMs: 0 });
  const secret = randomUUID();
  const agents = createAgents(shop, createRuleModel({ paceMs: 0 }));
  const gateway = createGateway({ db: ':memory:', secret, agents });
  onTestFinished(async () => {
    await gateway.close();
    shop.close();
  });
  await gateway.ready;
  const thread = threadOf(gateway.fetch, await signToken({ user: 'tester', secret }), agent);
  /** The first value of a query, as an answer would write it. */
  const figure = (sql) => Object.values(shop.one(sql))[0].toLocaleString('en-US');
  const staff = threadOf(
    gateway.fetch,
    await signToken({ user: 'staff', roles: ['finance'], secret }),
    agent,
    thread.id,
  );
  async function decideAsStaff(type, fields) {
    await staff.post(type, { approval: openApprovals(await thread.latest())[0].id, ...fields });
    return thread.settled();
  }
  return { shop, thread, figure, decideAsStaff };
}

/** Names each marked figure with what stands before it, so that a failure shows the sentence. */
export function expectChecksPassed(run) {
  const marked = (run.checked.marks ?? []).map(({ start, end }) =>
    run.answer.slice(Math.max(0, start - 60), end),
  );
  expect(marked).toEqual([]);
  expect(run.checked.checks.filter(({ passed }) => !passed)).toEqual([]);
}
