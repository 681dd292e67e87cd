import { basename } from 'node:path';
import type { KnowledgePages, KnowledgeStatus, RefreshedPage, SourceStatus } from '@agent-run/protocol';
import { sql } from 'kysely';
import { z } from 'zod';
import type { Route, RouteContext, RouteHost } from '../../core/extension.ts';
import { parseWith } from '../../core/http/http.ts';
import { isOperator } from '../../shared/staff.ts';
import { agentsOf } from '../../core/settings/settings.ts';
import { count } from '../../core/store/counters.ts';
import type { Db } from '../../core/store/database.ts';
import { minute } from '../../core/util/durations.ts';
import { Refusal } from '../../core/util/errors.ts';
import { isEditable, isEditorsConcern } from '../../shared/editable.ts';
import { libraryOf } from './library.ts';
import { normalised } from './reading/addresses.ts';
import { asked, rowsOf, type SourceRow } from './reading/lease.ts';
import { distinct, type Source } from './sources.ts';
import { unansweredOf } from './unanswered/groups.ts';
import { settleSearches } from './unanswered/record.ts';

const who: Route['who'] = ['operator', 'editor'];
/** For each site. A bulk edit in a CMS sends one for each post. */
const refreshesPerMinute = 300;

/** The agent that the path names, with the sources that it has on the caller's site. */
async function named(
  c: RouteContext,
  host: RouteHost,
  mayEdit = isEditable,
): Promise<{ site: string; agent: string; sources: Source[] }> {
  const user = await host.user();
  const id = c.req.param('agent');
  const agent = agentsOf(host.settings, user.site).find((each) => each.id === id);
  if (!agent || !(isOperator(user) || mayEdit(agent.definition)))
    throw new Refusal(404, 'unknown_agent', `This site has no agent "${id}" that you look after.`);
  const scopes = agent.definition.knowledge ? await libraryOf(host).bothScopes(agent, user.site) : [];
  return { site: user.site, agent: agent.id, sources: distinct(scopes.flatMap(({ sources }) => sources)) };
}

const idsOf = (sources: Source[]): string[] => sources.map(({ id }) => id);

function stateOf(row?: SourceRow): SourceStatus['state'] {
  if (row?.holder) return 'reading';
  if (!row || row.due_at === asked) return 'waiting';
  return row.failures > 0 ? 'failed' : 'ready';
}

async function statusOf(db: Db, sources: Source[]): Promise<KnowledgeStatus> {
  const rows = await rowsOf(db, idsOf(sources));
  const counts = await db
    .selectFrom('knowledge_pages')
    .select(({ fn }) => ['source', 'state', fn.countAll<number>().as('pages')])
    .where('source', 'in', idsOf(sources))
    .groupBy(['source', 'state'])
    .execute();
  return {
    sources: sources.map(({ id, kind, address, baseURL, own }) => {
      const row = rows.get(id);
      const inStates = counts
        .filter(({ source }) => source === id)
        .map(({ state, pages }) => [state, pages] as const);
      return {
        id,
        kind,
        own,
        address: kind === 'folder' ? (baseURL ?? basename(address)) : address,
        state: stateOf(row),
        done: row?.done ?? 0,
        total: row?.total ?? 0,
        readAt: row?.read_at ?? undefined,
        problem: row?.problem ?? undefined,
        read: 0,
        skipped: 0,
        failed: 0,
        ...Object.fromEntries(inStates),
      };
    }),
  };
}

export const status: Route = {
  who,
  summary: "An agent's sources of knowledge, and how far each has been read.",
  async handle(c, host) {
    const { sources } = await named(c, host);
    // An editor who has just added one sees it start.
    await libraryOf(host).startReading(sources);
    return c.json(await statusOf(host.db, sources));
  },
};

const text = z
  .string()
  .max(2000)
  .regex(/^\P{Cc}*$/u, 'must hold no control character');
const pagesQuery = z.object({
  state: z.enum(['read', 'skipped', 'failed', '']).optional(),
  q: text.optional(),
  after: text.optional(),
  limit: z.coerce.number().int().min(1).max(500).default(50),
});

export const pages: Route = {
  who,
  summary: 'The pages that were read, left out or could not be read, each with the cause.',
  query: pagesQuery,
  async handle(c, host) {
    const { sources } = await named(c, host);
    const { state, q, after, limit } = parseWith(pagesQuery, c.req.query());
    let query = host.db
      .selectFrom('knowledge_pages')
      .select(['url', 'title', 'state', 'cause', 'digest', 'checked_at'])
      .where('source', 'in', idsOf(sources));
    if (state) query = query.where('state', '=', state);
    if (after) query = query.where('url', '>', after);
    if (q)
      query = query.where(
        sql<boolean>`lower(url || ' ' || title) like lower(${`%${q.replace(/[%_!]/g, '!$&')}%`}) escape '!'`,
      );
    const rows = await query
      .orderBy('url')
      .limit(limit + 1)
      .execute();
    // Two sources may hold the same page.
    const listed = new Map(rows.slice(0, limit).map((row) => [row.url, row]));
    return c.json<KnowledgePages>({
      pages: [...listed.values()].map(({ cause, digest, checked_at: checkedAt, ...page }) => ({
        ...page,
        cause: cause ?? undefined,
        isSearched: !!digest,
        checkedAt,
      })),
      next: rows.length > limit ? rows[limit - 1]?.url : undefined,
    });
  },
};

export const unanswered: Route = {
  who,
  summary: "What the site's users searched for and did not find, grouped, with nothing that says who asked.",
  async handle(c, host) {
    const { site, agent } = await named(c, host);
    await settleSearches(host.db);
    return c.json(await unansweredOf(host.db, site, agent));
  },
};

const refreshBody = z.object({
  url: z
    .string()
    .refine((url) => normalised(url), 'must be an http(s) URL')
    .optional(),
});

export const refresh: Route = {
  who,
  summary:
    'With `url`, reads that page again before it replies. Without, starts to read all sources again, and gives a 202.',
  body: refreshBody,
  async handle(c, host) {
    // A CMS tells of its changes as an editor, also where editors may change nothing.
    const { site, sources } = await named(c, host, isEditorsConcern);
    const url = normalised(parseWith(refreshBody, await host.json()).url ?? '');
    const { amount, resetsAt } = await count(host.db, `knowledge ${site}`, 1, Date.now() + minute);
    if (amount > refreshesPerMinute)
      throw new Refusal(
        429,
        'rate_limited',
        'Too many pages were refreshed. Try again in a minute.',
        resetsAt - Date.now(),
      );
    const library = libraryOf(host);
    if (!url) {
      await host.db
        .updateTable('knowledge_sources')
        .set({ due_at: asked })
        .where('id', 'in', idsOf(sources))
        .execute();
      await library.startReading(sources);
      return c.json(await statusOf(host.db, sources), 202);
    }
    const visits = await library.reader.readPage(sources, url);
    const visit = visits.find(({ state }) => state === 'read') ?? visits[0];
    if (!visit)
      throw new Refusal(422, 'not_a_source', `${url} is not among this agent's sources, or is excluded.`);
    const isStale = visits.some(({ state, sections }) => state === 'failed' && !sections) || undefined;
    return c.json<RefreshedPage>({ url, state: visit.state, cause: visit.cause, isStale });
  },
};
