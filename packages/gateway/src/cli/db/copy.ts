import { sql, type Kysely } from 'kysely';
import { ConfigError } from '../../core/util/errors.ts';
import { rowsPerStatement, type Database } from '../../core/store/database.ts';

type AnyDb = Kysely<any>;

/** Attached files make some rows very large. */
const statementChars = 4 * 1024 * 1024;
/** A gateway writes these at its first start. The source's take their place, since tokens and the trail depend on them. */
const replaced = new Set(['settings', 'audit_head']);

async function countOf(db: AnyDb, table: string): Promise<number> {
  const { rows } = await sql<{ n: number }>`select count(*) as n from ${sql.table(table)}`.execute(db);
  return rows[0]?.n ?? 0;
}

async function* batchesOf(db: AnyDb, table: string): AsyncGenerator<object[]> {
  let rows: object[] = [];
  let chars = 0;
  for await (const row of db.selectFrom(table).selectAll().stream()) {
    rows.push({ ...row });
    for (const value of Object.values(row)) chars += String(value).length;
    if (rows.length < rowsPerStatement && chars < statementChars) continue;
    yield rows;
    [rows, chars] = [[], 0];
  }
  if (rows.length > 0) yield rows;
}

/** Copies a SQLite store into an unused PostgreSQL one, whole or not at all. Gives the number of rows. */
export async function copyStore(
  from: Database,
  to: Database,
  onProgress: (done: number, total: number) => void,
): Promise<number> {
  const source: AnyDb = from.db;
  const tables = (await source.introspection.getTables())
    .map(({ name }) => name)
    .filter((name) => name !== 'migrations');
  let total = 0;
  for (const table of tables) total += await countOf(source, table);

  await to.write(true, async (target: AnyDb) => {
    await sql`set local idle_in_transaction_session_timeout = '10min'`.execute(target);
    // A gateway that ran meanwhile would keep using the keys that are being replaced.
    await sql`lock table instances, ${sql.join(tables.map((name) => sql.table(name)))}`.execute(target);
    const { rows: running } = await sql`select from instances where seen_at > now() - interval '5 s'`.execute(
      target,
    );
    if (running.length > 0)
      throw new ConfigError('A gateway is running on the target database. Stop it, and copy again.');
    for (const table of tables) {
      if (replaced.has(table)) await target.deleteFrom(table).execute();
      else if ((await countOf(target, table)) > 0)
        throw new ConfigError(
          `The target database is in use: its table "${table}" has rows. Copy into an empty one.`,
        );
    }
    let done = 0;
    for (const table of tables) {
      for await (const rows of batchesOf(source, table)) {
        await target.insertInto(table).values(rows).execute();
        onProgress((done += rows.length), total);
      }
    }
  });
  await sql`analyze ${sql.join(tables.map((name) => sql.table(name)))}`.execute(to.db);
  return total;
}
