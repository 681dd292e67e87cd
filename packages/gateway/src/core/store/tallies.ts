import { sql } from 'kysely';
import { day, hour } from '../util/durations.ts';
import { rowsPerStatement, type Db } from './database.ts';
import type { Tables } from './tables.ts';

export const tokenKinds = ['input', 'cachedInput', 'output', 'reasoning'] as const;

/** An amount to add to a running total. A model's tokens and cost are named `usage KIND MODEL`. */
export interface Tally {
  site: string;
  agent: string;
  /** Empty for what is not about a tool. */
  tool: string;
  /** The start of the run that it belongs to. */
  at: number;
  name: string;
  amount: number;
}

/** Each amount is kept by hour, by day and for all time, so that no report has to read runs. */
export const grains = { hour, day, all: Infinity };

export async function addTallies(db: Db, tallies: Tally[]): Promise<void> {
  const rows = new Map<string, Tables['tallies']>();
  for (const { site, agent, tool, at, name, amount } of tallies) {
    for (const [grain, span] of Object.entries(grains)) {
      const period = at - (at % span);
      const key = [site, grain, period, agent, tool, name].join(' ');
      rows.set(key, {
        site,
        grain,
        period,
        agent,
        tool,
        name,
        amount: amount + (rows.get(key)?.amount ?? 0),
      });
    }
  }
  // In one order, or two instances would deadlock.
  const all = [...rows].toSorted(([a], [b]) => (a < b ? -1 : 1)).map(([, row]) => row);
  while (all.length > 0) {
    await db
      .insertInto('tallies')
      .values(all.splice(0, rowsPerStatement))
      .onConflict((on) =>
        on
          .columns(['site', 'grain', 'period', 'agent', 'tool', 'name'])
          .doUpdateSet({ amount: sql`tallies.amount + excluded.amount` }),
      )
      .execute();
  }
}
