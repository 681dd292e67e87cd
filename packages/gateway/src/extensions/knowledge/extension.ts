import type { Extension, Host } from '../../core/extension.ts';
import { knowledgeConfig } from './config.ts';
import { searchConfig } from './search/config.ts';

const routes = () => import('./routes.ts');

/** What an earlier config has left behind must expire too. */
async function hasWork({ settings, db }: Host): Promise<boolean> {
  if ([...settings.agents.values()].some(({ definition }) => definition.knowledge)) return true;
  const sources = db.selectFrom('knowledge_sources').select('id');
  return !!(await sources
    .unionAll(db.selectFrom('knowledge_searches').select('thread as id'))
    .limit(1)
    .executeTakeFirst());
}

/** Reads sites, sitemaps and folders, and lets an agent search them. */
export const knowledge: Extension = {
  config: { agent: { knowledge: knowledgeConfig, ...searchConfig } },
  tools: () => import('./tools.ts'),
  routes: {
    'GET /v1/admin/agents/{agent}/knowledge': async () => (await routes()).status,
    'GET /v1/admin/agents/{agent}/knowledge/pages': async () => (await routes()).pages,
    'GET /v1/admin/agents/{agent}/knowledge/unanswered': async () => (await routes()).unanswered,
    'POST /v1/admin/agents/{agent}/knowledge/refresh': async () => (await routes()).refresh,
  },
  async chore(host, stop) {
    if (await hasWork(host)) await (await import('./chore.ts')).chore(host, stop);
  },
  doctor: () => import('./doctor.ts'),
  locate: async (typed) => (await import('./locate.ts')).locateSite(typed),
  erase: { threads: (db, ids) => db.deleteFrom('knowledge_searches').where('thread', 'in', ids).execute() },
};
