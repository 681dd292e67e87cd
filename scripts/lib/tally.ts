import { writeFileSync } from 'node:fs';
import type { Reporter, TestResult, TestSuiteResult } from '@web/test-runner';

export interface Tally {
  passed: number;
  failed: number;
  skipped: number;
}

export function summary({ passed, failed, skipped }: Tally): string {
  return `${passed} passed, ${failed} failed${skipped ? `, ${skipped} skipped` : ''}`;
}

function testsOf(suite?: TestSuiteResult): TestResult[] {
  return suite ? [...suite.tests, ...suite.suites.flatMap(testsOf)] : [];
}

/** Writes the element tests' counts to the file that `npm test` names, under the keys of vitest's JSON report. */
export function tallyReporter(file = process.env.AGENT_RUN_TEST_REPORT): Reporter {
  return {
    stop({ sessions }) {
      if (!file) return;
      const tests = sessions.flatMap((session) => testsOf(session.testResults));
      const report = {
        numTotalTests: tests.length,
        numPassedTests: tests.filter((test) => test.passed).length,
        numFailedTests: tests.filter((test) => !test.passed && !test.skipped).length,
      };
      writeFileSync(file, JSON.stringify(report));
    },
  };
}
