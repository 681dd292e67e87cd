import { signToken, z } from 'agent-run/gateway';
import { Hono, type Context } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { getCookie, setCookie } from 'hono/cookie';
import { csrf } from 'hono/csrf';
import type { AgentId } from '../agents.ts';
import { changePrice, priceOf } from '../shop/records.ts';
import type { Shop } from '../shop/shop.ts';
// oxlint-disable-next-line import/default -- the bundler gives the file's text
import explore from '../showcase/components-page.js?raw';
import { changeConditions, conditionsChange, conditionsOf } from '../tools/conditions.ts';
import { refundApprover } from '../tools/refund.ts';
import { priceInput } from '../tools/writes.ts';
import { serveAssets } from './assets.ts';
import icon from './assets/icon.svg?raw';
import styles from './assets/shop.css?raw';
import script from './assets/shop.js?raw';
import { layout } from './layout.ts';
import { pages } from './pages/index.ts';
import { cookieOptions, editorTokenPath, signIn, staffTokenPath } from './sign-in.ts';

export const policy = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "connect-src 'self'",
  "img-src 'self'",
  "form-action 'none'",
  "base-uri 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  'trusted-types lit-html',
].join('; ');

const assets = {
  '/demo/shop.css': styles,
  '/demo/shop.js': script,
  '/demo/explore.js': explore,
  '/demo/icon.svg': icon,
};

/** `?agent=` picks the agent, and the choice follows the browser from page to page. */
function chosenAgent(c: Context): AgentId {
  const asked = c.req.query('agent');
  const agent = (asked ?? getCookie(c, 'demo_agent')) === 'assistant' ? 'assistant' : 'analyst';
  if (asked) setCookie(c, 'demo_agent', agent, cookieOptions);
  return agent;
}

function withBody<Body>(schema: z.ZodType<Body>, handle: (body: Body) => object) {
  return async (c: Context): Promise<Response> => {
    const body = schema.safeParse(await c.req.json().catch(() => undefined));
    if (body.success) return c.json(handle(body.data));
    const message = body.error.issues.map(
      ({ path, message }) => `${path[0]?.toString() ?? 'JSON body'}: ${message}`,
    );
    return c.json({ error: { code: 'malformed', message: message.join(' ') } }, 400);
  };
}

export function createSite({ shop, secret, model }: { shop: Shop; secret: string; model?: string }): Hono {
  const site = new Hono();

  for (const page of pages) {
    site.get(page.path, (c) => {
      signIn(c);
      c.header('Content-Security-Policy', policy);
      c.header('Cache-Control', 'no-store');
      const content = page.render(shop, shop.recorded().to);
      // The pages are in English, and the agent speaks both.
      const lang = /^ko\b/.test(c.req.header('Accept-Language') ?? '') ? 'ko' : 'en';
      return c.html(
        layout({ page, content, lang, agent: chosenAgent(c), conditions: conditionsOf(shop), model }),
      );
    });
  }
  serveAssets(site, assets);

  async function sendToken(c: Context, user: string, roles?: string[]): Promise<Response> {
    c.header('Cache-Control', 'no-store');
    return c.json({ token: await signToken({ user, roles, secret, expiresInSeconds: 15 * 60 }) });
  }
  site.get('/agent-token', (c) => sendToken(c, signIn(c)));
  // A real host checks here that the person is staff. It is another identity: nobody decides their own refund.
  site.get(staffTokenPath, (c) => sendToken(c, 'demo-staff', ['operator', 'debugger', refundApprover]));
  site.get(editorTokenPath, (c) => sendToken(c, 'demo-editor', ['editor', 'debugger']));

  site.use('/demo/*', csrf(), bodyLimit({ maxSize: 1024 }));
  site.get('/demo/conditions', (c) => c.json(conditionsOf(shop)));
  site.post(
    '/demo/conditions',
    withBody(conditionsChange, (change) => changeConditions(shop, change)),
  );
  site.post(
    '/demo/prices',
    withBody(priceInput, ({ product, price }) => {
      changePrice(shop, product, priceOf(shop, product), price);
      return { product, price };
    }),
  );
  return site;
}
