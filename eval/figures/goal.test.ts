import { expect, it } from 'vitest';
import { measure } from './measure.ts';
import { readPart } from './parts.ts';

// This guards against getting worse. How well the check does on new answers is the held-out part's to say.
it('marks at most 5% of correct answers and at least 93% of changed amounts in the tuning part', async () => {
  const { answers, large, falselyMarked, caught } = measure(await readPart('tuning'), 59);
  expect(answers).toBeGreaterThanOrEqual(100);
  expect(large / answers).toBeGreaterThanOrEqual(1 / 3);
  expect(falselyMarked.length / answers, falselyMarked.join('\n')).toBeLessThanOrEqual(0.05);
  expect(caught).toBeGreaterThanOrEqual(0.93);
}, 600_000);
