// Vitest's global setup for the project that runs the gateway's tests on PostgreSQL.
import type { TestProject } from 'vitest/node';
import { guardNetwork } from '../../../../scripts/lib/network/index.ts';
import { createDatabase, startPostgres } from '../../../../scripts/lib/postgres.ts';
import { openStore } from '../core/store/store.ts';
import { extensions } from '../extensions/index.ts';
import { enginesOf } from '../core/host.ts';

declare module 'vitest' {
  interface ProvidedContext {
    /** `template` names a database that is set up already, since a copy is quicker than the migrations. */
    postgres?: { url: string; template: string };
  }
}

export default async function setup(project: TestProject): Promise<() => Promise<void>> {
  // Vitest may run this before the common setup, and the server has to get on the list.
  await guardNetwork();
  const server = await startPostgres({
    fsync: 'off',
    full_page_writes: 'off',
    autovacuum: 'off',
    max_connections: '400',
  });
  const template = await createDatabase(server.url);
  await (await openStore(template, enginesOf(extensions))).close();
  project.provide('postgres', { url: server.url, template: new URL(template).pathname.slice(1) });
  return () => server.remove();
}
