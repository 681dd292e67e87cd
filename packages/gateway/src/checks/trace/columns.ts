import type { Sheet } from '../results/sheets.ts';
import type { Column } from '../results/tables.ts';
import { COMMON, says, wordsOf } from '../text/words.ts';
import { COST } from './costs.ts';
import type { Figure } from './figure.ts';
import { factorsFor } from './likeness.ts';
import type { Setting } from './setting.ts';

const isCalled = (called: string[], { words }: Column): boolean =>
  called.length > 0 && words.length === called.length && called.every((word) => words.includes(word));

/** The columns that could hold the figure, with their factors. If it is called exactly what one is, only that one. */
export function columnsFor({ amount, called }: Figure, sheet: Sheet): [Column, number][] {
  const alike = sheet.columns.flatMap((column) =>
    factorsFor(amount, column, sheet).map((factor): [Column, number] => [column, factor]),
  );
  return alike.some(([column]) => isCalled(called, column))
    ? alike.filter(([{ words }]) => called.every((word) => words.includes(word)))
    : alike;
}

/** Whether the figure is given as a field of the results, as in "Salary: $60,600", and so should be read there. */
export function isField(figure: Figure): boolean {
  const { cues, called, subjects } = figure;
  if (called.length === 0 || cues.change || cues.other) return false;
  return subjects.some(({ sheet }) => columnsFor(figure, sheet).some(([column]) => isCalled(called, column)));
}

/** Without a column: the cost of a count of rows, which no word names. */
export type ColumnCost = (column?: Column) => number;

/** How far each column is from what the text is about. The closest costs nothing. */
export function columnCosts(figure: Figure, { beside, around, asked }: Setting): ColumnCost {
  const [close, topic] = [beside.slice(0, 3), around.slice(0, 4)];
  // The same place in another row or list item.
  const parallel = around
    .filter(
      ({ passage, amount }) =>
        passage.block === figure.passage.block &&
        passage.cell?.column === figure.passage.cell?.column &&
        amount.kind === figure.amount.kind,
    )
    .slice(0, 2);
  const sentence = new Set(wordsOf(figure.passage.text));
  const distance = (column: Column): number => {
    const saidIn = (words: Set<string>): string[] =>
      column.words.filter((key) => words.values().some((word) => says(word, key)));
    const isIn = (words: Set<string>): boolean => saidIn(words).some((word) => !COMMON.has(word));
    const gave = ({ trace }: Figure): boolean => !!trace?.origin?.columns.includes(column);
    const whole = saidIn(figure.words).length === column.words.length;
    return Math.min(
      isIn(figure.words) ? (whole ? 0 : COST.columnHalfNamed) : COST.columnUnnamed,
      isIn(sentence) ? COST.columnInSentence : Infinity,
      isIn(asked.words) ? COST.columnAsked : Infinity,
      parallel.some(gave) ? COST.columnParallel : Infinity,
      close.some(gave) ? COST.columnBeside : Infinity,
      topic.some(gave) ? COST.columnOnTopic : Infinity,
    );
  };
  const sheets = new Set(figure.subjects.map(({ sheet }) => sheet));
  const costs = new Map([...sheets].flatMap(({ columns }) => columns.map((each) => [each, distance(each)])));
  const least = costs.values().reduce((a, b) => Math.min(a, b), COST.columnUnnamed);
  return (column) => ((column && costs.get(column)) ?? COST.columnUnnamed) - least;
}
