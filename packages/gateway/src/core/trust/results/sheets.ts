import type { Amount } from '../text/amounts.ts';
import type { Source } from '../types.ts';
import type { Work } from '../work.ts';
import { callsOf, type Dimension, dimensionsOf } from './dimensions.ts';
import { independentAmounts, Passed } from './echo.ts';
import { type Budget, cached, Group } from './groups.ts';
import { type Column, currencyOf, TableReader } from './tables.ts';

interface Note {
  amount: Amount;
  text: string;
}

interface Notes {
  /** From the smallest up. */
  values: Float64Array;
  byValue: Map<number, Note[]>;
}

const FEW_TEXTS = 20;

/** A table, ready to be asked about. */
export interface Sheet {
  all: Group;
  calls: Dimension;
  dimensions: Dimension[];
  columns: Column[];
  /** Set when the rows name their currency, as payment APIs do, which count in cents. */
  priced: boolean;
  /** The amounts in the text of some rows. */
  notes(group: Group): Work<Notes>;
  /** Its text, if it has little. */
  texts: string[];
}

export interface Results {
  sheets: Sheet[];
  passed: Map<number, Passed>;
}

export function* readResults(sources: Source[], wanted: Set<number>, budget: Budget): Work<Results> {
  const passed = new Map(sources.map(({ cite, input }) => [cite, new Passed(input)]));
  const reader = new TableReader();
  for (const source of sources)
    if (wanted.has(source.cite)) yield* reader.read(source, passed.get(source.cite) ?? new Passed(null));
  const writers = [...passed].filter(([, { wordings }]) => wordings.size > 0);

  const sheets: Sheet[] = [];
  for (const table of reader.tables.values()) {
    yield;
    const columns = [...table.columns.values()].filter(({ kind }) => kind !== 'id');
    const currency = currencyOf(table);
    for (const column of columns) if (column.kind === 'money') column.currency ??= currency;
    const known = new Map<Group, Notes>();

    // Reading prose is slow, so it waits until a figure is looked for in these rows.
    const readNotes = function* (group: Group): Work<Notes> {
      const byValue = new Map<number, Note[]>();
      for (const row of table.notes.size > 0 ? group.rows : []) {
        const cite = table.cites[row] ?? 0;
        for (const text of table.notes.get(row) ?? []) {
          yield budget.spend(text.length * 2 + writers.length);
          const earlier = writers.filter(([other]) => other < cite).map(([, input]) => input);
          for (const amount of independentAmounts(text, passed.get(cite), earlier))
            cached(byValue, amount.value, (): Note[] => []).push({ amount, text });
        }
      }
      return { values: new Float64Array(byValue.keys()).sort(), byValue };
    };
    sheets.push({
      all: new Group([...table.cites.keys()], budget),
      calls: callsOf(table),
      dimensions: yield* dimensionsOf(table),
      columns,
      priced: [...table.labels.keys()].some((path) => path.endsWith('currency')),
      *notes(group) {
        const notes = known.get(group) ?? (yield* readNotes(group));
        known.set(group, notes);
        return notes;
      },
      texts: table.notes.size <= FEW_TEXTS ? [...table.notes.values()].flat() : [],
    });
  }
  return { sheets, passed };
}
