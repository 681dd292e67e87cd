import { writeFileSync } from 'node:fs';
import type { Reporter, TestResult, TestSuiteResult } from '@web/test-runner';

export interface Tally {
  passed: number;
  failed: number;
  skipped: number;
}

/** The counts in vitest's JSON report. */
interface Report {
  numTotalTests: number;
  numPassedTests: number;
  numFailedTests: number;
}

/** A runner that crashed, could not load a file or ran no test has failed, though no test did. */
export function tally(succeeded: boolean, report?: Report): Tally {
  const { numTotalTests: all = 0, numPassedTests: passed = 0, numFailedTests: failed = 0 } = report ?? {};
  return { passed, failed: failed || Number(!succeeded || passed === 0), skipped: all - passed - failed };
}

export function summary({ passed, failed, skipped }: Tally): string {
  return `${passed} passed, ${failed} failed${skipped ? `, ${skipped} skipped` : ''}`;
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
      };
      writeFileSync(file, JSON.stringify(report));
    },
  };
}
