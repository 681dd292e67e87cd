import { z } from 'zod';
import type { Extension } from '../../core/extension.ts';
import { fields } from '../../core/config/fields.ts';
import { noContent } from '../../core/settings/content.ts';
import { isEditable } from '../../shared/editable.ts';

const embedConfig = fields({
  /** The URL of a stylesheet for that page. */
  stylesheet: z
    .string()
    .regex(/^(https?:\/\/|\/(?!\/))[^\s;,'"]+$/, 'must be an http(s) URL, or a path on the gateway')
    .optional(),
});
export type EmbedConfig = z.input<typeof embedConfig>;

declare module '../../core/config/types.ts' {
  interface Config {
    /** Settings of the `/embed` page, for iframes. */
    embed?: EmbedConfig;
  }
  interface Agent {
    /**
     * Editors may change its instructions, greeting, starters and sources in the console. Default: if it is
     * public, with `knowledge` and no other tools.
     */
    editable?: boolean;
  }
}

const builder = () => import('./builder.ts');
const content = () => import('./content/routes.ts');
const embed = () => import('./embed.ts');

/** For people who write no code: a page that builds a snippet, the widget as a page, and an agent's own words. */
export const editors: Extension = {
  config: { gateway: { embed: embedConfig }, agent: { editable: z.boolean() } },
  async content(gateway, id, ...asked) {
    const agent = gateway.settings.agents.get(id)?.definition;
    return agent && isEditable(agent)
      ? (await import('./content/read.ts')).readContent(gateway, id, ...asked)
      : noContent;
  },
  erase: {
    // What they wrote is the site's, and stays.
    user: (db, site, author) =>
      db
        .updateTable('contents')
        .set({ author: null, author_name: null })
        .where((row) => row.and({ site, author }))
        .execute(),
  },
  routes: {
    'POST /v1/admin/session': async () => (await import('./session.ts')).start,
    'GET /v1/admin/content': async () => (await content()).agents,
    'GET /v1/admin/agents/{agent}/content': async () => (await content()).read,
    'PATCH /v1/admin/agents/{agent}/content': async () => (await content()).change,
    'POST /v1/admin/agents/{agent}/content/publish': async () => (await content()).publish,
    'POST /v1/admin/agents/{agent}/content/discard': async () => (await content()).discard,
    'POST /v1/admin/agents/{agent}/content/restore': async () => (await content()).restore,
    'GET /v1/admin/agents/{agent}/content/versions': async () => (await content()).history,
    'GET /builder': async () => (await builder()).show,
    'GET /builder/': async () => (await builder()).redirect,
    'GET /builder/preview': async () => (await builder()).preview,
    'GET /builder/site': async () => (await builder()).site,
    'GET /builder/agent-run-wordpress.zip': async () => (await builder()).plugin,
    'GET /embed/{agent}': async () => (await embed()).show,
  },
};
