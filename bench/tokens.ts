// npm run bench -- tokens: the input tokens of a whole run, beside the AI SDK's loop. No figure depends on the machine.
import assert from 'node:assert/strict';
import { readResult } from 'agent-run/gateway';
import { printTable, ratio } from './figures.ts';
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

async function run(contestant: Contestant, turns: object[][], answer: string) {
  const { prompt, sent } = model.script([...turns, [{ content: answer }]], 0, true);
  const events: { type: string; [field: string]: any }[] = [];
  let text = '';
  await contestant.ask(prompt, (piece) => (text += piece), {
    agent: 'analyst',
    onEvent: (event) => events.push(event),
  });
  assert.equal(sent.length, turns.length + 1);
  const results = sent.at(-1)!.messages.flatMap(({ role, content }) => (role === 'tool' ? content! : []));
  return { tokens: sent.reduce((sum, each) => sum + tokensIn(each), 0), results, text, events };
}

const lines = [['Input tokens', 'agent-run', 'AI SDK', 'Ratio', 'The results alone']];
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
    lines.push([
      `Three reads of 200 ${table}, ${way}`,
      String(a.tokens),
      String(b.tokens),
      ratio([a.tokens], [b.tokens]),
      ratio([countTokens(a.results.join())], [countTokens(b.results.join())]),
    ]);
  }
}

printTable(lines);
await Promise.all([ours.stop(), peer.stop()]);
model.close();
