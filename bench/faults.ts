// npm run bench -- faults [--runs 1000] [--at-once 30] [--seed 1]
import { parseArgs } from 'node:util';
import { faultKinds, faultRun } from '../e2e/support/cluster/faults.ts';

const { values } = parseArgs({
  options: {
    runs: { type: 'string', default: '1000' },
    'at-once': { type: 'string', default: '30' },
    seed: { type: 'string', default: '1' },
  },
});
// An exit, unlike a signal, also ends an instance that is frozen.
process.on('SIGINT', () => process.exit(130));
const { faults, broken, surprises, ...counts } = await faultRun({
  runs: Number(values.runs),
  atOnce: Number(values['at-once']),
  seed: Number(values.seed),
  faults: faultKinds,
  more: true,
  say: console.log,
});

const takeOvers = faults.filter(({ held }) => held);
const times = takeOvers.map(({ takeOverMs = 0 }) => takeOverMs).sort((a, b) => a - b);
console.dir(
  {
    ...counts,
    faults: Object.fromEntries(
      faultKinds.map((kind) => [kind, faults.filter((fault) => fault.kind === kind).length]),
    ),
    runsTakenOver: takeOvers.reduce((sum, { held = 0 }) => sum + held, 0),
    takeOverMs: { least: times[0], median: times[times.length >> 1], most: times.at(-1) },
    broken,
    surprises,
  },
  { depth: 5 },
);
const failed = Object.keys(broken).length + surprises.length > 0 || !((times.at(-1) ?? Infinity) <= 10_000);
console.log(failed ? 'FAILED' : 'Every promise was kept.');
process.exitCode = Number(failed);
