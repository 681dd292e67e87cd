import {
  commandSchema,
  snapshotOf,
  type AuditPage,
  type Status,
  type ThreadList,
  type ThreadSnapshot,
  type ThreadSummary,
} from '@agent-run/protocol';
import { Hono } from 'hono';
import { sql } from 'kysely';
import { z } from 'zod';
import { submit } from '../runs/commands/submit.ts';
import type { User } from '../config/types.ts';
import { owns } from '../identity/access.ts';
import { ownerId } from '../identity/tokens.ts';
import { actorOf } from '../audit/audit.ts';
import { entryOf } from '../store/audit-chain.ts';
import { readRuns, readThread, type ThreadRow } from '../store/reads.ts';
import { runId, runNumber } from '../threads/draft.ts';
import { feed, ndjson, sse, type Format } from './feed.ts';
import { threadNotFound } from '../threads/threads.ts';
import { searchKey, titled } from '../threads/titles.ts';
import { seqHeader, userOf } from './callers.ts';
import { addressOf, jsonBody, parseWith, type Api, type ApiContext } from './http.ts';
import { nameParam, pageCursor, pageLimit, runParam, threadId } from './params.ts';

const listQuery = z.object({
  limit: pageLimit,
  agent: nameParam.optional(),
  q: z.string().max(200).optional(),
  cursor: pageCursor,
});
const snapshotQuery = z.object({
  limit: pageLimit,
  before: runParam.optional(),
});
const streamQuery = z.object({
  after: z
    .string()
    .regex(/^\d{1,9}$/, 'must be the seq of an event, or 0')
    .default('0')
    .transform(Number),
});
const auditQuery = z.object({ cursor: z.coerce.number().int().min(0).default(0) });
const auditPage = 200;
export const threadQueries = {
  list: listQuery,
  snapshot: snapshotQuery,
  stream: streamQuery,
  audit: auditQuery,
};
export const renameBody = z.object({ title: z.string().trim().min(1).max(200) });

async function ownThread(c: ApiContext): Promise<ThreadRow & { user: User }> {
  const user = await userOf(c);
  const row = await readThread(c.var.services.store.db, threadId(c));
  if (!row || !owns(user, row)) throw threadNotFound();
  return { ...row, user };
}

function requestedFormat(c: ApiContext): Format | undefined {
  const accept = c.req.header('Accept')?.toLowerCase() ?? '';
  return [ndjson, sse].find(({ contentType }) => accept.includes(contentType));
}

/** An `EventSource` reconnects to its first URL, so the header is the newer of the two. */
const requestedCursor = (c: ApiContext): number =>
  parseWith(streamQuery, { after: c.req.header('Last-Event-ID') || c.req.query('after') }).after;

export async function stream(
  c: ApiContext,
  thread: string,
  after: number,
  format: Format,
  endAt?: number,
): Promise<Response> {
  const { services, user } = c.var;
  // Hono answers HEAD by dropping the body unread, which would leave the feed open.
  const body =
    c.req.raw.method === 'HEAD'
      ? null
      : feed(services, thread, after, format, await services.quotas.admitStream(user as User), endAt);
  // Compression middleware and nginx would hold events back until a buffer is full. Set on the context, since Hono
  // lets what middleware has set there win over a response's own headers.
  c.header('Cache-Control', 'no-store, no-transform');
  c.header('X-Accel-Buffering', 'no');
  return c.newResponse(body, 200, { 'Content-Type': format.contentType });
}

/** For a client that resumes a broken stream, which is how a run gets a new credential while its user watches. */
function resumableStream(c: ApiContext, thread: string, after: number, format: Format): Promise<Response> {
  const { services, user } = c.var;
  const credential = services.tokens.credentialOf(user as User);
  if (!credential) return stream(c, thread, after, format);
  let awaited = false;
  const breaking: Format = {
    ...format,
    event(line) {
      awaited =
        line.json.includes('"cause":"credential"') || (awaited && !line.json.includes('"run.resumed"'));
      return format.event(line);
    },
    signal: (signal) => format.signal(awaited ? { type: 'ping' } : signal),
  };
  return stream(c, thread, after, breaking, credential.expiresAt);
}

function summary({ id, agent, title, updated_at: updatedAt, status, activity }: ThreadRow): ThreadSummary {
  return { id, agent, title, updatedAt, status: status as Status, waiting: activity === 'waiting' };
}

export const threadRoutes = new Hono<Api>()
  .get('/', async (c) => {
    const user = await userOf(c);
    const { limit, agent, q, cursor } = parseWith(listQuery, c.req.query());
    let query = c.var.services.store.db
      .selectFrom('threads')
      .selectAll()
      .where('site', '=', user.site)
      .where('user_id', '=', ownerId(user));
    if (agent) query = query.where('agent', '=', agent);
    if (q)
      query = query.where(
        sql<boolean>`search like ${`%${searchKey(q).replace(/[!%_]/g, '!$&')}%`} escape '!'`,
      );
    if (cursor) {
      const [at, id] = cursor.split('.');
      query = query.where(sql<boolean>`(updated_at, id) < (${Number(at)}, ${id})`);
    }
    const rows = await query
      .orderBy('updated_at', 'desc')
      .orderBy('id', 'desc')
      .limit(limit + 1)
      .execute();
    const last = rows.length > limit ? rows[limit - 1] : undefined;
    return c.json<ThreadList>({
      threads: rows.slice(0, limit).map(summary),
      next: last && `${last.updated_at}.${last.id}`,
    });
  })

  .get('/:thread', async (c) => {
    const { id, agent, title } = await ownThread(c);
    const { limit, before } = parseWith(snapshotQuery, c.req.query());
    const { seq, runs } = await readRuns(
      c.var.services.store.db,
      id,
      limit,
      before ? runNumber(before) : undefined,
    );
    const earlier = runs.length > 0 && runs[0]?.id !== runId(1);
    return c.json<ThreadSnapshot>({ id, agent, title, seq, runs: runs.map(snapshotOf), earlier });
  })

  .patch('/:thread', async (c) => {
    const row = await ownThread(c);
    const names = titled(parseWith(renameBody, await jsonBody(c)).title);
    await c.var.services.store.db
      .updateTable('threads')
      .set(names)
      .where('id', '=', row.id)
      .where('erased', '=', 0)
      .execute();
    return c.json(summary({ ...row, ...names }));
  })

  .delete('/:thread', async (c) => {
    const row = await ownThread(c);
    const { eraseThreads } = await import('../runs/erase.ts');
    await eraseThreads(c.var.services, [row], actorOf(row.user));
    return c.body(null, 204);
  })

  .get('/:thread/audit', async (c) => {
    const { id, user } = await ownThread(c);
    const { cursor } = parseWith(auditQuery, c.req.query());
    const rows = await c.var.services.store.db
      .selectFrom('audit')
      .selectAll()
      .where('site', '=', user.site)
      .where('thread', '=', id)
      .where('n', '>', cursor)
      .orderBy('n')
      .limit(auditPage + 1)
      .execute();
    const entries = rows.slice(0, auditPage).map(entryOf);
    for (const { actor } of entries) if (actor.id !== user.id) delete actor.id;
    return c.json<AuditPage>({
      entries,
      next: rows.length > auditPage ? String(entries.at(-1)?.n) : undefined,
    });
  })

  .get('/:thread/events', async (c) => {
    const { id, user, activity } = await ownThread(c);
    if (activity !== 'idle') await c.var.services.credentials?.renewForReader(id, user);
    return resumableStream(c, id, requestedCursor(c), requestedFormat(c) ?? ndjson);
  })

  .post('/:thread/commands', async (c) => {
    const user = await userOf(c);
    const thread = threadId(c);
    const after = requestedCursor(c);
    const command = parseWith(commandSchema, await jsonBody(c), 'invalid_command');
    c.set('command', command.type);
    const { seq, staff } = await submit(c.var.services, {
      thread,
      user,
      command,
      address: addressOf(c),
      headers: c.req.raw.headers,
    });
    // Staff may decide an approval, which is no right to read the conversation.
    const format = staff ? undefined : requestedFormat(c);
    c.header(seqHeader, String(seq));
    return format ? resumableStream(c, thread, after, format) : c.json({ seq }, 202);
  });
