import type { Channel, DraftKind, Product, Team } from '../../demo/src/shop/catalog.ts';

/**
 * A query on the shop after the task. Beside its tables there are views of `sales`, `marketing` and `inventory` for a
 * period: `sales_last_month`, `marketing_month_before`, `inventory_today` and so on.
 */
export type Sql = string;

/** What a text must state: every value that these queries give, be it a number or a row's name. */
export type Facts = Sql[];

/** The whole state of the shop at the end. What is not named must be as it was. */
export interface Outcome {
  prices?: Partial<Record<Product, number>>;
  refunds?: Record<number, number>;
  notifications?: { team: Team; states?: Facts }[];
  /** A report must cover last month. */
  documents?: { kind: 'report' | DraftKind; product?: Product; channel?: Channel; states?: Facts }[];
  answer?: Facts;
}

/** The person accepts every plan and approves every call, but for what the task says here, each once. */
export interface Task {
  /** `analyst` has its plans reviewed. Default: `assistant`. */
  agent?: 'assistant' | 'analyst';
  /** Each when the run before it has ended. `undo` takes back that run, and `retry` its failed step. */
  turns: (string | { press: 'undo' | 'retry' })[];
  /** The answer to the model's question, whether it asks with `ask` or in its text. */
  reply?: string;
  review?: { remove: string } | { add: string; as: string } | { reword: string; as: string };
  approval?: { tool: string } & ({ edit: object } | { reject: string } | { say: string });
  /** A message that is sent while this tool runs. */
  during?: { tool: string; say: string };
  /** A tool that is down until the first run has ended. */
  down?: string;
  outcome: Outcome;
}
