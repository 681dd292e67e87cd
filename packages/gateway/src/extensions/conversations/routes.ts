import type { AuditPage, Status, ThreadList, ThreadSummary } from '@agent-run/protocol';
import { sql } from 'kysely';
import { z } from 'zod';
import type { Route } from '../../core/extension.ts';
import { parseWith } from '../../core/http/http.ts';
import { nameParam, ownThread, pageCursor, pageLimit } from '../../core/http/params.ts';
import { ownerId } from '../../core/identity/tokens.ts';
import { entryOf } from '../../core/store/audit-chain.ts';
import type { ThreadRow } from '../../core/store/reads.ts';
import { searchKey, titled } from '../../core/threads/titles.ts';

const listQuery = z.object({
  limit: pageLimit,
  agent: nameParam.optional(),
  q: z.string().max(200).optional(),
  cursor: pageCursor,
});
const renameBody = z.object({ title: z.string().trim().min(1).max(200) });
const auditQuery = z.object({ cursor: z.coerce.number().int().min(0).default(0) });
const auditPage = 200;

function summary({ id, agent, title, updated_at: updatedAt, status, activity }: ThreadRow): ThreadSummary {
  return { id, agent, title, updatedAt, status: status as Status, waiting: activity === 'waiting' };
}

export const list: Route = {
  who: 'user',
  summary: "The caller's threads, newest first.",
  query: listQuery,
  async handle(c, host) {
    const user = await host.user();
    const { limit, agent, q, cursor } = parseWith(listQuery, c.req.query());
    let query = host.db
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
  },
};

export const rename: Route = {
  who: 'owner',
  summary: 'Renames a thread.',
  body: renameBody,
  async handle(c, host) {
    const row = await ownThread(host.db, await host.user(), c);
    const names = titled(parseWith(renameBody, await host.json()).title);
    await host.db
      .updateTable('threads')
      .set(names)
      .where('id', '=', row.id)
      .where('erased', '=', 0)
      .execute();
    return c.json(summary({ ...row, ...names }));
  },
};

export const audit: Route = {
  who: 'owner',
  summary: "A thread's audit trail, oldest first.",
  query: auditQuery,
  async handle(c, host) {
    const user = await host.user();
    const { id } = await ownThread(host.db, user, c);
    const { cursor } = parseWith(auditQuery, c.req.query());
    const rows = await host.db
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
  },
};
