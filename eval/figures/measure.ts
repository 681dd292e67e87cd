import { checkAnswer } from '../../packages/gateway/src/core/trust/index.ts';
import { seeded, times } from './data.ts';
import type { Case } from './write.ts';

/** A count up to 12 is no amount, though some answers label it as one. */
const SMALL_COUNT =
  /^(?:\d|1[012])(?![\d.,])(?: ?(?:[개건명일회곳주박]|시간|개월|days?|hours?|weeks?|months?))?$/;

/** An answer without its labels, and where its amounts are. */
function unlabel(labelled: string): { text: string; amounts: { start: number; end: number }[] } {
  const amounts = Array.from(labelled.matchAll(/«[^»]*»/g), ({ index, 0: label }, count) => ({
    start: index - count * 2,
    end: index - count * 2 + label.length - 2,
  }));
  return { text: labelled.replace(/[«»]/g, ''), amounts };
}

/** Every way to change one digit of an amount, short of a leading zero. */
function* misprints(text: string, start: number, end: number): Generator<string> {
  for (const { index, 0: digit } of text.slice(start, end).matchAll(/\d/g)) {
    const at = start + index;
    const leads = !/[\d.,]/.test(text.charAt(at - 1)) && /^[\d,]/.test(text.slice(at + 1, end));
    for (const other of leads ? '123456789' : '0123456789')
      if (other !== digit) yield text.slice(0, at) + other + text.slice(at + 1);
  }
}

export interface Measured {
  answers: number;
  korean: number;
  /** Answers whose results hold over 300 numbers. */
  large: number;
  amounts: number;
  smallCounts: number;
  /** For each correct answer that got a mark, what was marked. */
  falselyMarked: string[];
  misprints: number;
  /** The share of misprints that got a mark. Each amount weighs the same, however many digits it has. */
  caught: number;
  /** The same for the answers with large results. */
  caughtInLarge: number;
  /** The share of amounts that got a mark when all of their digits were drawn at random. */
  caughtInvented: number;
  /** Amounts of which more than a fifth of the misprints went unmarked. */
  weak: string[];
}

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Dates and ids in strings do not count as numbers here. */
const numbersIn = (value: unknown): number =>
  JSON.stringify(value).match(/(?<=[:,["])-?\d+(?:\.\d+)?(?=[,}\]"\\])/g)?.length ?? 0;

/**
 * With `every` above 1, only each `every`th misprint and invention is tried. Above 8 the share caught is too
 * high, since short amounts, which are the hard ones, are the likeliest to be skipped.
 */
export function measure(cases: Case[], every = 1): Measured {
  const falselyMarked: string[] = [];
  const random = seeded(1);
  const invented: number[] = [];
  const rates: { rate: number; large: boolean; around: string }[] = [];
  let [seen, drawn, tried, large, labels, smallCounts] = [0, 0, 0, 0, 0, 0];
  for (const { answer, evidence } of cases) {
    const { text, amounts } = unlabel(answer);
    const around = ({ start, end }: { start: number; end: number }): string =>
      `${text.slice(Math.max(0, start - 30), start)}«${text.slice(start, end)}»${text.slice(end, end + 15)}`.replaceAll(
        '\n',
        ' ',
      );
    const isLarge = numbersIn(evidence.sources.map(({ output }) => output)) > 300;
    if (isLarge) large++;
    const { marks } = checkAnswer(text, evidence);
    if (marks.length > 0) falselyMarked.push(marks.map(around).join(' … '));
    labels += amounts.length;
    for (const { start, end } of amounts) {
      if (SMALL_COUNT.test(text.slice(start, end))) {
        smallCounts++;
        continue;
      }
      const wrong = [...misprints(text, start, end)].filter(() => seen++ % every === 0);
      const isCaught = (changed: string): number =>
        Number(checkAnswer(changed, evidence).marks.some((mark) => mark.start < end && mark.end > start));
      const caught = wrong.map(isCaught);
      const redraw = (): string => text.slice(start, end).replace(/\d/g, () => String(random(0.5, 9.49)));
      const made = times(5, redraw).filter(
        (amount) => amount !== text.slice(start, end) && drawn++ % every === 0,
      );
      invented.push(...made.map((amount) => isCaught(text.slice(0, start) + amount + text.slice(end))));
      tried += wrong.length;
      if (wrong.length > 0)
        rates.push({ rate: mean(caught), large: isLarge, around: around({ start, end }) });
    }
  }
  return {
    answers: cases.length,
    korean: cases.filter(({ answer }) => /[가-힣]/.test(answer)).length,
    large,
    amounts: labels - smallCounts,
    smallCounts,
    falselyMarked,
    misprints: tried,
    caught: mean(rates.map(({ rate }) => rate)),
    caughtInvented: mean(invented),
    caughtInLarge: mean(rates.filter((each) => each.large).map(({ rate }) => rate)),
    weak: rates
      .filter(({ rate }) => rate < 0.8)
      .map(({ rate, around }) => `${Math.round(rate * 100)}% ${around}`),
  };
}
