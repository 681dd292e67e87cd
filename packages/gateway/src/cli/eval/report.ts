// An evaluation's results, in words.
import { styleText } from 'node:util';
import { shortened } from '../../core/util/json.ts';
import { callText } from '../../testing/cases/judge.ts';
import { plain } from '../plain.ts';
import { compare, totalOf, type CaseResult, type Summary } from './results.ts';

const whole = (amount: number): string => Math.round(amount).toLocaleString('en');

export function spentText({ tokens, cost }: Pick<Summary, 'tokens' | 'cost'>): string {
  const money = cost === null ? 'price unknown' : `$${cost.toFixed(cost < 1 ? 4 : 2)}`;
  return `${whole(tokens.input)} tokens in, ${whole(tokens.output)} out, ${money}`;
}

const rateText = ({ passed, failed }: Summary): string => `${passed} of ${passed + failed}`;

export function caseText(result: CaseResult, expectsNothing = false): string {
  const { name, passed, failed, notRun, attempts } = result;
  const mark =
    failed > 0
      ? styleText('red', 'FAIL   ')
      : notRun > 0
        ? styleText('yellow', 'NOT RUN')
        : styleText('green', 'ok     ');
  const rate =
    passed + failed + notRun > 1
      ? ` (${rateText(result)} passed${notRun > 0 ? `, ${notRun} not run` : ''})`
      : '';
  const failures = attempts.filter(({ faults, outage }) => faults.length > 0 && !outage);
  const turn = failures[0]?.turns.at(-1);
  const details = [
    ...new Set(failures.flatMap(({ faults }) => faults)),
    ...(turn?.calls.length === 0 ? ['Called:   nothing'] : []),
    ...(turn?.calls.map((call) => `Called:   ${callText(call)}`) ?? []),
    ...(turn?.answer ? [`Answered: ${shortened(turn.answer, 600)}`] : []),
    ...(failures[0]?.logs.map((line) => `Logged:   ${shortened(line, 600)}`) ?? []),
    ...new Set(attempts.flatMap(({ outage }) => outage ?? [])),
    ...(expectsNothing && passed > 0
      ? ['It expects nothing, so any answer passes. Give it "answer" or "calls".']
      : []),
  ];
  return [
    `${mark} ${plain(shortened(name, 120))}${rate}`,
    ...details.map((line) => `          ${plain(line)}`),
  ].join('\n');
}

export function summaryText(results: Summary[], ms: number, whyNotRun: string): string {
  const failed = results.filter((one) => one.failed > 0).length;
  const notRun = results.filter((one) => one.failed === 0 && one.notRun > 0).length;
  return [
    `${results.length - failed - notRun} of ${results.length} passed`,
    failed > 0 ? `, ${failed} failed` : '',
    notRun > 0 ? `, ${notRun} not run because ${whyNotRun}` : '',
    `. ${spentText(totalOf(results))}, ${(ms / 1000).toFixed(1)} s.`,
  ].join('');
}

export function comparisonText(file: string, earlier: Summary[], now: Summary[]): string {
  const { shared, worse, better, spentBefore, spentNow } = compare(earlier, now);
  if (shared === 0) return `No case ran both here and in ${file}.`;
  const lines = (word: string, pairs: typeof worse): string[] =>
    pairs.map(({ was, is }) => `  ${word}  ${plain(is.name)}: ${rateText(was)} passed, now ${rateText(is)}`);
  return [
    `Beside ${file}: ${worse.length} worse, ${better.length} better, ${shared - worse.length - better.length} the same.`,
    ...lines('worse ', worse),
    ...lines('better', better),
    `  before  ${spentText(spentBefore)}`,
    `  now     ${spentText(spentNow)}`,
  ].join('\n');
}
