// Usage: node eval/figures/run.ts [--part tuning|held-out] [--every N] [--details]
import { parseArgs } from 'node:util';
import { measure } from './measure.ts';
import { PARTS, readPart } from './parts.ts';

const { values } = parseArgs({
  options: {
    part: { type: 'string' },
    every: { type: 'string', default: '1' },
    details: { type: 'boolean' },
  },
});
const chosen = PARTS.filter((name) => name === (values.part ?? name));
if (chosen.length === 0) throw new Error(`--part must be one of: ${PARTS.join(', ')}.`);
if (!/^[1-9]\d*$/.test(values.every)) throw new Error('--every must be a whole number from 1 up.');

const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;

for (const name of chosen) {
  const { answers, falselyMarked, ...found } = measure(await readPart(name), Number(values.every));
  console.log(`${name}: ${answers} answers (${found.korean} Korean, ${found.large} with over 300 numbers), ${found.amounts} amounts
  correct answers with a mark: ${falselyMarked.length} (${percent(falselyMarked.length / answers)}; goal: at most 5%)
  changed amounts with a mark: ${percent(found.caught)} of ${found.misprints} (goal: at least 95%); on large results ${percent(found.caughtInLarge)}
  amounts with all digits random that got a mark: ${percent(found.caughtInvented)}
  labels left out as counts up to 12: ${found.smallCounts}`);
  if (values.details)
    console.log(['Marked though correct:', ...falselyMarked, 'Often missed:', ...found.weak].join('\n    '));
}
