// Usage: node eval/figures/run.ts [--part tuning|held-out] [--every N] [--details]
import { parseArgs } from 'node:util';
import { measure } from './measure.ts';
import { parts } from './parts.ts';

const { values } = parseArgs({
  options: {
    part: { type: 'string' },
    every: { type: 'string', default: '1' },
    details: { type: 'boolean' },
  },
});
const chosen = Object.entries(parts).filter(([name]) => name === (values.part ?? name));
if (chosen.length === 0) throw new Error(`--part must be one of: ${Object.keys(parts).join(', ')}.`);
if (!/^[1-9]\d*$/.test(values.every)) throw new Error('--every must be a whole number from 1 up.');

const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;

for (const [name, cases] of chosen) {
  const {
    answers,
    korean,
    large,
    amounts,
    falselyMarked,
    misprints,
    caught,
    caughtInLarge,
    caughtInvented,
    weak,
  } = measure(cases, Number(values.every));
  console.log(
    `${name}: ${answers} answers (${korean} Korean, ${large} with over 300 numbers), ${amounts} amounts`,
  );
  console.log(
    `  correct answers with a mark: ${falselyMarked.length} (${percent(falselyMarked.length / answers)}; goal: at most 5%)`,
  );
  console.log(
    `  changed amounts with a mark: ${percent(caught)} of ${misprints} (goal: at least 95%); on large results ${percent(caughtInLarge)}`,
  );
  console.log(`  amounts with all digits random that got a mark: ${percent(caughtInvented)}`);
  if (values.details)
    console.log(['Marked though correct:', ...falselyMarked, 'Often missed:', ...weak].join('\n    '));
}
