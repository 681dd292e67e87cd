import { expect, it } from 'vitest';
import { summary, tally } from './tally.ts';

const report = (numTotalTests: number, numPassedTests: number, numFailedTests: number) => ({
  numTotalTests,
  numPassedTests,
  numFailedTests,
});

it.each([
  ['all passed', true, report(3, 3, 0), '3 passed, 0 failed'],
  ['some failed and one was skipped', false, report(6, 3, 2), '3 passed, 2 failed, 1 skipped'],
  ['a file did not load', false, report(3, 3, 0), '3 passed, 1 failed'],
  ['no test ran', true, report(0, 0, 0), '0 passed, 1 failed'],
  ['the runner crashed', false, undefined, '0 passed, 1 failed'],
])('counts a stage in which %s', (_, succeeded, counts, line) => {
  expect(summary(tally(succeeded, counts))).toBe(line);
});
