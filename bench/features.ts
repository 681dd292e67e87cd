// npm run bench -- features: CPU time for the features that have no benchmark of their own, as usual and at ten times that.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openApprovals, type Editing, type HandoverList, type Run } from 'agent-run/protocol';
import { range, startPartner } from './features/partner.ts';
import { median } from './figures.ts';
import { wordsOf } from './knowledge/site.ts';
import { cli } from './server/cli.ts';
import { record } from './server/fill.ts';
import { serve, type Client, type Served } from './server/gateway.ts';
import { openStores } from './server/stores.ts';
import { mustBeUnder, printGrowth, type Figures } from './server/timing.ts';

await using stores = await openStores('sqlite');
const config = join(import.meta.dirname, 'features/config.ts');

type Jobs = (gateway: Served, client: Client, times: number) => Promise<Figures>;

/** A run in a new thread, which must get to its answer with so many finished steps. */
async function run(client: Client, agent: string, message: object, steps: number): Promise<string> {
  const thread = randomUUID();
  const events = await client.command(thread, { type: 'send', agent, text: JSON.stringify(message) });
  assert.equal(events.split('"step.finished"').length - 1, steps, events.slice(-2000));
  assert.match(events, /"run.finished","reason":"completed"/);
  return thread;
}

const costs: Jobs = async (gateway, client, times) => ({
  'The overview with costs: 60 runs in 30 days': await gateway.cpuOf(async () => {
    const path = `/v1/admin/measures?from=${Date.now() - 30 * times * 86_400_000}`;
    assert.ok((await client.json<{ total: { cost: { usd: number } } }>(path)).total.cost.usd > 0);
  }),
});

const openApi: Jobs = async (gateway, client) => {
  const calls = [
    ['find_tools', { query: `get ${wordsOf(7, 5)}` }],
    ['app__getKind7', { id: 1 }],
  ];
  const before = await gateway.usage();
  await run(client, 'api', calls, 1);
  return {
    'The first run that searches them and calls one': [(await gateway.usage()).cpuMs - before.cpuMs],
    'A later one': await gateway.cpuOf(() => run(client, 'api', calls, 1)),
  };
};

const backends: Jobs = async (gateway, client, times) => ({
  'An AI SDK backend: 4 calls and 800 words': await gateway.cpuOf(() =>
    run(client, 'uiStream', {}, 4 * times),
  ),
  'The same over AG-UI': await gateway.cpuOf(() => run(client, 'agui', {}, 4 * times)),
});

const inspection: Jobs = async (gateway, client, times) => {
  const thread = await run(client, 'sized', { rounds: 8 * times, calls: 3, rows: 10 }, 24 * times);
  const path = `/v1/admin/threads/${thread}/runs/r1`;
  return {
    "A run's 8 rounds of 3 reads": await gateway.cpuOf(() => client.text(`${path}/rounds`)),
    'Its export as a case': await gateway.cpuOf(() => client.text(`${path}/case`)),
  };
};

const inbox: Jobs = async (gateway, client, times) => {
  async function handOver(): Promise<void> {
    const thread = randomUUID();
    const text = JSON.stringify([
      ['hand_over', { question: wordsOf(times, 40), contact: 'ada@example.com' }],
    ]);
    await client.command(thread, { type: 'send', agent: 'help', text });
    const { runs } = await client.json<{ runs: [Run] }>(`/v1/threads/${thread}`);
    await client.command(thread, { type: 'approve', approval: openApprovals(runs[0])[0]?.id });
  }
  for (const _ of range(50 * times)) await handOver();
  return {
    'The inbox of 50 hand-overs: its first page': await gateway.cpuOf(async () => {
      assert.equal((await client.json<HandoverList>('/v1/admin/handovers')).open, 50 * times);
    }),
    'One more hand-over': await gateway.cpuOf(handOver),
  };
};

const editing: Jobs = async (gateway, client, times) => {
  const path = '/v1/admin/agents/help/content';
  let state = await client.json<Editing>(path);
  async function change(to: string, method: string, body: object): Promise<void> {
    state = await client.json<Editing>(to, { method, body: JSON.stringify(body) });
  }
  function save(n: number): Promise<void> {
    const to = { id: `a${n}`, question: wordsOf(n, 10), answer: wordsOf(state.revision, 100) };
    const from = state.draft.answers.find(({ id }) => id === to.id);
    return change(path, 'PATCH', { changes: [{ part: `answer:${to.id}`, from, to }] });
  }
  for (const n of range(50 * times)) await save(n);
  const figures = {
    "An editor's save, among 50 short answers": await gateway.cpuOf(() => save(0)),
    'A save and its publishing': await gateway.cpuOf(async () => {
      await save(0);
      await change(`${path}/publish`, 'POST', { revision: state.revision });
    }),
  };
  assert.deepEqual([state.version, state.live.answers.length], [8, 50 * times]);
  return figures;
};

async function evaluation(times: number): Promise<Figures> {
  const cases = range(20 * times).map((n) => ({
    say: `Case ${n}: use read_sales and set_price`,
    calls: ['read_sales', 'set_price'],
    approvals: 'set_price',
    answer: 'done',
  }));
  const file = join(stores.folder, 'cases.json');
  writeFileSync(file, JSON.stringify({ agent: 'analyst', cases }));
  const { cpuMs } = await cli('eval', file, `--config=${join(import.meta.dirname, 'server/shop.config.ts')}`);
  return { '`agent-run eval`: 20 cases, with its start': [cpuMs] };
}

async function measure(times: number): Promise<Figures> {
  using partner = await startPartner(100 * times, 4 * times);
  const db = await stores.create();
  await record(db, 60 * times, 30 * times);
  await using gateway = await serve(db, config, { PARTNER: partner.url });
  const client = await gateway.signIn();
  const figures: Figures = { 'A start with 300 OpenAPI operations': [(await gateway.usage()).cpuMs] };
  for (const jobs of [openApi, costs, backends, inspection, inbox, editing])
    Object.assign(figures, await jobs(gateway, client, times));
  return { ...figures, ...(await evaluation(times)) };
}

const [usual, large] = [await measure(1), await measure(10)];
printGrowth(['CPU ms', 'As named', 'Ten times that'], usual, large);
const growths = Object.keys(usual).map((name) => median(large[name]!) / median(usual[name]!));
mustBeUnder(12, 'The steepest growth, large to usual', Math.max(...growths));
