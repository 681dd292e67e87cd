import type { Extension } from '../../core/extension.ts';

/** Serves each agent to AG-UI clients. */
export const agUi: Extension = {
  routes: { 'POST /v1/agents/{agent}/ag-ui': async () => (await import('./route.ts')).run },
};
