import { writeFileSync } from 'node:fs';
import { relative } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Reporter, TestResult, TestSuiteResult } from '@web/test-runner';
import { root } from './paths.ts';

export interface Tally {
  passed: number;
  failed: number;
  skipped: number;
}

/** What is read of vitest's JSON report. */
export interface Report {
  numTotalTests: number;
  numPassedTests: number;
  numFailedTests: number;
  testResults: {
    name: string;
    /** What failed outside the file's tests, as in a hook. */
    message?: string;
    assertionResults: { title: string; failureMessages: string[] }[];
  }[];
}

/** A runner that crashed, could not load a file or ran no test has failed, though no test did. */
export function tally(succeeded: boolean, report?: Report): Tally {
  const { numTotalTests: all = 0, numPassedTests: passed = 0, numFailedTests: failed = 0 } = report ?? {};
  return { passed, failed: failed || Number(!succeeded || passed === 0), skipped: all - passed - failed };
}

export function summary({ passed, failed, skipped }: Tally): string {
  return `${passed} passed, ${failed} failed${skipped ? `, ${skipped} skipped` : ''}`;
}

/** Each failure on one line, with the line of the test file at which it happened. */
export function failures(report?: Report): string[] {
  return (report?.testResults ?? []).flatMap(({ name, message, assertionResults }) =>
    [{ title: '(outside a test)', failureMessages: message ? [message] : [] }, ...assertionResults].flatMap(
      ({ title, failureMessages }) =>
        failureMessages.slice(0, 1).map((failure) => {
          const error = stripVTControlCharacters(failure);
          const line = error.split(name)[1]?.match(/^:\d+/)?.[0] ?? '';
          return `${relative(root, name)}${line} ${title}: ${error.split('\n', 1).join().slice(0, 160)}`;
        }),
    ),
  );
}

function testsOf(suite?: TestSuiteResult): TestResult[] {
  return suite ? [...suite.tests, ...suite.suites.flatMap(testsOf)] : [];
}

/** Has the element tests write the same report, to the file that `npm test` names. */
export function tallyReporter(file = process.env.AGENT_RUN_TEST_REPORT): Reporter {
  return {
    stop({ sessions }) {
      if (!file) return;
      const tests = sessions.flatMap((session) => testsOf(session.testResults));
      const report: Report = {
        numTotalTests: tests.length,
        numPassedTests: tests.filter((test) => test.passed).length,
        numFailedTests: tests.filter((test) => !test.passed && !test.skipped).length,
        testResults: sessions.map(({ testFile, errors, testResults }) => ({
          name: testFile,
          message: errors[0]?.message,
          assertionResults: testsOf(testResults).map(({ name, error }) => ({
            title: name,
            failureMessages: error ? [error.message] : [],
          })),
        })),
      };
      writeFileSync(file, JSON.stringify(report));
    },
  };
}
