import { readFile } from 'node:fs/promises';
import type { Context } from 'hono';
import { html } from 'hono/html';
import { listsOrigin, toOrigins, publicAgents } from '../../core/settings/settings.ts';
import { sendPage, dropSlash, type Page } from '../../shared/page.ts';
import type { Route } from '../../core/extension.ts';

const baseCss = 'html{color-scheme:light dark}body{margin:0;font-family:system-ui,sans-serif}';

const builder: Page = {
  title: 'Add an agent to your site · agent-run',
  css: baseCss,
  head: html`<script type="module" src="agent-run/pages/builder.js"></script>`,
  body: html`<agent-builder></agent-builder><noscript>The builder needs JavaScript.</noscript>`,
  allow: { 'frame-src': ["'self'"] },
};

/** A stand-in for the editor's page, in a frame of its own, so that a popup or a sidebar has corners to keep to. */
const stage = (imageOrigins: string[]): Page => ({
  title: 'Preview',
  css:
    `${baseCss}html{background:light-dark(#fff,#111216)}` +
    'body{box-sizing:border-box;display:flex;flex-direction:column;gap:12px;height:100vh;max-width:680px;margin:auto;padding:clamp(12px,4vw,28px)}' +
    'i{flex:none;height:10px;border-radius:6px;background:light-dark(#eceef3,#22242b)}' +
    'i:first-child{width:42%;height:22px}i:nth-child(3n){width:68%;margin-bottom:10px}i:nth-child(4){height:180px;margin-bottom:10px}' +
    'body:has([layout=inline]) i:nth-child(n+3){display:none}[layout=inline]{flex:1;min-height:0;margin-top:8px}',
  head: html`<script src="../agent-run.js" defer></script>`,
  body: html`${Array.from({ length: 9 }, () => html`<i></i>`)}`,
  allow: { 'frame-ancestors': ["'self'"], 'img-src': imageOrigins },
});

async function sendPlugin(c: Context): Promise<Response> {
  c.header('Cache-Control', 'no-cache');
  try {
    const zip = await readFile(new URL(import.meta.resolve('#wordpress')));
    return c.body(zip, 200, { 'Content-Type': 'application/zip' });
  } catch {
    // Only the built package knows `#wordpress`, so this is also the answer when the source is run.
    const message = 'The WordPress plugin is not built. Run "npm run build" in the agent-run checkout.';
    return c.json({ error: { code: 'plugin_not_built', message } }, 503);
  }
}

/** It shows public agents only, so it needs no sign-in. */
export const show: Route = {
  who: 'anyone',
  summary: 'Builds a snippet for a public agent.',
  reply: 'text/html',
  handle: (c) => sendPage(c, builder),
};

export const redirect: Route = {
  who: 'anyone',
  summary: 'Leads to /builder.',
  reply: 'text/html',
  handle: (c) => dropSlash(c, 'builder'),
};

export const preview: Route = {
  who: 'anyone',
  summary: "The builder's live widget.",
  reply: 'text/html',
  handle(c, { settings }) {
    const agents = publicAgents(settings, settings.defaultSite.name);
    return sendPage(c, stage(agents.flatMap(({ definition }) => toOrigins(definition.imageOrigins))));
  },
};

/** What a page on that origin would learn from `/v1/agents`. A browser cannot ask on another origin's behalf. */
export const site: Route = {
  who: 'anyone',
  summary: "Whether a site's address is listed, for the builder.",
  handle(c, { settings }) {
    const origin = c.req.query('origin') ?? '';
    const listing = [...settings.sites.values()].filter(({ origins }) => listsOrigin(origins, origin));
    const agents =
      listing.map(({ name }) => publicAgents(settings, name)).find(({ length }) => length > 0) ?? [];
    c.header('Cache-Control', 'no-store');
    return c.json({ listed: listing.length > 0, agents: agents.map(({ id }) => id) });
  },
};

export const plugin: Route = {
  who: 'anyone',
  summary: 'The WordPress plugin.',
  reply: 'application/zip',
  handle: sendPlugin,
};
