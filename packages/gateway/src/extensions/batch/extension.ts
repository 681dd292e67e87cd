import { z } from 'zod';
import type { Extension } from '../../core/extension.ts';

const batchConfig = z.union([
  z.boolean(),
  z.strictObject({
    /** The fields that say what a row is about. Rows that share them are duplicates, and never run at once. */
    key: z.array(z.string()).min(1),
  }),
]);
export type BatchConfig = z.input<typeof batchConfig>;

declare module '../../core/config/types.ts' {
  interface Tool {
    /** Lets it run once for each row of an attached file. */
    batch?: BatchConfig;
  }
}

const routes = () => import('./routes.ts');

/** Runs a tool once for each row of an attached table, under one approval. */
export const batch: Extension = {
  config: { tool: { batch: batchConfig } },
  tools: () => import('./tools.ts'),
  routes: {
    'GET /v1/threads/{thread}/batches/{step}': async () => (await routes()).page,
    'GET /v1/threads/{thread}/batches/{step}/result.csv': async () => (await routes()).result,
  },
  erase: { threads: (db, ids) => db.deleteFrom('batch_rows').where('thread', 'in', ids).execute() },
};
