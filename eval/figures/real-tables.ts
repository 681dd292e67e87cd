// Measures the check on tables from annual reports, with right answers and with slips.
// AGENT_RUN_REAL_TABLES=FOLDER node eval/figures/real-tables.ts [--half even|odd] [--details]
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { call, checked } from '../../packages/gateway/src/core/trust/testing.ts';

interface Table {
  results: Record<string, unknown>;
  cases: { kind: string; result: string; question: string; answer: string }[];
}

export interface Tally {
  total: number;
  /** The answers with no mark, and the others. */
  passed: string[];
  marked: string[];
}

/** By kind of answer. `half` takes every other table, so that the rest can be held out. */
export async function measure(folder: string, half?: string): Promise<Map<string, Tally>> {
  const tables = JSON.parse(readFileSync(join(folder, 'cases.json'), 'utf8')) as Table[];
  const tallies = new Map<string, Tally>();
  for (const { results, cases } of tables.filter((_, index) => half !== (index % 2 ? 'even' : 'odd'))) {
    for (const { kind, result, question, answer } of cases) {
      const { problems } = await checked(answer, [call(results[result])], [question]);
      const tally = tallies.get(kind) ?? { total: 0, passed: [], marked: [] };
      tally.total++;
      tally[problems.length > 0 ? 'marked' : 'passed'].push(`${answer} ${problems.join('; ')}`);
      tallies.set(kind, tally);
    }
  }
  return tallies;
}

if (process.argv[1] === import.meta.filename) {
  const { half, details } = parseArgs({
    options: { half: { type: 'string' }, details: { type: 'boolean' } },
  }).values;
  const folder = process.env.AGENT_RUN_REAL_TABLES;
  if (!folder) throw new Error('Set AGENT_RUN_REAL_TABLES to the folder that holds cases.json.');
  for (const [kind, { total, passed, marked }] of await measure(folder, half)) {
    console.log(`${kind}: ${passed.length} of ${total} pass with no mark`);
    if (details)
      for (const answer of kind.startsWith('right look-up') ? marked : passed) console.log(`  ${answer}`);
  }
}
