import { defineAgent, type Agent } from 'agent-run/gateway';
import type { Shop } from './shop/shop.ts';
import { createPricer } from './showcase/batch.ts';
import { createExplorer } from './showcase/components.ts';
import { createBuyer } from './showcase/mcp.ts';
import { createGuide } from './showcase/storefront.ts';
import { createReads } from './tools/reads.ts';
import { createRefund } from './tools/refund.ts';
import { createWrites } from './tools/writes.ts';

export type AgentId = 'analyst' | 'assistant' | 'explorer' | 'buyer' | 'pricer' | 'dispatcher' | 'guide';

const instructions = `You work in the back office of Copperline, a shop that sells coffee gear.
Answer briefly.
To explain a change in sales, read sales, campaigns and stock together, each with the period before as its
comparison. Compare a month that is not over with the same days of the month before.
If the data contradicts the question, say so. If a step failed or was refused, say what is missing.
Save a report, send a notification, change a price or refund an order only when the user asks for it.
Ask when the product or the price is unclear.`;

export function createAgents(
  shop: Shop,
  model: Agent['model'],
): Record<Exclude<AgentId, 'dispatcher'>, Agent> {
  const tools = { ...createReads(shop), ...createWrites(shop), refund_order: createRefund(shop) };
  const agent = (settings: Omit<Agent, 'model'>): Agent =>
    defineAgent({
      // A getter, so that a demo left running overnight still knows the date.
      get instructions() {
        return `${instructions}\nToday is ${shop.recorded().to}.`;
      },
      model,
      tools,
      ...settings,
    });
  // Without a real model, each of the showcase's agents brings rules of its own.
  const realModel = typeof model === 'string' ? model : undefined;
  return {
    analyst: agent({ title: 'Sales analyst', review: true, signOff: true }),
    assistant: agent({ title: 'Shop assistant' }),
    guide: createGuide(shop, realModel),
    explorer: createExplorer(shop, realModel),
    pricer: createPricer(shop, realModel),
    buyer: createBuyer(realModel),
  };
}
