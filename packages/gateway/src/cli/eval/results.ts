// What an evaluation saves, and how two of them differ.
import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { CliError } from '../../shared/command.ts';
import type { Played } from '../../testing/cases/play.ts';

const count = z.number();
const summary = z.object({
  name: z.string(),
  passed: count,
  failed: count,
  /** Attempts that met an outage, or were not started because of one. */
  notRun: count,
  tokens: z.object({ input: count, output: count }),
  /** In US dollars. Null if a model's price is not known. */
  cost: count.nullable(),
});
const saved = z.object({ cases: z.array(summary) });

export type Summary = z.infer<typeof summary>;
export type Attempt = Played & { ms: number };
export type CaseResult = Summary & { attempts: Attempt[] };

export function totalOf(parts: Pick<Summary, 'tokens' | 'cost'>[]): Pick<Summary, 'tokens' | 'cost'> {
  const sum = (of: (part: (typeof parts)[number]) => number): number =>
    parts.reduce((total, part) => total + of(part), 0);
  return {
    tokens: { input: sum(({ tokens }) => tokens.input), output: sum(({ tokens }) => tokens.output) },
    cost: parts.some(({ cost }) => cost === null) ? null : sum(({ cost }) => cost ?? 0),
  };
}

export function resultOf(name: string, attempts: Attempt[], planned: number): CaseResult {
  const judged = attempts.filter(({ outage }) => !outage);
  const failed = judged.filter(({ faults }) => faults.length > 0).length;
  const spent = attempts.flatMap(({ modelCalls }) =>
    modelCalls.map(({ usage, cost }) => ({ tokens: usage, cost })),
  );
  return {
    name,
    passed: judged.length - failed,
    failed,
    notRun: planned - judged.length,
    ...totalOf(spent),
    attempts,
  };
}

export function readResults(file: string): Summary[] {
  try {
    return saved.parse(JSON.parse(readFileSync(file, 'utf8'))).cases;
  } catch (error) {
    const cause = error instanceof z.ZodError ? 'It holds no results.' : (error as Error).message;
    throw new CliError(`--compare takes a file that --out has written, and ${file} is none. ${cause}`, 2);
  }
}

const judgedOf = ({ passed, failed }: Summary): number => passed + failed;
const rateOf = (one: Summary): number => one.passed / judgedOf(one);

/** The cases that both evaluations judged, as pairs. One that met an outage in either is no better and no worse. */
export function compare(earlier: Summary[], now: Summary[]) {
  const byName = new Map(earlier.filter(judgedOf).map((one) => [one.name, one]));
  const pairs = now.filter(judgedOf).flatMap((is) => {
    const was = byName.get(is.name);
    return was ? { was, is } : [];
  });
  // For one attempt at each, since --repeat may differ.
  const once = (one: Summary) => {
    const attempts = judgedOf(one);
    const { tokens, cost } = one;
    return {
      tokens: { input: tokens.input / attempts, output: tokens.output / attempts },
      cost: cost && cost / attempts,
    };
  };
  return {
    shared: pairs.length,
    worse: pairs.filter(({ was, is }) => rateOf(is) < rateOf(was)),
    better: pairs.filter(({ was, is }) => rateOf(is) > rateOf(was)),
    spentBefore: totalOf(pairs.map(({ was }) => once(was))),
    spentNow: totalOf(pairs.map(({ is }) => once(is))),
  };
}
