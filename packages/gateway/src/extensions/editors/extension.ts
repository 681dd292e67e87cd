import { z } from 'zod';
import type { Extension } from '../../core/extension.ts';
import { fields } from '../../core/config/fields.ts';
import { noContent } from '../../core/settings/content.ts';
import { isEditable } from '../../shared/editable.ts';

const embedConfig = fields({
  /** The URL of CSS for the `/embed` page. */
  stylesheet: z
    .string()
    .regex(/^(https?:\/\/|\/(?!\/))[^\s;,'"]+$/, 'must be an http(s) URL, or a path on the gateway')
    .optional(),
});
export type EmbedConfig = z.input<typeof embedConfig>;

declare module '../../core/config/types.ts' {
  interface Config {
    embed?: EmbedConfig;
  }
  interface Agent {
    /** Editors may change it in the console. Default: only a public agent with `knowledge` and no other tools. */
    editable?: boolean;
  }
}

const builder = () => import('./builder.ts');
const embed = () => import('./embed.ts');

/** The pages for people who write no code: one that builds a snippet, and the widget as a page. */
export const editors: Extension = {
  config: { gateway: { embed: embedConfig }, agent: { editable: z.boolean() } },
  async content(gateway, id, ...asked) {
    const agent = gateway.settings.agents.get(id)?.definition;
    return agent && isEditable(agent)
      ? (await import('./read.ts')).readContent(gateway, id, ...asked)
      : noContent;
  },
  routes: {
    'GET /builder': async () => (await builder()).show,
    'GET /builder/': async () => (await builder()).redirect,
    'GET /builder/preview': async () => (await builder()).preview,
    'GET /builder/site': async () => (await builder()).site,
    'GET /builder/agent-run-wordpress.zip': async () => (await builder()).plugin,
    'GET /embed/{agent}': async () => (await embed()).show,
  },
};
