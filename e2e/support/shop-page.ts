// A small shop with a widget on its page and an inbox for its staff, on a gateway with a scripted model.
import { Hono } from 'hono';
import type { Page } from 'playwright-core';
import { ToolError, z, type Agent, type Tool } from '../../packages/gateway/src/index.ts';
import { setUp, spyTool, type SpyTool } from '../../packages/gateway/src/testing/gateway.ts';
import { serveApp } from '../../packages/gateway/src/testing/listen.ts';
import { call, scriptedModel, type Piece, type Reply } from '../../packages/gateway/src/testing/model.ts';
import { ask } from './browser.ts';

export const price = (product: string, to: number): Piece => call('set_price', { product, price: to });

/** `before` is awaited as each write starts. */
export function priceTool(before?: () => Promise<void>): { prices: Record<string, number>; tool: SpyTool } {
  const prices: Record<string, number> = { kettle: 76, espresso: 429, grinder: 120 };
  const tool = spyTool({
    input: z.object({ product: z.string(), price: z.number() }),
    label: 'Set the {product} to ${price}',
    preview({ product, price: to }) {
      if (to > 1000) throw new ToolError('No price may be above $1,000.');
      return { now: `$${prices[product] ?? 10}`, next: `$${to}` };
    },
    async run({ product, price: to }) {
      await before?.();
      prices[product] = to;
    },
    undo: { kind: 'restore', run() {} },
  });
  return { prices, tool };
}

export function refundTool(more: Partial<Tool> = {}): SpyTool {
  let refunded = 0;
  return spyTool({
    input: z.object({ amount: z.number() }),
    label: 'Refund ${amount}',
    approver: 'finance',
    preview: ({ amount }) => ({ refunded_so_far: `$${refunded}`, this_refund: `$${amount}` }),
    run: ({ amount }) => void (refunded += amount),
    ...more,
  });
}

/** `page` is the user's, and `consoleAt` gives a view of the console, signed in as staff. */
export async function serveShop(agent: Omit<Agent, 'model'>, ...replies: Reply[]) {
  const setup = await setUp({ ...agent, model: scriptedModel(...replies) } as Agent, {
    limits: { runsPerMinute: 100 },
  });
  const { gateway, user, as } = setup;
  const markup = `<!doctype html><html lang="en"><title>Shop</title><script src="/agent-run.js"></script>
    <agent-run agent="main" token="${user.token}" thread="${user.thread}" style="height: 680px"></agent-run>`;
  const url = await serveApp(new Hono().get('/shop', (c) => c.html(markup)).route('/', gateway));
  const { token } = await as({ user: 'fin', roles: ['finance', 'operator'] });
  return {
    ...setup,
    page: `${url}/shop`,
    consoleAt: (view: string) => `${url}/console#view=${view}&token=${token}`,
  };
}

/** Opens the shop's page as its user, who says "Go". */
export async function openShop(page: Page, agent: Omit<Agent, 'model'>, ...replies: Reply[]) {
  const { page: url, consoleAt, ...setup } = await serveShop(agent, ...replies);
  await page.goto(url);
  await ask(page, 'Go');
  return {
    ...setup,
    async openConsole(view = 'inbox'): Promise<Page> {
      const staff = await page.context().newPage();
      await staff.goto(consoleAt(view));
      return staff;
    },
  };
}
