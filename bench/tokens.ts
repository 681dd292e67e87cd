// npm run bench -- tokens: the input tokens of a whole run, beside the AI SDK's loop. No figure depends on the machine.
import assert from 'node:assert/strict';
import { readResult } from 'agent-run/gateway';
import { printTable } from './figures.ts';
import { start, type Contestant } from './gateway/contestants.ts';
import { calling, startModel, type Sent } from './gateway/model.ts';
import { rowsOf, tables } from './gateway/tables.ts';

// By its address, since only the benchmark installs it.
const { countTokens } = (await import(import.meta.resolve('./peers/tokenizer.js'))) as {
  countTokens: (text: string) => number;
};

/** The tools, the instructions and every message. How a provider frames them is unknown, and the same for both. */
const tokensIn = ({ tools, messages }: Sent): number =>
  messages.reduce(
    (sum, { content, tool_calls: calls }) =>
      sum + countTokens(content ?? '') + countTokens(JSON.stringify(calls) ?? ''),
    countTokens(JSON.stringify(tools)),
  );

const model = await startModel();
const [ours, peer] = [await start('agent-run', model.url), await start('streamText', model.url)];

interface Run {
  tokens: number;
  results: string[];
  events: { type: string; [field: string]: any }[];
}

async function run(contestant: Contestant, turns: object[][], answer: string): Promise<Run> {
  const { prompt, sent } = model.script([...turns, [{ content: answer }]], 0, true);
  const events: Run['events'] = [];
  await contestant.ask(prompt, () => {}, {
    agent: 'analyst',
    onEvent: (event) => events.push(event),
  });
  assert.equal(sent.length, turns.length + 1);
  const results = sent.at(-1)!.messages.flatMap(({ role, content }) => (role === 'tool' ? content! : []));
  return { tokens: sent.reduce((sum, each) => sum + tokensIn(each), 0), results, events };
}

/** The floor for rows that are read: their values with commas between, and no key, quote or bracket. */
const bare = (value: unknown): string =>
  typeof value === 'object' && value
    ? Object.values(value).map(bare).join()
    : String((value as string) ?? '');

const lineOf = (name: string, own: Run, other: Run): string[] => [
  name,
  String(own.tokens),
  String(other.tokens),
  ...[
    own.tokens / other.tokens,
    countTokens(own.results.join()) / countTokens(other.results.join()),
    countTokens(bare(other.results.map(readResult))) / countTokens(other.results.join()),
  ].map((share) => `${share.toPrecision(2)}×`),
];

const lines = [['Input tokens', 'agent-run', 'AI SDK', 'Ratio', 'The results alone', 'Their bare values']];
for (const table of tables) {
  const inputs = [0, 1, 2].map((page) => ({ table, page, rows: 200 }));
  const reads = inputs.map((input): [string, object] => ['read', input]);
  const ways = { together: [calling(...reads)], 'in turn': reads.map((read) => calling(read)) };
  for (const [way, turns] of Object.entries(ways)) {
    const [a, b] = [await run(ours, turns, 'Done.'), await run(peer, turns, 'Done.')];
    assert.deepEqual(
      a.results.map((result) => readResult(result.replace(/^\S+ /, ''))),
      await Promise.all(inputs.map(rowsOf)),
    );
    lines.push(lineOf(`Three reads of 200 ${table}, ${way}`, a, b));
  }
}

// The peer's model has to read the rows. Ours is scripted to ask for what a model would, and its answer is checked.
const large = { table: 'orders', page: 0, rows: 10_000 };
const { orders = [] } = await rowsOf(large);
const march = orders.filter(({ date }) => date.startsWith('2026-03'));
const [best] = [...Map.groupBy(march, ({ region }) => region as string)]
  .map(([region, own]) => ({ region, total: own.reduce((sum, { amount }) => sum + amount, 0) as number }))
  .sort((a, b) => b.total - a.total);
const total = Number(best!.total.toFixed(2));
const answer = `${best!.region} sold most in March: $${total}.[^1]`;
const formulas = ['sum(^1.amount, by(region), date = "2026-03")'];
const computed = await run(ours, [calling(['read', large]), calling(['compute', { formulas }])], answer);
const read = await run(peer, [calling(['read', large])], answer);
assert.ok(computed.results[1]!.includes(`"rows":[{"group":"${best!.region}","value":${total}}`));
assert.equal(computed.events.find(({ type }) => type === 'answer.checked')?.proofs.length, 1);
lines.push(lineOf('Which region sold most in March, of 10,000 orders', computed, read));

printTable(lines);
await Promise.all([ours.stop(), peer.stop()]);
model.close();
