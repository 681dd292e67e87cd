import { setTimeout as sleep } from 'node:timers/promises';
import { ToolError, z, type ToolContext } from 'agent-run/gateway';
import type { Shop } from '../shop/shop.ts';

export const readTools = ['query_sales_db', 'query_marketing_db', 'query_inventory_db'] as const;
export type ReadTool = (typeof readTools)[number];

export const sourceNames: Record<ReadTool, string> = {
  query_sales_db: 'sales',
  query_marketing_db: 'marketing',
  query_inventory_db: 'inventory',
};

const conditionsSchema = z.strictObject({
  /** The chance that a read fails. */
  failureRate: z.number().min(0).max(1),
  /** This tool's next call fails, whatever the rate. */
  failNext: z.enum(readTools).nullable(),
  /** Reads take about this long, as those of a remote database would. */
  latencyMs: z.number().min(0).max(5000),
  slow: z.boolean(),
});
export const conditionsChange = conditionsSchema.partial();

/** The trouble that the demo makes on purpose. It is stored, so that it holds across a restart. */
export type Conditions = z.infer<typeof conditionsSchema>;

export function conditionsOf(shop: Shop): Conditions {
  const stored = shop.one<{ value: string }>("SELECT value FROM settings WHERE name = 'conditions'");
  return stored
    ? JSON.parse(stored.value)
    : { failureRate: 0.15, failNext: null, latencyMs: 700, slow: false };
}

export function changeConditions(shop: Shop, change: Partial<Conditions>): Conditions {
  const conditions = { ...conditionsOf(shop), ...change };
  shop.run("REPLACE INTO settings VALUES ('conditions', ?)", JSON.stringify(conditions));
  return conditions;
}

const slowSeconds = 8;

/** With slow tools on, spends some seconds in a way that shows progress and that Stop ends. */
export async function takeTime(
  shop: Shop,
  context: ToolContext,
  label: string,
  target: string,
): Promise<void> {
  for (let done = 0; done < slowSeconds && conditionsOf(shop).slow; done++) {
    context.progress({ label, target, done, total: slowSeconds });
    await sleep(1000, undefined, { signal: context.signal });
  }
}

/** Waits, and sometimes fails, as a remote database would. */
export async function reachDatabase(shop: Shop, tool: ReadTool, context: ToolContext): Promise<void> {
  await takeTime(shop, context, 'Reading', `${sourceNames[tool]} database`);
  await sleep(conditionsOf(shop).latencyMs * (0.5 + Math.random()), undefined, { signal: context.signal });
  const { failNext, failureRate } = conditionsOf(shop);
  if (failNext === tool) changeConditions(shop, { failNext: null });
  else if (Math.random() >= failureRate) return;
  throw new ToolError(`The ${sourceNames[tool]} database did not answer.`);
}
