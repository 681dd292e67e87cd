// Which lines below a header are rows of its table. In doubt a line is left out, where the person sees it.
import type { LineCause } from '@agent-run/protocol';
import { isFigure, widthOf } from '../../../shared/tables/sheet.ts';
import { isFilled, textOf, type Cell, type Line } from '../../../shared/tables/types.ts';
import { amountOf } from './cells.ts';

export const folded = (cell: Cell | undefined): string =>
  textOf(cell).normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim();

const sameCells = (one: Line, other: Line): boolean =>
  one.cells.every((cell, index) => folded(cell) === folded(other.cells[index]));

const isWord = (cell: Cell | undefined): boolean =>
  typeof cell === 'string' && /\p{L}/u.test(cell) && !isFigure(cell) && !/^(n\/?a|tb[acd]|#.*)$/i.test(cell);

/** The indexes of the lines that head further tables, where the first line heads one. */
export function otherHeaders(lines: Line[]): number[] {
  const [header, first] = lines;
  if (!header || !first) return [];
  const names = new Set(header.cells.filter(isFilled).map(folded));
  const figures = first.cells.flatMap((cell, index) => (isFigure(cell) ? [index] : []));
  // Some programs write an empty line after every line.
  const spacing = Math.min(...lines.slice(1, 20).map(({ n }, index) => n - (lines[index] as Line).n));
  const found: number[] = [];
  let apart = false;
  for (const [index, line] of lines.entries()) {
    if (index < 2) continue;
    apart ||= line.n - (lines[index - 1] as Line).n > spacing;
    // A title between the gap and the header.
    if (widthOf(line) < Math.min(2, names.size)) continue;
    const overFigures = figures.some((at) => isWord(line.cells[at])) && !line.cells.some(isFigure);
    const sharesName = (): boolean => line.cells.some((cell) => names.has(folded(cell)));
    const heads = apart
      ? overFigures || sharesName()
      : overFigures && sharesName() && !sameCells(header, line);
    if (heads && !line.hidden) found.push(index);
    apart = false;
  }
  return found;
}

const totalWord =
  '(?:(?:grand|sub)[- ]?)?totals?(?: général| general| geral)?|sous-total|totale|totaal|sum|(?:gesamt|zwischen)?summe|' +
  'gesamt(?:ergebnis)?|ergebnis|총? ?합 ?계|총 ?계|소 ?계|누계|요약|総?合 ?計|総計|小計|集計|合计|总计|小计|' +
  '(?:المجموع|مجموع|الإجمالي|الاجمالي|إجمالي)(?: الكلي| الفرعي)?';
const totalAlone = new RegExp(`^(?:${totalWord}|average|result|grand result|평균|平均|계|計)$`);
const totalOf = new RegExp(`^(?:${totalWord}):? (?<after>.+)$|^(?<before>.+) (?:${totalWord}|result)$`);

const bare = (cell: Cell | undefined): string => folded(cell).replace(/^[[(*]+ ?| ?[:*\]]+$/g, '');
const numberOf = (cell: Cell | undefined): number => {
  const { readings } = amountOf(cell ?? '');
  return readings['.'] ?? readings[','] ?? 0;
};

function addsUp(line: Line, rows: Line[]): boolean {
  if (rows.length < 2) return false;
  return line.cells.some((cell, index) => {
    const total = numberOf(cell);
    const sum = (): number => rows.reduce((so, { cells }) => so + numberOf(cells[index]), 0);
    return total !== 0 && Math.abs(sum() - total) < 0.005;
  });
}

const isSubtotal = ({ cells }: Line): boolean =>
  cells.some((cell) =>
    /^(?:(?:grand|sub)[- ]?total|sous-total|zwischensumme|소 ?계|小[計计])$/.test(bare(cell)),
  );

/** Bounded, since a long list can be full of names like a total's. */
const sumsUp = (line: Line, group: Line[], all: Line[], isLast: boolean): boolean =>
  (group.length <= 100 && addsUp(line, group)) || (isLast && addsUp(line, all));

/** Products are called "Colgate Total" too, so a label with more in it than the word needs a second sign. */
function isTotal(line: Line, group: Line[], all: Line[], isLast: boolean, below: () => Line[]): boolean {
  if (line.sums) return true;
  const label = bare(line.cells.find(isFilled));
  if (totalAlone.test(label)) return all.length > 0 || addsUp(line, below());
  // The word may stand after a category or a date, or be missing.
  const isLabelled = line.cells.some((cell) => isWord(cell) && totalAlone.test(bare(cell)));
  const isNarrow = (): boolean => widthOf(line) < Math.min(...all.slice(-20).map(widthOf));
  const isBare = isLast && !isFilled(line.cells[0]) && !line.cells.some(isWord) && isNarrow();
  if ((isLabelled || isBare) && sumsUp(line, group, all, isLast)) return true;
  // A group of one row has no sum to check.
  if (isLabelled && group.length === 1 && isSubtotal(line)) return true;
  const { before, after } = totalOf.exec(label)?.groups ?? {};
  const subject = before ?? after;
  if (subject === undefined || all.length === 0) return false;
  const last = group.at(-1);
  return (
    (isLast && after !== undefined) ||
    [group[0], last].some((row) => row?.cells.some((cell) => folded(cell) === subject)) ||
    // It lacks what the rows have, such as their names or dates.
    isNarrow() ||
    sumsUp(line, group, all, isLast)
  );
}

/** The cause for each line below the first that is no row of the table which that one heads. */
export function strayLines(lines: Line[], isCsv: boolean): Map<Line, LineCause> {
  const [header] = lines as [Line];
  const [end = lines.length] = otherHeaders(lines);
  const causes = new Map<Line, LineCause>(lines.slice(end).map((line) => [line, 'other_table']));
  const named = header.cells.findLastIndex(isFilled);
  const lastFull = lines.findLastIndex(
    (line, at) => at < end && widthOf(line) >= Math.min(2, widthOf(header)),
  );
  const all: Line[] = [];
  let group: Line[] = [];
  let ended = false;

  function causeOf(line: Line, at: number): LineCause | undefined {
    const before = lines[at - 1] as Line;
    if (line.hidden) return 'hidden';
    if (sameCells(header, line)) return 'repeated_header';
    if (isTotal(line, group, all, at >= lastFull, () => (at === 1 ? lines.slice(2, end) : [])))
      return 'total';
    if (at > lastFull && lastFull > 0 && (ended ||= line.n > before.n + 1 || causes.get(before) === 'total'))
      return 'note';
    const { cells } = line;
    if (isCsv && cells.length > header.cells.length && cells.findLastIndex(isFilled) > named)
      return 'extra_cells';
    return undefined;
  }
  for (let at = 1; at < end; at++) {
    const line = lines[at] as Line;
    const cause = causeOf(line, at);
    if (cause) causes.set(line, cause);
    if (cause === 'total') group = [];
    if (cause && cause !== 'hidden') continue;
    all.push(line);
    group.push(line);
  }
  return causes;
}
