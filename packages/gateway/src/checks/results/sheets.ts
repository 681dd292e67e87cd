import type { Amount } from '../text/amounts.ts';
import type { Source } from '../types.ts';
import type { Work } from '../work.ts';
import { callsOf, type Dimension, dimensionsOf } from './dimensions.ts';
import { independentAmounts, Passed } from './echo.ts';
import { type Budget, cached, Group } from './groups.ts';
import { type Column, currencyOf, TableReader } from './tables.ts';

export interface Note {
  amount: Amount;
  text: string;
}

/** A table, ready to be asked about. */
export interface Sheet {
  all: Group;
  calls: Dimension;
  dimensions: Dimension[];
  columns: Column[];
  /** Set when the rows name their currency, as payment APIs do, which count in cents. */
  priced: boolean;
  /** The amounts in the text of some rows, from the smallest up. */
  notes(group: Group): { values: number[]; notes: Note[] };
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
    const columns = [...table.columns.values()].filter(({ kind }) => kind !== 'id');
    const currency = currencyOf(table);
    for (const column of columns) if (column.kind === 'money') column.currency ??= currency;
    const known = new Map<Group, ReturnType<Sheet['notes']>>();

    // Reading prose is slow, so it waits until a figure is looked for in these rows.
    const readNotes = (group: Group): ReturnType<Sheet['notes']> => {
      const notes: Note[] = [];
      for (const row of table.notes.size > 0 ? group.rows : []) {
        const cite = table.cites[row] ?? 0;
        for (const text of table.notes.get(row) ?? []) {
          budget.spend(text.length * 2 + writers.length);
          const earlier = writers.filter(([other]) => other < cite).map(([, input]) => input);
          for (const amount of independentAmounts(text, passed.get(cite), earlier))
            notes.push({ amount, text });
        }
      }
      notes.sort((a, b) => a.amount.value - b.amount.value);
      return { values: notes.map(({ amount }) => amount.value), notes };
    };
    sheets.push({
      all: new Group([...table.cites.keys()], budget),
      calls: callsOf(table),
      dimensions: yield* dimensionsOf(table),
      columns,
      priced: [...table.labels.keys()].some((path) => path.endsWith('currency')),
      notes: (group) => cached(known, group, () => readNotes(group)),
    });
  }
  return { sheets, passed };
}
