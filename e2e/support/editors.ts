// What the tests of the builder, the token recipes and WordPress share.
import type { Agent, Config, User } from 'agent-run/gateway';
import { Hono } from 'hono';
import type { FrameLocator, Locator } from 'playwright-core';
import { onTestFinished } from 'vitest';
import { serveApp } from '../../packages/gateway/src/testing/listen.ts';
import { scriptedModel } from '../../packages/gateway/src/testing/model.ts';
import { fromRoot } from '../../scripts/lib/paths.ts';

export const answer = 'We ship to most countries, and returns are free.';

/** The built gateway under a path, with two public agents and one for signed-in users. `users` is who asked. */
export async function serveAgents(config: Partial<Config> = {}): Promise<{ url: string; users: User[] }> {
  const built: typeof import('agent-run/gateway') = await import(fromRoot('dist/gateway/index.js'));
  const users: User[] = [];
  const agent = (title: string, access: Agent['access']): Agent => ({
    title,
    access,
    model: scriptedModel(answer),
    allow: (user) => users.push(user) > 0,
  });
  const gateway = built.createGateway({
    db: ':memory:',
    secret: 'the secret of the default site',
    agents: {
      support: agent('Customer support', 'public'),
      guide: agent('Buying guide', 'public'),
      members: agent('Members’ desk', 'signed-in'),
    },
    ...config,
  });
  onTestFinished(() => gateway.close());
  return { url: `${await serveApp(new Hono().route('/ai', gateway))}/ai`, users };
}

export const part = (within: Locator | FrameLocator, name: string): Locator =>
  within.locator(`[part~=${name}]`).first();

/** Asks a question in one widget, and waits for the whole answer. */
export async function getAnswer(widget: Locator): Promise<void> {
  await part(widget, 'input').fill('Where do you ship?');
  await part(widget, 'send').click();
  await widget.locator('[part~=answer]', { hasText: answer }).first().waitFor();
}

/** The colour that the widget really paints its send button, once there is something to send. */
export async function accentOf(widget: Locator): Promise<string> {
  await part(widget, 'input').fill('x');
  return part(widget, 'send').evaluate((button) => getComputedStyle(button).backgroundColor);
}
