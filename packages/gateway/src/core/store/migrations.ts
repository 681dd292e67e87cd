import type { ColumnDataType, CreateTableBuilder, Kysely } from 'kysely';
import { ConfigError } from '../util/errors.ts';

type Database = Kysely<any>;

/** A trailing `?` allows null. */
type Columns = Record<string, `${'text' | 'integer' | 'bigint'}${'' | '?'}`>;

async function createTable(db: Database, name: string, key: string[], columns: Columns): Promise<void> {
  let table: CreateTableBuilder<string, string> = db.schema.createTable(name);
  for (const [column, type] of Object.entries(columns)) {
    const nullable = type.endsWith('?');
    table = table.addColumn(column, type.replace('?', '') as ColumnDataType, (c) =>
      nullable ? c : c.notNull(),
    );
  }
  await table.addPrimaryKeyConstraint(`${name}_key`, key).execute();
}

function createIndex(db: Database, table: string, columns: string[]): Promise<void> {
  return db.schema
    .createIndex(`${table}_by_${columns.join('_')}`)
    .on(table)
    .columns(columns)
    .execute();
}

/** The store's format version is the number of these that have run. A released one is never edited. */
const migrations: ((db: Database) => Promise<void>)[] = [
  async (db) => {
    await createTable(db, 'threads', ['id'], {
      id: 'text',
      site: 'text',
      user_id: 'text',
      agent: 'text',
      title: 'text',
      search: 'text',
      status: 'text',
      activity: 'text',
      version: 'integer',
      updated_at: 'bigint',
      wake_at: 'bigint?',
      erased: 'integer',
      holder: 'text?',
    });
    await createIndex(db, 'threads', ['site', 'user_id', 'updated_at', 'id']);
    await createIndex(db, 'threads', ['wake_at']);
    await createIndex(db, 'threads', ['erased', 'updated_at']);
    await createTable(db, 'work', ['thread'], { thread: 'text', json: 'text' });
    await createTable(db, 'events', ['thread', 'seq'], {
      thread: 'text',
      seq: 'integer',
      run: 'integer',
      part: 'text?',
      json: 'text',
    });
    await createIndex(db, 'events', ['thread', 'run', 'seq']);
    await createTable(db, 'history', ['thread', 'n'], { thread: 'text', n: 'integer', json: 'text' });
    await createTable(db, 'evidence', ['thread', 'seq'], {
      thread: 'text',
      seq: 'integer',
      cite: 'integer?',
      json: 'text',
    });
    await createTable(db, 'commands', ['thread', 'id'], {
      thread: 'text',
      id: 'text',
      digest: 'text',
      seq: 'integer',
    });
    await createTable(db, 'undo', ['thread', 'step'], {
      thread: 'text',
      step: 'text',
      run: 'text',
      key: 'text',
      kept: 'text?',
      done: 'text?',
      expires_at: 'bigint',
    });
    await createIndex(db, 'undo', ['expires_at']);
    await createTable(db, 'runs', ['thread', 'run'], {
      thread: 'text',
      run: 'integer',
      site: 'text',
      agent: 'text',
      user_id: 'text',
      started_at: 'bigint',
      ended_at: 'bigint?',
      goal: 'text',
      search: 'text',
      status: 'text',
      trust: 'text?',
      rating: 'text?',
      failed: 'text',
    });
    await createIndex(db, 'runs', ['site', 'started_at', 'thread', 'run']);
    await createTable(db, 'inbox', ['thread', 'approval'], {
      thread: 'text',
      approval: 'text',
      site: 'text',
      agent: 'text',
      role: 'text',
      user_id: 'text',
      requested_at: 'bigint',
      json: 'text',
    });
    await createIndex(db, 'inbox', ['site', 'requested_at', 'approval']);
    await createTable(db, 'audit', ['n'], {
      n: 'bigint',
      at: 'bigint',
      site: 'text',
      action: 'text',
      thread: 'text?',
      json: 'text',
      prev: 'text',
      hash: 'text',
    });
    await createIndex(db, 'audit', ['site', 'n']);
    await createIndex(db, 'audit', ['site', 'thread', 'n']);
    await createIndex(db, 'audit', ['site', 'action', 'n']);
    await createTable(db, 'audit_head', ['id'], { id: 'integer', n: 'bigint', hash: 'text' });
    await db
      .insertInto('audit_head')
      .values({ id: 1, n: 0, hash: '0'.repeat(64) })
      .execute();
    await createTable(db, 'tallies', ['site', 'grain', 'period', 'agent', 'tool', 'name'], {
      site: 'text',
      grain: 'text',
      period: 'bigint',
      agent: 'text',
      tool: 'text',
      name: 'text',
      amount: 'bigint',
    });
    await createTable(db, 'files', ['id'], {
      id: 'text',
      site: 'text',
      user_id: 'text',
      thread: 'text?',
      name: 'text',
      type: 'text',
      size: 'integer',
      expires_at: 'bigint?',
      data: 'text',
    });
    await createIndex(db, 'files', ['thread', 'expires_at']);
    await createTable(db, 'bridges', ['site', 'user_id'], {
      site: 'text',
      user_id: 'text',
      json: 'text',
      seen_at: 'bigint',
    });
    await createTable(db, 'batch_rows', ['thread', 'step', 'n'], {
      thread: 'text',
      step: 'text',
      n: 'integer',
      state: 'text',
      json: 'text',
    });
    await createTable(db, 'counters', ['scope'], { scope: 'text', amount: 'bigint', resets_at: 'bigint' });
    await createTable(db, 'settings', ['name'], { name: 'text', value: 'text' });
  },
  async (db) => {
    await createTable(db, 'tails', ['thread'], {
      thread: 'text',
      seq: 'integer',
      run: 'integer',
      json: 'text',
    });
  },
  async (db) => {
    await createTable(db, 'knowledge_sources', ['id'], {
      id: 'text',
      version: 'integer',
      wanted_at: 'bigint',
      due_at: 'bigint',
      holder: 'text?',
      held_until: 'bigint',
      started_at: 'bigint?',
      read_at: 'bigint?',
      done: 'integer',
      total: 'integer',
      problem: 'text?',
      failures: 'integer',
      embedding_until: 'bigint?',
    });
    await createTable(db, 'knowledge_vectors', ['source', 'key'], {
      source: 'text',
      key: 'text',
      vector: 'text',
    });
    await createTable(db, 'knowledge_pages', ['source', 'url'], {
      source: 'text',
      url: 'text',
      state: 'text',
      cause: 'text?',
      title: 'text',
      digest: 'text?',
      checked_at: 'bigint',
      json: 'text',
    });
    await createIndex(db, 'knowledge_pages', ['source', 'digest']);
    await createTable(db, 'knowledge_passages', ['source', 'url', 'n'], {
      source: 'text',
      url: 'text',
      n: 'integer',
      title: 'text',
      heading: 'text',
      anchor: 'text',
      text: 'text',
    });
    await createTable(db, 'knowledge_searches', ['thread', 'run'], {
      thread: 'text',
      run: 'integer',
      site: 'text',
      agent: 'text',
      query: 'text',
      at: 'bigint',
      found: 'text?',
    });
    await createIndex(db, 'knowledge_searches', ['site', 'agent', 'at']);
    await createTable(db, 'contents', ['site', 'agent', 'version'], {
      site: 'text',
      agent: 'text',
      version: 'integer',
      revision: 'integer',
      restored: 'integer?',
      author: 'text?',
      author_name: 'text?',
      saved_at: 'bigint',
      json: 'text',
    });

    await createTable(db, 'handovers', ['id'], {
      id: 'text',
      thread: 'text',
      run: 'text',
      site: 'text',
      agent: 'text',
      created_at: 'bigint',
      done: 'integer',
      done_at: 'bigint?',
      done_by: 'text?',
      json: 'text',
      conversation: 'text?',
    });
    await createIndex(db, 'handovers', ['site', 'done', 'created_at', 'id']);
    await createIndex(db, 'handovers', ['thread']);
    await createTable(db, 'deliveries', ['id'], {
      id: 'text',
      thread: 'text',
      agent: 'text',
      topic: 'text',
      state: 'text',
      attempts: 'integer',
      next_at: 'bigint',
      held_until: 'bigint',
      cause: 'text?',
      body: 'text',
    });
    await createIndex(db, 'deliveries', ['agent', 'topic', 'state', 'next_at']);
    await createIndex(db, 'deliveries', ['thread']);
    await createTable(db, 'model_calls', ['thread', 'run', 'ticket', 'started_at', 'n'], {
      thread: 'text',
      run: 'integer',
      ticket: 'integer',
      started_at: 'bigint',
      n: 'integer',
      json: 'text',
    });
    await createTable(db, 'prompt_pieces', ['thread', 'digest'], {
      thread: 'text',
      digest: 'text',
      json: 'text',
    });
    await db.schema.alterTable('evidence').addColumn('inflated_bytes', 'integer').execute();
  },
];

export const formatVersion = migrations.length;

/** All or nothing. Kysely's own migrator runs SQLite's DDL outside a transaction, so a crash would leave half a schema. */
export async function migrate(database: Database): Promise<void> {
  await database.transaction().execute(async (db) => {
    await db.schema
      .createTable('migrations')
      .ifNotExists()
      .addColumn('version', 'integer', (c) => c.primaryKey())
      .execute();
    const { length: done } = await db.selectFrom('migrations').select('version').execute();
    if (done > migrations.length) {
      throw new ConfigError(
        `The database has format ${done}, and this agent-run reads up to ${migrations.length}. Upgrade agent-run.`,
      );
    }
    for (const [index, migration] of migrations.entries()) {
      if (index < done) continue;
      await migration(db);
      await db
        .insertInto('migrations')
        .values({ version: index + 1 })
        .execute();
    }
  });
}
