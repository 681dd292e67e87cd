import { Readable } from 'node:stream';
import type { AuditPage, Inbox, InboxItem, Staff } from '@agent-run/protocol';
import { Hono } from 'hono';
import { sql } from 'kysely';
import { z } from 'zod';
import { agentsOf } from '../config/settings.ts';
import type { User } from '../config/types.ts';
import { Refusal } from '../errors.ts';
import { approverRoles } from '../identity/access.ts';
import { ownerId, userIdOf } from '../identity/tokens.ts';
import { actorOf } from '../records/audit.ts';
import { entryOf } from '../records/chain.ts';
import { report } from '../records/measures.ts';
import { prometheus } from '../records/prometheus.ts';
import { searchRuns } from '../records/runs.ts';
import { grains } from '../records/tallies.ts';
import { exportTrail, verifyTrail } from '../records/trail.ts';
import { readRunLines, readThread, type ThreadRow } from '../store/reads.ts';
import { runNumber } from '../threads/draft.ts';
import { eraseThreads, eraseUser } from '../threads/erase.ts';
import { ndjson } from '../threads/feed.ts';
import { threadNotFound } from '../threads/threads.ts';
import { userOf } from './callers.ts';
import { parseWith, type Api, type ApiContext } from './http.ts';
import { nameParam, pageLimit, runParam, threadId } from './params.ts';

const time = z.coerce.number().int().min(0).max(8e12);
export const adminQueries = {
  measures: z.object({
    from: time.optional(),
    to: time.optional(),
    agent: nameParam.optional(),
    tool: nameParam.optional(),
  }),
  runs: z.object({
    limit: pageLimit,
    q: z.string().max(200).optional(),
    agent: nameParam.optional(),
    status: nameParam.optional(),
    failed: nameParam.optional(),
    cursor: z
      .string()
      .regex(/^\d{1,15}\.[\w-]+\.\d{1,9}$/, 'must be the "next" of an earlier page')
      .optional(),
  }),
  audit: z.object({
    limit: pageLimit,
    thread: nameParam.optional(),
    action: nameParam.optional(),
    cursor: time.optional(),
  }),
  export: z.object({ format: z.enum(['ndjson', 'csv']).default('ndjson') }),
  verify: z.object({
    head: z
      .string()
      .trim()
      .toLowerCase()
      .regex(/^[\da-f]{64}$/, 'must be the 64 hex digits of an earlier head')
      .optional(),
  }),
  inbox: z.object({
    limit: pageLimit,
    cursor: z
      .string()
      .regex(/^\d{1,15}\.[\w-]+$/, 'must be the "next" of an earlier page')
      .optional(),
  }),
};

const isOperator = (user: User): boolean => user.roles.includes('operator');
const notOperator = (): Refusal =>
  new Refusal(
    403,
    'operators_only',
    'This needs a token with the role "operator". Try: agent-run token --user ID --role operator',
  );

async function operator(c: ApiContext): Promise<User> {
  const user = await userOf(c);
  if (!isOperator(user)) throw notOperator();
  return user;
}

async function staff(c: ApiContext): Promise<{ user: User; roles: string[] }> {
  const user = await userOf(c);
  const roles = approverRoles(c.var.services.settings, user);
  if (!isOperator(user) && roles.length === 0) throw notOperator();
  return { user, roles };
}

async function siteThread(c: ApiContext, { site }: User): Promise<ThreadRow> {
  const row = await readThread(c.var.services.store.db, threadId(c));
  if (row?.site !== site) throw threadNotFound();
  return row;
}

export async function metrics(c: ApiContext): Promise<Response> {
  const { site } = await operator(c);
  return c.body(await prometheus(c.var.services.store.db, site), 200, {
    'Content-Type': 'text/plain; version=0.0.4; charset=utf-8',
  });
}

export const adminRoutes = new Hono<Api>()
  .get('/me', async (c) => {
    const { user, roles } = await staff(c);
    const agents = agentsOf(c.var.services.settings, user.site).map(({ id, definition, tools }) => ({
      id,
      title: definition.title,
      tools: [...tools.keys()],
    }));
    return c.json<Staff>({
      user: user.id,
      site: user.site,
      operator: isOperator(user),
      approverRoles: roles,
      agents,
    });
  })

  .get('/approvals', async (c) => {
    const { user, roles } = await staff(c);
    const { limit, cursor } = parseWith(adminQueries.inbox, c.req.query());
    if (roles.length === 0) return c.json<Inbox>({ approvals: [] });
    let query = c.var.services.store.db
      .selectFrom('inbox')
      .selectAll()
      .where('site', '=', user.site)
      .where('role', 'in', roles)
      .where('user_id', '!=', ownerId(user));
    const [at, id] = cursor?.split('.') ?? [];
    if (cursor) query = query.where(sql<boolean>`(requested_at, approval) > (${Number(at)}, ${id})`);
    const rows = await query
      .orderBy('requested_at')
      .orderBy('approval')
      .limit(limit + 1)
      .execute();
    const last = rows.length > limit ? rows[limit - 1] : undefined;
    return c.json<Inbox>({
      approvals: rows.slice(0, limit).map(({ json }) => JSON.parse(json) as InboxItem),
      next: last && `${last.requested_at}.${last.approval}`,
    });
  })

  .get('/measures', async (c) => {
    const { site } = await operator(c);
    const {
      to = Date.now() + 1,
      from = to - 30 * grains.day,
      ...filter
    } = parseWith(adminQueries.measures, c.req.query());
    if (from >= to || to - from > 1100 * grains.day) {
      throw new Refusal(
        400,
        'invalid_request',
        '"from" must be before "to", by three years at most. Both are epoch milliseconds.',
      );
    }
    return c.json(await report(c.var.services.store.db, site, { from, to, ...filter }));
  })

  .get('/runs', async (c) => {
    const user = await operator(c);
    const { store, records } = c.var.services;
    const query = parseWith(adminQueries.runs, c.req.query());
    // The list shows how each run starts, so looking at it is on record too.
    await records.noteSparingly(user.site, { action: 'runs.searched', actor: actorOf(user, true) }, 1);
    return c.json(await searchRuns(store.db, user.site, query));
  })

  .get('/threads/:thread/runs/:run/events', async (c) => {
    const user = await operator(c);
    const { store, records } = c.var.services;
    const { id: thread, agent, user_id: owner } = await siteThread(c, user);
    const run = parseWith(runParam, c.req.param('run'));
    const lines = await readRunLines(store.db, thread, runNumber(run));
    if (lines.length === 0) throw new Refusal(404, 'run_not_found', `The thread has no run "${run}".`);
    await records.note(user.site, {
      action: 'thread.opened',
      actor: actorOf(user, true),
      thread,
      run,
      agent,
      user: userIdOf(owner),
    });
    return c.body(lines.map((line) => ndjson.event(line)).join('') + ndjson.signal({ type: 'idle' }), 200, {
      'Content-Type': ndjson.contentType,
    });
  })

  .delete('/threads/:thread', async (c) => {
    const user = await operator(c);
    await eraseThreads(c.var.services, [await siteThread(c, user)], actorOf(user, true));
    return c.body(null, 204);
  })

  .delete('/users/:user', async (c) => {
    const user = await operator(c);
    const id = parseWith(z.string().regex(/^\P{Cc}{1,256}$/u, "must be a user's id"), c.req.param('user'));
    const owner = ownerId({ id, visitor: id.startsWith('visitor:') });
    return c.json({ threads: await eraseUser(c.var.services, user.site, owner, actorOf(user, true)) });
  })

  .get('/audit', async (c) => {
    const { site } = await operator(c);
    const { limit, thread, action, cursor } = parseWith(adminQueries.audit, c.req.query());
    let query = c.var.services.store.db.selectFrom('audit').selectAll().where('site', '=', site);
    if (thread) query = query.where('thread', '=', thread);
    // A thread has few entries and an action very many, so the expression keeps the planner off the latter's index.
    if (action) query = query.where(thread ? sql`action || ''` : 'action', '=', action);
    if (cursor) query = query.where('n', '<', cursor);
    const rows = await query
      .orderBy('n', 'desc')
      .limit(limit + 1)
      .execute();
    return c.json<AuditPage>({
      entries: rows.slice(0, limit).map(entryOf),
      next: rows.length > limit ? String(rows[limit - 1]?.n) : undefined,
    });
  })

  .get('/audit/export', async (c) => {
    const user = await operator(c);
    const { store, records } = c.var.services;
    const { format } = parseWith(adminQueries.export, c.req.query());
    await records.note(user.site, { action: 'trail.exported', actor: actorOf(user, true) });
    const bytes = Readable.from(exportTrail(store.db, format, { site: user.site }), { objectMode: false });
    return c.body(Readable.toWeb(bytes) as ReadableStream, 200, {
      'Content-Type': format === 'csv' ? 'text/csv; charset=utf-8' : ndjson.contentType,
      'Content-Disposition': `attachment; filename="audit.${format}"`,
    });
  })

  .get('/audit/verify', async (c) => {
    await operator(c);
    return c.json(
      await verifyTrail(c.var.services.store.db, parseWith(adminQueries.verify, c.req.query()).head),
    );
  });
