import type { Extension } from '../../core/extension.ts';

const routes = () => import('./routes.ts');

/** What a user can do with their earlier threads: list, search and rename them, and read each one's audit trail. */
export const conversations: Extension = {
  routes: {
    'GET /v1/threads': async () => (await routes()).list,
    'PATCH /v1/threads/{thread}': async () => (await routes()).rename,
    'GET /v1/threads/{thread}/audit': async () => (await routes()).audit,
  },
};
