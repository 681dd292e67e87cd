import type { Handover, HandoverList, Utterance } from '@agent-run/protocol';
import { sql } from 'kysely';
import { z } from 'zod';
import { actorOf } from '../../core/audit/audit.ts';
import { openedBy, isOperator } from '../../shared/staff.ts';
import type { User } from '../../core/config/types.ts';
import type { Route, RouteContext, RouteHost } from '../../core/extension.ts';
import { parseWith } from '../../core/http/http.ts';
import { nameParam, pageCursor, pageLimit } from '../../core/http/params.ts';
import { readThread } from '../../core/store/reads.ts';
import type { Tables } from '../../core/store/tables.ts';
import { Refusal } from '../../core/util/errors.ts';
import { readDeliveries } from '../../shared/deliveries.ts';
import { isEditorsConcern } from '../../shared/editable.ts';
import { handoverOf } from './config.ts';

const listQuery = z.object({
  state: z.enum(['open', 'done']).default('open'),
  limit: pageLimit,
  cursor: pageCursor,
});
const markBody = z.object({ done: z.boolean() });

const notFound = (): Refusal =>
  new Refusal(404, 'handover_not_found', 'There is no such hand-over. It may have been erased.');

/** Those of the user's site. An editor gets none of an internal agent's. */
function handoversFor({ db, settings }: RouteHost, user: User) {
  const agents = [...settings.agents.values()].filter(({ definition }) => isEditorsConcern(definition));
  return db
    .selectFrom('handovers')
    .where('site', '=', user.site)
    .$if(!isOperator(user), (query) =>
      query.where(
        'agent',
        'in',
        agents.map(({ id }) => id),
      ),
    );
}

/** The hand-over that the path names, if it is for the caller. */
async function named(c: RouteContext, host: RouteHost): Promise<Tables['handovers']> {
  const row = await handoversFor(host, await host.user())
    .selectAll()
    .where('id', '=', parseWith(nameParam, c.req.param('id')))
    .executeTakeFirst();
  if (!row) throw notFound();
  return row;
}

export const list: Route = {
  who: ['operator', 'editor'],
  summary: "The questions that were left for the site's team, without their conversations.",
  query: listQuery,
  async handle(c, host) {
    const { db, settings } = host;
    const user = await host.user();
    const { state, limit, cursor } = parseWith(listQuery, c.req.query());
    const [at, after] = cursor?.split('.') ?? [];
    const own = handoversFor(host, user);
    const found = await own
      .select(['id', 'thread', 'run', 'agent', 'created_at', 'done_at', 'done_by', 'json'])
      .select(sql<boolean>`conversation is not null`.as('has_conversation'))
      .where('done', '=', state === 'done' ? 1 : 0)
      .$if(!!cursor, (query) => query.where(sql<boolean>`(created_at, id) < (${Number(at)}, ${after})`))
      .orderBy('created_at', 'desc')
      .orderBy('id', 'desc')
      .limit(limit + 1)
      .execute();
    const { open } = await own
      .select(sql<number>`count(*)`.as('open'))
      .where('done', '=', 0)
      .executeTakeFirstOrThrow();
    const rows = found.slice(0, limit);
    const deliveries = await readDeliveries(
      db,
      rows.map(({ id }) => id),
    );
    const handovers = rows.map(({ id, thread, run, agent, ...row }): Handover => {
      const delivery = deliveries.get(id);
      const hasReceiver = handoverOf(settings.agents.get(agent)?.definition ?? {})?.url;
      if (delivery?.state === 'pending' && !hasReceiver)
        Object.assign(delivery, { cause: 'The config no longer names a receiver.', nextAt: undefined });
      return {
        id,
        agent,
        createdAt: row.created_at,
        ...(JSON.parse(row.json) as Pick<Handover, 'question' | 'contact'>),
        hasConversation: !!row.has_conversation,
        done: row.done_at ? { at: row.done_at, by: row.done_by ?? '' } : undefined,
        delivery,
        origin: isOperator(user) ? { thread, run } : undefined,
      };
    });
    const last = found.length > limit ? rows.at(-1) : undefined;
    return c.json<HandoverList>({ handovers, open, next: last && `${last.created_at}.${last.id}` });
  },
};

export const mark: Route = {
  who: ['operator', 'editor'],
  summary: 'Marks a hand-over as done, or opens it again.',
  body: markBody,
  status: 204,
  async handle(c, host) {
    const user = await host.user();
    const { id, agent } = await named(c, host);
    const { done } = parseWith(markBody, await host.json());
    const { numUpdatedRows } = await host.db
      .updateTable('handovers')
      .set(
        done ? { done: 1, done_at: Date.now(), done_by: user.id } : { done: 0, done_at: null, done_by: null },
      )
      .where('id', '=', id)
      .where('done', '=', done ? 0 : 1)
      .executeTakeFirstOrThrow();
    const action = done ? 'handover.done' : 'handover.reopened';
    if (numUpdatedRows > 0n)
      await host.audit.note(user.site, { action, actor: actorOf(user, true), agent, handover: id });
    return c.body(null, 204);
  },
};

export const conversation: Route = {
  who: 'operator',
  summary: 'The conversation that was sent with a hand-over, if one was.',
  async handle(c, host) {
    const user = await host.user();
    const row = await named(c, host);
    const thread = await readThread(host.db, row.thread);
    if (thread && row.conversation) await host.audit.note(user.site, openedBy(user, thread));
    return c.json({ conversation: JSON.parse(row.conversation ?? '[]') as Utterance[] });
  },
};

export const deliverNow: Route = {
  who: ['operator', 'editor'],
  summary: "Has a hand-over's webhook tried again now, unless it was taken.",
  status: 202,
  async handle(c, host) {
    const { id } = await named(c, host);
    await host.db
      .updateTable('deliveries')
      .set({ state: 'pending', next_at: Date.now() })
      .where('id', '=', id)
      .where('state', '!=', 'delivered')
      .execute();
    return c.json({}, 202);
  },
};
