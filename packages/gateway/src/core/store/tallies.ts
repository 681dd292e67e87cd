import { sql } from 'kysely';
import { day, hour } from '../util/durations.ts';
import { rowsPerStatement, type Db } from './database.ts';
import type { Tables } from './tables.ts';

export const counts = {
  runs_started: 'Runs started.',
  runs_ended: 'Runs that have ended, in any way.',
  runs_completed: 'Runs that have reached an answer.',
  runs_intervened: 'Runs in which a person stepped in.',
  approvals_approved: 'Approvals that were given.',
  approvals_rejected: 'Approvals that were turned down.',
  approvals_expired: 'Approvals that nobody decided in time.',
  steps_succeeded: 'Tool runs that succeeded.',
  steps_failed: 'Tool runs that failed.',
  writes_proposed: 'Changes that the model asked to make.',
  writes_blocked: 'Changes that a rule or a person kept from being made.',
  writes_succeeded: 'Changes that were made.',
  writes_undone: 'Changes that were taken back.',
  tool_retries: "The gateway's own further attempts at a tool.",
  model_retries: "The gateway's own further attempts at a model.",
  user_retries: 'Retries that users asked for.',
  tokens: 'Model tokens used.',
  feedback_up: 'Runs that are rated up.',
  feedback_down: 'Runs that are rated down.',
};

export const durations = {
  first_progress: "From a run's start to its first step, question or text.",
  completion: "From a run's start to its first finished answer.",
  tool_duration: "From a tool's start to its end.",
};

export const tokenKinds = ['input', 'cachedInput', 'output', 'reasoning'] as const;

export type CountName = keyof typeof counts;
export type DurationName = keyof typeof durations;

/** Upper bounds in milliseconds. A last, open bucket follows them. */
export const bounds = [
  10, 25, 50, 100, 200, 350, 500, 750, 1000, 1500, 2000, 3000, 5000, 7500, 10_000, 15_000, 20_000, 30_000,
  45_000, 60_000, 120_000, 300_000, 900_000, 3_600_000, 86_400_000,
];

/** A duration is tallied as `NAME.sum` and `NAME.BUCKET`, and a model's tokens and cost as `usage KIND MODEL`. */
export interface Tally {
  site: string;
  agent: string;
  /** Empty for what is not about a tool. */
  tool: string;
  /** The start of the run that it belongs to. */
  at: number;
  name: CountName | `${DurationName}.${number | 'sum'}` | `usage ${string} ${string}`;
  amount: number;
}

export function timed(name: DurationName, ms: number): Pick<Tally, 'name' | 'amount'>[] {
  const bucket = bounds.filter((bound) => ms > bound).length;
  return [
    { name: `${name}.sum`, amount: Math.max(0, ms) },
    { name: `${name}.${bucket}`, amount: 1 },
  ];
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
