import { defineTool, z, type Tool } from 'agent-run/gateway';
import type { Day } from '../shop/calendar.ts';
import { queryInventory, queryMarketing, querySales, type Query } from '../shop/queries.ts';
import type { Shop } from '../shop/shop.ts';
import { reachDatabase, type ReadTool } from './conditions.ts';
import {
  channelFilter,
  hasPeriods,
  noRecords,
  productFilter,
  queryOf,
  scopeFields,
  scopeLabel,
  type Scope,
} from './scope.ts';

/** A read's rows, with the days that they really cover. */
export type Found<Rows> = Rows & { from: Day; to: Day; compare_from?: Day; compare_to?: Day };
export interface NothingFound {
  note: string;
}

interface Read {
  subject: string;
  description: string;
  input: z.ZodType<Scope>;
  query: (shop: Shop, query: Query) => object;
}

const reads: Record<ReadTool, Read> = {
  query_sales_db: {
    subject: 'Sales',
    description:
      'Revenue in US dollars and units sold in a period: the total, by product, by sales channel and, over ' +
      'several months, by month. With a period to compare with, rows also carry its figures and the change.',
    input: z.object({ ...scopeFields, product: productFilter, channel: channelFilter }),
    query: querySales,
  },
  query_marketing_db: {
    subject: 'Campaigns',
    description:
      'Each advertising campaign in a period: its sales channel, spend and attributed revenue in US dollars, ' +
      'clicks, and the days on which it was paused.',
    input: z.object({ ...scopeFields, channel: channelFilter }),
    query: queryMarketing,
  },
  query_inventory_db: {
    subject: 'Stock',
    description:
      "Each product's current price in US dollars, its units in stock on the period's last day, its reorder " +
      'level, and the days on which it was out of stock. Leave the dates out for today.',
    input: z.object({ ...scopeFields, product: productFilter }).partial(),
    query: queryInventory,
  },
};

export function createReads(shop: Shop): Record<ReadTool, Tool> {
  const create = (name: ReadTool): Tool => {
    const { subject, description, input, query } = reads[name];
    return defineTool({
      description,
      input: input.check(hasPeriods),
      risk: 'read',
      // The gateway would otherwise retry out of sight, and nobody would see a partial result.
      retries: 0,
      label: (scope) => scopeLabel(subject, scope),
      async run(scope, context): Promise<Found<object> | NothingFound> {
        await reachDatabase(shop, name, context);
        const asked = queryOf(shop, scope);
        if (!asked) return { note: noRecords(shop) };
        const { period, previous } = asked;
        return { ...period, compare_from: previous?.from, compare_to: previous?.to, ...query(shop, asked) };
      },
    });
  };
  return {
    query_sales_db: create('query_sales_db'),
    query_marketing_db: create('query_marketing_db'),
    query_inventory_db: create('query_inventory_db'),
  };
}
