import { html } from 'hono/html';
import type { AgentId } from '../agents.ts';
import type { Day } from '../shop/calendar.ts';
import { percent, signed } from '../shop/numbers.ts';
import type { Shop } from '../shop/shop.ts';

export type Html = ReturnType<typeof html>;

export interface Page {
  path: string;
  title: string;
  /** The path of a 24 by 24 line icon. */
  icon: string;
  /** The page's own agent, in place of the choice of two. */
  agent?: AgentId;
  /** Questions to put to the agent. */
  suggestions: string[];
  render(shop: Shop, today: Day): Html;
}

export function trend(change: number | undefined): Html {
  if (change === undefined) return html`<span class="muted">–</span>`;
  return html`<span class="${change < 0 ? 'down' : 'up'}">${signed(change, percent)}</span>`;
}

export function timestamp(at: number): Html {
  const date = new Date(at);
  const text = date.toLocaleString('en-US', { dateStyle: 'medium', timeStyle: 'short' });
  return html`<time class="muted" datetime="${date.toISOString()}">${text}</time>`;
}

export const empty = (title: string, hint: string): Html =>
  html`<div class="card empty">
    <h2>${title}</h2>
    <p class="muted">${hint}</p>
  </div>`;
