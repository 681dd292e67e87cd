import { expect, it } from 'vitest';
import { fromRoot } from './paths.ts';
import { failures, summary, tally } from './tally.ts';

const report = (numTotalTests: number, numPassedTests: number, numFailedTests: number) => ({
  numTotalTests,
  numPassedTests,
  numFailedTests,
  testResults: [],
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

it('names each failure with its place and its cause', () => {
  const name = fromRoot('e2e/demo.test.ts');
  const stack = `\u001b[31mError: no answer\u001b[39m\n    at ask (/e2e/support/page.ts:3:1)\n    at ${name}:42:7`;
  const testResults = [
    {
      name,
      message: '',
      assertionResults: [
        { title: 'greets', failureMessages: [] },
        { title: 'answers', failureMessages: [stack, 'Error: closed'] },
      ],
    },
    { name: fromRoot('e2e/cli.test.ts'), message: 'Hook timed out', assertionResults: [] },
  ];
  expect(failures({ ...report(2, 1, 1), testResults })).toEqual([
    'e2e/demo.test.ts:42 answers: Error: no answer',
    'e2e/cli.test.ts (outside a test): Hook timed out',
  ]);
});
