import type { z } from 'zod';
import type { Channel, DraftKind, Product, Team } from '../../demo/src/shop/catalog.ts';
import type { caseFile } from '../../packages/gateway/src/testing/cases/schema.ts';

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

/** A case as a file of them would have it, and what the shop must be like after it. */
export type Task = Omit<z.input<typeof caseFile>['cases'][number], 'name'> & { outcome: Outcome };
