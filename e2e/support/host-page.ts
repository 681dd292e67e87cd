// A site's page on one origin, and the built gateway under a path on another.
import { readFile } from 'node:fs/promises';
import { type Agent, type Config, signToken } from 'agent-run/gateway';
import { Hono } from 'hono';
import type { Locator, Page } from 'playwright-core';
import { secret } from '../../packages/gateway/src/testing/gateway.ts';
import { serveApp } from '../../packages/gateway/src/testing/listen.ts';
import { call, plan, type Reply, scriptedModel } from '../../packages/gateway/src/testing/model.ts';
import { fromRoot } from '../../scripts/lib/paths.ts';
import { collectErrors } from './browser.ts';
import { serveAgents } from './editors.ts';

export const script = '<script src="GATEWAY/agent-run.js" defer></script>';
export const phone = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true };

/** A read, a write that waits for approval, and an answer. */
export const refund: Reply[] = [
  [plan('find_order', 'refund'), call('find_order', { order: 'A-17' })],
  call('refund', { order: 'A-17', amount: 42 }),
  'Order **A-17** was refunded.[^2]',
];

const tools: Agent['tools'] = {
  find_order: {
    description: 'Find an order.',
    risk: 'read',
    input: { type: 'object' },
    run: () => ({ paid: 42 }),
  },
  refund: {
    description: 'Refund an order.',
    input: { type: 'object' },
    run: () => ({ refunded: 42 }),
    undo: { kind: 'restore', run: () => ({}) },
  },
};

export interface HostOptions {
  replies?: Reply[];
  /** `GATEWAY` stands for the gateway's URL, here and in the markup. */
  policy?: string;
  /** The attributes of `<html>`. */
  html?: string;
  /** The name by which the browser knows the site. */
  hostname?: string;
  config?: Partial<Config>;
  /** Whom `/token` signs in. Ann, by default. */
  userOf?: (cookie?: string) => string;
}

/** `support` is a public agent, and `staff` one for signed-in users. Both have the same model. */
export async function openHostPage(page: Page, markup: string, options: HostOptions = {}) {
  const { replies = ['Hello **there**.'], policy = '', html = 'lang="en"', hostname = '127.0.0.1' } = options;
  const fill = (text: string): string => text.replaceAll('GATEWAY', gateway);
  const head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>Shop</title>';
  const site = new Hono()
    .get('/', (c) =>
      c.html(fill(`<!doctype html><html ${html}>${head}<main><h1>Shop</h1>${markup}</main>`), 200, {
        'Content-Security-Policy': fill(policy),
      }),
    )
    .get('/favicon.ico', (c) => c.body(null, 204))
    .get('/token', async (c) =>
      c.json({ token: await signToken({ user: options.userOf?.(c.req.header('cookie')) ?? 'ann', secret }) }),
    )
    .get('/cache/:name', async (c) => {
      const loader = await readFile(fromRoot('packages/widget/dist/agent-run.js'), 'utf8');
      return c.body(`var other = 1;\n${loader}`, 200, { 'Content-Type': 'text/javascript' });
    });
  const origin = (await serveApp(site)).replace('127.0.0.1', hostname);
  const model = scriptedModel(...replies);
  const agents = {
    support: { title: 'Support', access: 'public', model },
    staff: { title: 'Staff desk', model, tools },
  } as const;
  const { url: gateway } = await serveAgents({
    secret,
    origins: [origin],
    agents,
    log() {},
    ...options.config,
  });

  const errors = collectErrors(page);
  const warnings: string[] = [];
  page.on('console', (message) => message.type() === 'warning' && warnings.push(message.text()));
  const calls: string[] = [];
  page.on('request', (request) => /\/v1\/|\/token$/.test(request.url()) && calls.push(request.url()));
  await page.goto(origin);
  const part = (name: string): Locator => page.locator(`agent-run [part~=${name}]`);
  return { page, origin, gateway, model, errors, warnings, calls, part, widget: page.locator('agent-run') };
}

/** The part of the element that has the focus, or else its id or tag. */
export function focusedPart(page: Page): Promise<string | undefined> {
  return page.evaluate(() => {
    let element = document.activeElement;
    while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
    return element?.part[0] ?? (element?.id || element?.localName);
  });
}

/** Whether a finger would reach the control's middle within the top `height` pixels of the screen. */
export function isInReach(control: Locator, height = Infinity): Promise<boolean> {
  return control.evaluate((element, limit) => {
    const { x, y, width, height: tall } = element.getBoundingClientRect();
    const middle = [x + width / 2, y + tall / 2] as const;
    const hit = (element.getRootNode() as ShadowRoot).elementFromPoint(...middle);
    return middle[1] < limit && element.contains(hit);
  }, height);
}
