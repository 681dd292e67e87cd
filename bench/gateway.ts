// The gateway beside Hono with streamText, and beside a bare pipe. Takes any of: cpu, first, capacity, plan.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { median, percentile, printTable, ratio, spread } from './figures.ts';
import { names, start, type Contestant, type Name } from './gateway/contestants.ts';
import { startModel } from './gateway/model.ts';

const rounds = 3;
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
  measure: (contestant: Contestant, name: Name) => Promise<number[]>,
  labels: string[],
  times = rounds,
): Promise<void> {
  const results = new Map(names.map((name) => [name, [] as number[][]]));
  for (let round = 0; round < times; round++) {
    for (const name of names) {
      const contestant = await start(name, model.url);
      try {
        for (let batch = 0; batch < 3; batch++) await crowd(contestant, 100, 20, 300);
        results.get(name)?.push(await measure(contestant, name));
      } finally {
        await contestant.stop();
      }
    }
  }
  const rows = labels.map((label, index) => {
    const [ours = [], peer = [], floor = []] = [...results.values()].map((all) =>
      all.map((figures) => figures[index] as number),
    );
    return [label, spread(ours), spread(peer), spread(floor), ratio(ours, peer)];
  });
  printTable([['', ...names, 'Ratio'], ...rows]);
}

async function cpu(contestant: Contestant): Promise<number[]> {
  const before = await contestant.usage();
  const delays = await crowd(contestant, 100, 500);
  const { cpuMicros, peakMb } = await contestant.usage();
  return [(cpuMicros - before.cpuMicros) / delays.length, peakMb, percentile(delays, 0.99)];
}

async function firstText(contestant: Contestant): Promise<number[]> {
  const times: number[] = [];
  for (let run = 0; run < 200; run++) {
    const began = performance.now();
    let first: number | undefined;
    await contestant.ask(
      model.script([[{ content: 'One ' }, { content: 'two' }]], gapMs).prompt,
      () => (first ??= performance.now()),
    );
    times.push((first as number) - began);
  }
  return [median(times)];
}

/** The most streams with a p99 delay under 100 ms, in steps of a quarter. A step gets a second try. */
async function capacity(contestant: Contestant): Promise<number[]> {
  const holds = async (streams: number): Promise<boolean> =>
    percentile(await crowd(contestant, streams, 250, 2500), 0.99) < 100;
  let most = 0;
  for (
    let streams = 64;
    streams <= 2000 && ((await holds(streams)) || (await holds(streams)));
    streams = Math.round(streams * 1.25)
  )
    most = streams;
  return [most];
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
    answerOf(50).map((content) => ({ content })),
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

const parts: Record<string, () => Promise<void>> = {
  cpu: () =>
    compare(cpu, ['CPU per delta at 100 streams, µs', 'Peak memory, MB', 'Delay of a delta, p99, ms']),
  first: () => compare(firstText, ['Time to first text, ms']),
  capacity: () => compare(capacity, ['Streams on one core with p99 under 100 ms'], 1),
  plan,
};
const chosen = process.argv.slice(2).filter((name) => name in parts);
for (const name of chosen.length > 0 ? chosen : Object.keys(parts)) await parts[name]?.();
model.close();
