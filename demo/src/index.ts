import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { createGateway } from 'agent-run/gateway';
import type { Hono } from 'hono';
import { createAgents } from './agents.ts';
import { createGallery } from './gallery/gallery.ts';
import { createHelper } from './help/agent.ts';
import { createHelpSite } from './help/site.ts';
import { createRuleModel } from './model/model.ts';
import { openShop } from './shop/shop.ts';
import { startShipping } from './showcase/shipping.ts';
import { createSite, policy } from './site/site.ts';

export interface DemoOptions {
  /** The gateway's SQLite file, or `:memory:`. The shop's data and the signing secret are kept beside it. */
  db: string;
  /** `provider:model`. Without it the rule-based model answers, whatever keys the environment holds. */
  model?: string;
  /** Sites that may embed the demo's agents, beside those on this machine. */
  origins?: string[];
  /** Where it listens. The help site's assistant reads the pages there, and is left out without it. */
  url?: string;
}

export interface Demo {
  fetch: Hono['fetch'];
  close(): Promise<void>;
}

/** So that the builder's snippet answers on a page that is being tried out on this machine. */
const localOrigins = ['http://localhost:*', 'http://127.0.0.1:*'];

function signingSecret(file?: string): string {
  const fresh = randomBytes(32).toString('base64url');
  if (!file) return fresh;
  if (!existsSync(file)) writeFileSync(file, fresh, { mode: 0o600 });
  return readFileSync(file, 'utf8').trim();
}

export async function createDemo({ db, model, origins = [], url }: DemoOptions): Promise<Demo> {
  // The shop is a SQLite file even when the gateway's store is not.
  const file = /^postgres(ql)?:/.test(db) ? '.agent-run/demo.db' : db;
  const stem = file === ':memory:' ? undefined : file.replace(/\.db$/, '');
  if (stem) mkdirSync(dirname(stem), { recursive: true });
  const secret = process.env.AGENT_RUN_SECRET || signingSecret(stem && `${stem}.secret`);
  const shop = openShop(stem ? `${stem}.shop.db` : db);
  const shipping = await startShipping(secret, model || undefined);
  const closeOwn = (): void => {
    shipping.close();
    shop.close();
  };
  try {
    // The default limits guard a bill, and the rule-based model runs up none.
    const limits = model ? {} : { runsPerMinute: 600, tokensPerDay: 1_000_000_000 };
    const agents = {
      ...createAgents(shop, model || createRuleModel()),
      dispatcher: shipping.agent,
      ...(url && { help: createHelper(url, model || undefined) }),
    };
    // Its own by name too, since editors can add no source on an origin with a wildcard.
    const own = url ? [new URL(url).origin] : [];
    const gateway = createGateway({
      db,
      secret,
      agents,
      limits,
      origins: [...own, ...localOrigins, ...origins],
    });
    await gateway.ready;
    const app = createSite({ shop, secret, model })
      .route('/gallery', createGallery(policy))
      .route('/help', createHelpSite(policy))
      .all('*', (c) => gateway.fetch(c.req.raw, c.env));
    return {
      fetch: app.fetch,
      async close() {
        await gateway.close();
        closeOwn();
      },
    };
  } catch (error) {
    closeOwn();
    throw error;
  }
}
