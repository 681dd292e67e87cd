import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createDatabase, startPostgres } from '../../scripts/lib/postgres.ts';

export const dbOption = { db: { type: 'string', default: 'sqlite' } } as const;

export interface Stores extends AsyncDisposable {
  folder: string;
  /** An empty store, as `--db` takes it. */
  create(): Promise<string>;
}

/** A temporary folder, and for `postgres` a server of its own. */
export async function openStores(engine: string): Promise<Stores> {
  if (engine !== 'sqlite' && engine !== 'postgres') throw new Error('--db is sqlite or postgres.');
  // An exit, unlike a signal, also ends the server.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
  const folder = mkdtempSync(join(tmpdir(), 'agent-run-bench-'));
  const postgres = engine === 'postgres' ? await startPostgres() : undefined;
  return {
    folder,
    create: async () => (postgres ? createDatabase(postgres.url) : join(folder, `${randomUUID()}.db`)),
    async [Symbol.asyncDispose]() {
      await postgres?.remove();
      rmSync(folder, { recursive: true });
    },
  };
}
