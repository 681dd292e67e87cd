// The gateway beside Hono with streamText, and beside a bare pipe. Takes any of: cpu, first, capacity, large, plan;
// `--rounds N`; `--heap MB` for large; and `--only NAME` for each contestant that is wanted.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { median, percentile, printTable, ratio, spread } from './figures.ts';
import { names, start, type Contestant, type Name } from './gateway/contestants.ts';
import { calling, startModel } from './gateway/model.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: 'string' },
    only: { type: 'string', multiple: true },
    heap: { type: 'string', default: '1024' },
  },
});
/** 50 deltas a second, of four characters each. */
const gapMs = 20;
const model = await startModel();
const answerOf = (deltas: number): string[] =>
  Array.from({ length: deltas }, (_, index) => `${(index * 7919).toString(36).padStart(3, 'a').slice(-3)} `);

/** One answer, checked to be whole. Gives how long each delta took from the model to the reader. */
async function stream(contestant: Contestant, deltas: number): Promise<number[]> {
  const pieces = answerOf(deltas);
  const { prompt, sentAt } = model.script([pieces.map((content) => ({ content }))], gapMs);
  const delays: number[] = [];
  let text = '';
  await contestant.ask(prompt, (piece) => {
    text += piece;
    while ((delays.length + 1) * 4 <= text.length + 1)
      delays.push(performance.now() - (sentAt[delays.length] as number));
  });
  assert.equal(text.trim(), pieces.join('').trim());
  return delays;
}

/** Streams that start over `rampMs`, as real ones do not start in one instant. */
async function crowd(
  contestant: Contestant,
  streams: number,
  deltas: number,
  rampMs = 1000,
): Promise<number[]> {
  const all = Array.from({ length: streams }, (_, index) =>
    sleep((index * rampMs) / streams).then(() => stream(contestant, deltas)),
  );
  return (await Promise.all(all)).flat();
}

/** Contestants take turns, each round in a fresh process that is warmed up first. */
async function compare(
  measure: (contestant: Contestant) => Promise<number[]>,
  labels: string[],
  {
    among = names,
    flags = [],
    rounds = 3,
  }: { among?: readonly Name[]; flags?: string[]; rounds?: number } = {},
): Promise<void> {
  const results = new Map(names.map((name) => [name, [] as number[][]]));
  for (let round = 0; round < Number(values.rounds ?? rounds); round++) {
    for (const name of (values.only as Name[] | undefined) ?? among) {
      const contestant = await start(name, model.url, flags);
      try {
        for (let batch = 0; batch < 3; batch++) await crowd(contestant, 100, 20, 300);
        results.get(name)?.push(await measure(contestant));
      } catch (error) {
        // The peer may run out of memory, which is a result too.
        if (name === 'agent-run') throw error;
        console.log(`${name} failed: ${String(error)}`);
      } finally {
        await contestant.stop();
      }
    }
  }
  const rows = labels.map((label, index) => {
    const [ours = [], peer = [], floor = []] = [...results.values()].map((all) =>
      all.map((figures) => figures[index] as number),
    );
    const cells = [ours, peer, floor].map((figures) => (figures.length > 0 ? spread(figures) : '–'));
    return [label, ...cells, ours.length > 0 && peer.length > 0 ? ratio(ours, peer) : '–'];
  });
  printTable([['', ...names, 'Ratio'], ...rows]);
}

async function cpu(contestant: Contestant): Promise<number[]> {
  const before = await contestant.usage();
  const delays = await crowd(contestant, 100, 500);
  const { cpuMicros, peakMb } = await contestant.usage();
  return [(cpuMicros - before.cpuMicros) / delays.length, peakMb, percentile(delays, 0.99)];
}

/** The model answers at once, so all of this time is added. */
async function timeToText(contestant: Contestant): Promise<number> {
  const { prompt } = model.script([[{ content: 'One ' }, { content: 'two' }]], gapMs);
  const began = performance.now();
  let first: number | undefined;
  let text = '';
  await contestant.ask(prompt, (piece) => {
    first ??= performance.now();
    text += piece;
  });
  assert.equal(text, 'One two');
  return (first as number) - began;
}

async function firstText(contestant: Contestant): Promise<number[]> {
  // Ten new answers a second is what keeps 100 streams of ten seconds going. 97 ms falls on every part of a beat.
  const asking = Array.from({ length: 100 }, (_, index) =>
    sleep(1200 + index * 97).then(() => timeToText(contestant)),
  );
  const [busy] = await Promise.all([Promise.all(asking), crowd(contestant, 100, 560)]);
  const alone: number[] = [];
  while (alone.length < 200) alone.push(await timeToText(contestant));
  return [median(busy), percentile(busy, 0.95), median(alone)];
}

/** Past this the measuring process is the limit, and runs out of sockets. */
const mostStreams = 1600;

/** The most streams with a p99 delay under 100 ms, to within a tenth. */
async function capacity(contestant: Contestant): Promise<number[]> {
  let [held, failed] = [0, Infinity];
  // Each try takes 12 seconds, so the search starts near where it will end.
  for (
    let streams = { 'agent-run': 400, streamText: 150, floor: mostStreams }[contestant.name];
    failed / held > 1.1 && streams >= 10 && streams <= mostStreams;
  ) {
    if (percentile(await crowd(contestant, streams, 400, 4000), 0.99) < 100) held = streams;
    else failed = streams;
    streams = Math.round(failed === Infinity ? held * 1.5 : (held + failed) / 2);
  }
  return [held];
}

/** 16 users each get 100,000 rows at once, while another's answers stream. */
async function large(contestant: Contestant): Promise<number[]> {
  const before = await contestant.usage(true);
  const analyse = async (page: number): Promise<void> => {
    const read = calling(['read', { table: 'orders', page, rows: 100_000 }]);
    // The peer's model reads the rows. Ours computes, and its first answer has a mistake, so that it is checked twice.
    const compute = calling(['compute', { formulas: ['sum(^1.amount, by(region))'] }]);
    const answer = [{ content: 'In all, North has ${{sum(^1.amount, region = "North")}}.[^1]' }];
    const mistaken = [{ content: 'North has $123,456.78.[^1]' }];
    const isOurs = contestant.name === 'agent-run';
    const { prompt } = model.script(isOurs ? [read, compute, mistaken, answer] : [read, answer], gapMs);
    let text = '';
    let checked: { proofs?: unknown[] } = {};
    await contestant.ask(prompt, (piece) => (text += piece), {
      agent: 'analyst',
      onEvent: (event) => (checked = event.type === 'answer.checked' ? event : checked),
    });
    assert.match(text, /In all, North/, JSON.stringify(checked));
    assert.equal(checked.proofs?.length, isOurs ? 1 : undefined);
  };
  let users = 16;
  const waits: number[] = [];
  const listen = async (): Promise<void> => {
    do waits.push(...(await stream(contestant, 100)));
    while (users > 0);
  };
  await Promise.all([
    listen(),
    ...Array.from({ length: users }, (_, page) => analyse(page).finally(() => users--)),
  ]);
  const { cpuMicros, peakMb, peakHeapMb, longestTurnMs } = await contestant.usage();
  return [Math.max(...waits), longestTurnMs, peakMb, peakHeapMb, (cpuMicros - before.cpuMicros) / 16_000];
}

async function plan(): Promise<void> {
  const readMs = 300;
  const call = (index: number, name: string | undefined, text: string): object => ({
    tool_calls: [
      { index, ...(name && { id: `call_${index}`, type: 'function' }), function: { name, arguments: text } },
    ],
  });
  const outline = JSON.stringify({
    steps: ['a', 'b', 'c'].map((tool) => ({ description: `Read source ${tool}`, tool })),
  }).match(/.{1,4}/g) as string[];
  const turns = [
    [
      ...outline.map((piece, index) => call(0, index === 0 ? 'plan' : undefined, piece)),
      ...['a', 'b', 'c'].map((tool, index) => call(index + 1, tool, '{}')),
    ],
    // With no digits, which would be unproven figures and cost a second call.
    answerOf(50).map((piece) => ({ content: piece.replace(/\d/g, 'x') })),
  ];
  const contestant = await start('agent-run', model.url);
  const [over, firstStep]: [number[], number[]] = [[], []];
  for (let run = -3; run < 9; run++) {
    const { prompt, sentAt, turnTimes } = model.script(turns, gapMs);
    const seen: Record<string, number> = {};
    let reads = 0;
    const began = performance.now();
    const onEvent = ({ type }: { type: string }): void => {
      seen[type] ??= performance.now();
      if (type === 'step.finished') reads++;
    };
    await contestant.ask(prompt, () => {}, { agent: 'planner', onEvent });
    assert.equal(reads, 3);
    if (run < 0) continue;
    const critical = turnTimes.reduce((sum, [from, to]) => sum + to - from, readMs);
    over.push(100 * (((seen['run.finished'] as number) - began) / critical - 1));
    firstStep.push(
      (seen['plan.updated'] as number) -
        (sentAt[outline.findIndex((piece) => piece.includes('}'))] as number),
    );
  }
  await contestant.stop();
  printTable([
    ['', 'agent-run'],
    ['Plan, three reads and an answer: % over the critical path', spread(over)],
    ['From the model naming the first step to its event, ms', spread(firstStep)],
  ]);
}

const rivals: Name[] = ['agent-run', 'streamText'];
const parts: Record<string, () => Promise<void>> = {
  cpu: () =>
    compare(cpu, ['CPU per delta at 100 streams, µs', 'Peak memory, MB', 'Delay of a delta, p99, ms']),
  first: () =>
    compare(firstText, [
      'Time to first text at 100 streams, ms',
      'The same, p95',
      'The same, with no other stream',
    ]),
  capacity: () =>
    compare(capacity, ['Streams on one core with p99 under 100 ms'], { among: rivals, rounds: 1 }),
  large: () =>
    compare(
      large,
      [
        '16 results of 100,000 rows: the longest delay of a delta, ms',
        'The longest turn of the event loop, CPU ms',
        'Peak memory, MB',
        'Peak heap, MB',
        'CPU for each user, ms',
      ],
      { among: rivals, flags: [`--max-old-space-size=${values.heap}`] },
    ),
  plan,
};
const chosen = positionals.filter((name) => name in parts);
for (const name of chosen.length > 0 ? chosen : Object.keys(parts)) await parts[name]?.();
model.close();
