import { z } from 'zod';
import { fields } from '../../core/config/fields.ts';
import type { Extension } from '../../core/extension.ts';
import type { Observer } from '../../core/runs/observers.ts';

export type { Price, Prices } from './prices.ts';

const dollars = z.number('must be US dollars for a million tokens, such as 2.5').min(0).max(1e6);
const price = fields({
  input: dollars,
  output: dollars,
  cachedInput: dollars.optional(),
  cacheWrite: dollars.optional(),
  reasoning: dollars.optional(),
});

let recorder: Promise<Observer> | undefined;

const page = () => import('./console.ts');
const overview = () => import('./routes/overview.ts');
const runs = () => import('./routes/runs.ts');
const revocations = () => import('./routes/revocations.ts');
const audit = () => import('./routes/audit.ts');

/** The console, and the API behind it: approvals for staff, measures, runs and the audit trail. */
export const operators: Extension = {
  config: { gateway: { prices: z.record(z.string(), price) } },
  observe: {
    changes: async () => (await import('./changes/index.ts')).recordChange,
    worker: () => (recorder ??= import('./rounds/record.ts').then((module) => module.recorder)),
  },
  erase: {
    async threads(db, ids) {
      for (const table of ['model_calls', 'prompt_pieces'] as const)
        await db.deleteFrom(table).where('thread', 'in', ids).execute();
    },
  },
  routes: {
    'GET /console': async () => (await page()).show,
    'GET /console/': async () => (await page()).redirect,
    'GET /v1/admin/me': async () => (await overview()).me,
    'GET /v1/admin/approvals': async () => (await overview()).approvals,
    'GET /v1/admin/measures': async () => (await overview()).measures,
    'GET /metrics': async () => (await overview()).metrics,
    'GET /v1/admin/runs': async () => (await runs()).search,
    'GET /v1/admin/threads/{thread}/runs/{run}/events': async () => (await runs()).replay,
    'GET /v1/admin/threads/{thread}/runs/{run}/rounds': async () => (await runs()).rounds,
    'GET /v1/admin/threads/{thread}/runs/{run}/case': async () => (await runs()).exportCase,
    'GET /v1/admin/threads/{thread}/files/{id}': async () => (await runs()).picture,
    'DELETE /v1/admin/threads/{thread}': async () => (await runs()).eraseThread,
    'DELETE /v1/admin/users/{user}': async () => (await runs()).eraseUser,
    'POST /v1/admin/users/{user}/revocation': async () => (await revocations()).revoke,
    'DELETE /v1/admin/users/{user}/revocation': async () => (await revocations()).lift,
    'POST /v1/me/revocation': async () => (await revocations()).revokeSelf,
    'GET /v1/admin/audit': async () => (await audit()).list,
    'GET /v1/admin/audit/export': async () => (await audit()).download,
    'GET /v1/admin/audit/verify': async () => (await audit()).verify,
  },
};
