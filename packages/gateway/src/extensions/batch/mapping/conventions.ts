// What a table's cells say about each other: how it writes numbers and dates, and each column's currency.
import { setImmediate } from 'node:timers/promises';
import type { BatchRequest } from '@agent-run/protocol';
import type { Sheet } from '../../../shared/tables/sheet.ts';
import { textOf, type Line } from '../../../shared/tables/types.ts';
import { amountOf, type Conventions } from './cells.ts';
import { readDate } from './dates.ts';
import type { Field } from './fields.ts';
import { signOf, type Readings } from './numbers.ts';

export interface Survey {
  /** What the file settles by itself. */
  conventions: Conventions;
  /** By a column's index: each way that it writes a currency, and the one name that this goes by. */
  currencies: Map<number, Map<string, string>>;
}

/** Keeps the conventions under which every cell so far can be read. */
class Possible<Convention extends string> {
  #left?: Convention[];

  narrow(readings: Readings<Convention, unknown>): void {
    const some = (Object.keys(readings) as Convention[]).filter((each) => readings[each] !== undefined);
    if (some.length > 0) this.#left = this.#left?.filter((each) => some.includes(each)) ?? some;
  }

  get only(): Convention | undefined {
    return this.#left?.length === 1 ? this.#left[0] : undefined;
  }
}

/** `$` is USD in a column that has no other dollar. */
function unify(written: string[]): Map<string, string> {
  const signs = new Map(written.map((each) => [each, signOf(each)]));
  return new Map(
    written.map((each) => {
      const codes = written.filter((other) => other !== each && signs.get(other) === each);
      return [each, codes.length === 1 ? (codes[0] as string) : each];
    }),
  );
}

const mostCurrencies = 20;

export async function survey(
  sheet: Sheet,
  rows: Line[],
  columns: (Field & { index: number })[],
  request: BatchRequest,
): Promise<Survey> {
  const [decimal, dates] = [new Possible<'.' | ','>(), new Possible<NonNullable<Conventions['dates']>>()];
  const start = sheet.lines.slice(0, 20).flatMap(({ cells }) => cells.map(textOf));
  const yearMayLead =
    request.dates === 'year-first' || /[\p{sc=Hangul}\p{sc=Han}\p{sc=Katakana}]/u.test(start.join());
  const written = new Map(columns.map(({ index }) => [index, new Set<string>()]));
  let commas = false;
  for (const [count, { cells }] of rows.entries()) {
    if (count % 500 === 0) await setImmediate();
    for (const { kind, index } of columns) {
      const cell = cells[index];
      if (!cell) continue;
      if (kind === 'date' && typeof cell === 'string') dates.narrow(readDate(cell, yearMayLead));
      if (kind !== 'number') continue;
      const { readings, currency } = amountOf(cell);
      if (Object.keys(readings).length === 0) continue;
      decimal.narrow(readings);
      commas ||= textOf(cell).includes(',');
      const seen = written.get(index);
      if (currency && seen && seen.size < mostCurrencies) seen.add(currency);
    }
  }
  // Where commas are the decimal mark, spreadsheets separate cells with something else.
  if (sheet.origin.separator === ',' && !commas) decimal.narrow({ '.': true });
  return {
    conventions: { decimal: decimal.only, dates: dates.only, yearMayLead },
    currencies: new Map([...written].map(([index, each]) => [index, unify([...each])])),
  };
}
