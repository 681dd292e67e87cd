import type { Extension } from '../../core/extension.ts';

/** The store on PostgreSQL, which several instances can share. */
export const postgres: Extension = {
  database: {
    schemes: ['postgres', 'postgresql'],
    open: async (url, opening) => (await import('./store.ts')).openPostgres(url, opening),
  },
};
