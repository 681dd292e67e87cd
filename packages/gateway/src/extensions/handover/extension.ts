import type { Extension } from '../../core/extension.ts';
import { config, webhooksOf } from './config.ts';

const routes = () => import('./routes.ts');

/** Brings in a person: for a question that the agent cannot answer, and for a call that waits for staff. */
export const handover: Extension = {
  config,
  tools: () => import('./open.ts'),
  routes: {
    'GET /v1/admin/handovers': async () => (await routes()).list,
    'PATCH /v1/admin/handovers/{id}': async () => (await routes()).mark,
    'GET /v1/admin/handovers/{id}/conversation': async () => (await routes()).conversation,
    'POST /v1/admin/handovers/{id}/delivery': async () => (await routes()).deliverNow,
  },
  erase: {
    async threads(db, ids) {
      await db.deleteFrom('handovers').where('thread', 'in', ids).execute();
      await db.deleteFrom('deliveries').where('thread', 'in', ids).execute();
    },
  },
  async chore(host, stop) {
    if ([...host.settings.agents.values()].some(({ definition }) => webhooksOf(definition).length > 0))
      await (await import('./outbox.ts')).keepSending(host, stop);
  },
};
