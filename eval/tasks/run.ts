import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { trustOf } from 'agent-run/protocol';
import { choose } from '../../scripts/lib/choose.ts';
import { play } from './play.ts';
import { tasks } from './tasks.ts';

const usage = `Usage: npm run eval -- --model PROVIDER:ID [TASK…]
  --model     As in a config: a name, or its settings as JSON. Default: AGENT_RUN_MODEL.
  --at-once   How many tasks run at a time. Default: 5.
  --limits    The gateway's limits, as JSON.
  --out       A folder for each task's runs, as JSON.`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    model: { type: 'string', default: process.env.AGENT_RUN_MODEL ?? '' },
    'at-once': { type: 'string', default: '5' },
    limits: { type: 'string', default: '{}' },
    out: { type: 'string' },
  },
});
if (!values.model || !/^[1-9]\d*$/.test(values['at-once'])) {
  console.error(usage);
  process.exit(2);
}
const model = values.model.startsWith('{') ? JSON.parse(values.model) : values.model;
const limits = JSON.parse(values.limits);
if (values.out) mkdirSync(values.out, { recursive: true });

const chosen = choose(tasks, positionals);
const queue = chosen.values();
let finished = 0;

async function work(): Promise<void> {
  for (const [name, task] of queue) {
    const { faults, runs } = await play(task, model, { limits });
    const badge = runs.length > 0 && trustOf(runs.at(-1)!);
    console.log(`${faults.length > 0 ? 'FAIL' : 'ok  '} ${name}${badge ? ` (${badge})` : ''}`);
    for (const fault of faults) console.log(`       ${fault}`);
    if (faults.length === 0) finished++;
    if (values.out)
      writeFileSync(join(values.out, `${name}.json`), JSON.stringify({ faults, runs }, null, 2));
  }
}

await Promise.all(Array.from({ length: Math.min(Number(values['at-once']), chosen.length) }, work));
console.log(`\nFinished ${finished} of ${chosen.length} tasks.`);
process.exitCode = finished === chosen.length ? 0 : 1;
