import type { Extension } from '../../core/extension.ts';
import { knowledgeConfig } from './config.ts';
import { searchConfig } from './search/config.ts';

/** Reads sites, sitemaps and folders, and lets an agent search them. */
export const knowledge: Extension = {
  config: { agent: { knowledge: knowledgeConfig, ...searchConfig } },
  tools: () => import('./tools.ts'),
  erase: { threads: (db, ids) => db.deleteFrom('knowledge_searches').where('thread', 'in', ids).execute() },
};
