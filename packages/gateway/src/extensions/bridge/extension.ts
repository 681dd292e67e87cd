import { z } from 'zod';
import type { Extension } from '../../core/extension.ts';

export type BridgeConfig = boolean;

declare module '../../core/config/types.ts' {
  interface Agent {
    /** Users may lend tools on their own computers, with `agent-run bridge`. */
    bridge?: BridgeConfig;
  }
}

const routes = () => import('./routes.ts');

/** MCP tools on a user's own computer. */
export const bridge: Extension = {
  config: { agent: { bridge: z.boolean() } },
  tools: () => import('./tools.ts'),
  routes: {
    'GET /v1/bridge': async () => (await routes()).status,
    'POST /v1/bridge': async () => (await routes()).register,
    'POST /v1/bridge/poll': async () => (await routes()).waitForCalls,
    'DELETE /v1/bridge': async () => (await routes()).leave,
  },
  erase: {
    user: (db, site, owner) =>
      db.deleteFrom('bridges').where('site', '=', site).where('user_id', '=', owner).execute(),
  },
};
