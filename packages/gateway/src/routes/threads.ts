import {
  commandSchema,
  snapshotOf,
  threadIdPattern,
  type Status,
  type ThreadList,
  type ThreadSnapshot,
  type ThreadSummary,
} from '@agent-run/protocol';
import { Hono } from 'hono';
import { sql } from 'kysely';
import { z } from 'zod';
import { submit } from '../commands/submit.ts';
import { Refusal } from '../errors.ts';
import { owns } from '../identity/access.ts';
import { ownerId } from '../identity/tokens.ts';
import { readRuns, readThread, type ThreadRow } from '../store/reads.ts';
import { runId, runNumber } from '../threads/draft.ts';
import { eraseThread } from '../threads/erase.ts';
import { feed, ndjson, sse, type Format } from '../threads/feed.ts';
import { threadNotFound } from '../threads/threads.ts';
import { searchKey, titled } from '../threads/titles.ts';
import { seqHeader, userOf } from './callers.ts';
import { addressOf, jsonBody, parseWith, type Api, type ApiContext } from './http.ts';

const pageLimit = z.coerce.number().int().min(1).max(100).default(20);
const listQuery = z.object({
  limit: pageLimit,
  agent: z
    .string()
    .regex(/^[\w.-]{1,64}$/)
    .optional(),
  q: z.string().max(200).optional(),
  cursor: z
    .string()
    .regex(/^\d{1,15}\.[\w-]+$/, 'must be the "next" of an earlier page')
    .optional(),
});
const snapshotQuery = z.object({
  limit: pageLimit,
  before: z
    .string()
    .regex(/^r\d{1,9}$/, 'must be the id of a run')
    .optional(),
});
const streamQuery = z.object({
  after: z
    .string()
    .regex(/^\d{1,9}$/, 'must be the seq of an event, or 0')
    .default('0')
    .transform(Number),
});
const renameBody = z.object({ title: z.string().trim().min(1).max(200) });

function threadId(c: ApiContext): string {
  const id = c.req.param('thread') ?? '';
  if (threadIdPattern.test(id)) return id;
  throw new Refusal(
    400,
    'invalid_thread_id',
    'A thread id is 16 to 64 letters, digits, "_" or "-". Pick a random one.',
  );
}

export async function ownThread(c: ApiContext): Promise<ThreadRow> {
  const user = await userOf(c);
  const row = await readThread(c.var.services.store.db, threadId(c));
  if (!row || !owns(user, row)) throw threadNotFound();
  return row;
}

function requestedFormat(c: ApiContext): Format | undefined {
  const accept = c.req.header('Accept')?.toLowerCase() ?? '';
  return [ndjson, sse].find(({ contentType }) => accept.includes(contentType));
}

/** An `EventSource` reconnects to its first URL, so the header is the newer of the two. */
const requestedCursor = (c: ApiContext): number =>
  parseWith(streamQuery, { after: c.req.header('Last-Event-ID') || c.req.query('after') }).after;

function stream(c: ApiContext, thread: string, after: number, format: Format): Response {
  // Hono answers HEAD by dropping the body unread, which would leave the feed open.
  const body = c.req.raw.method === 'HEAD' ? null : feed(c.var.services, thread, after, format);
  return c.newResponse(body, 200, {
    'Content-Type': format.contentType,
    // Compression middleware and nginx would hold events back until a buffer is full.
    'Cache-Control': 'no-store, no-transform',
    'X-Accel-Buffering': 'no',
  });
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
    await eraseThread(c.var.services, (await ownThread(c)).id);
    return c.body(null, 204);
  })

  .get('/:thread/events', async (c) =>
    stream(c, (await ownThread(c)).id, requestedCursor(c), requestedFormat(c) ?? ndjson),
  )

  .post('/:thread/commands', async (c) => {
    const user = await userOf(c);
    const thread = threadId(c);
    const after = requestedCursor(c);
    const command = parseWith(commandSchema, await jsonBody(c), 'invalid_command');
    const seq = await submit(c.var.services, { thread, user, command, address: addressOf(c) });
    const format = requestedFormat(c);
    c.header(seqHeader, String(seq));
    return format ? stream(c, thread, after, format) : c.json({ seq }, 202);
  });
