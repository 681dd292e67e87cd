import { expect, it } from 'vitest';
import { measure } from './real-tables.ts';

const folder = process.env.AGENT_RUN_REAL_TABLES;

/** The least and the most share of each kind of answer that may pass with no mark. */
const goals = {
  'right look-up': [0.95, 1],
  'right look-up, printed': [0.95, 1],
  'right change': [0, 0.02],
  'wrong digit': [0, 0.02],
  'wrong base': [0, 0.02],
  'wrong sign': [0, 0.02],
  'wrong year': [0, 0.1],
  'wrong row': [0, 0.1],
};

it.runIf(folder)('passes right values from real tables, and marks slips', async () => {
  const tallies = await measure(folder!);
  for (const [kind, [least, most]] of Object.entries(goals)) {
    const { passed, total } = tallies.get(kind)!;
    expect(passed.length / total, kind).toBeGreaterThanOrEqual(least!);
    expect(passed.length / total, kind).toBeLessThanOrEqual(most!);
  }
});
