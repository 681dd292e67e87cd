// Finding, opening and erasing conversations. Each leaves an entry in the trail.
import type { User } from '../../../core/config/types.ts';
import { Refusal } from '../../../core/util/errors.ts';
import { actorOf } from '../../../core/audit/audit.ts';
import { openedBy } from '../../../shared/staff.ts';
import { readRounds } from '../rounds/read.ts';
import { searchRuns } from '../runs.ts';
import { readRunLines, readThread, type ThreadRow } from '../../../core/store/reads.ts';
import { runNumber } from '../../../core/threads/draft.ts';
import { ndjson } from '../../../core/http/feed.ts';
import { threadNotFound } from '../../../core/threads/threads.ts';
import { parseWith } from '../../../core/http/http.ts';
import { runParam, threadId } from '../../../core/http/params.ts';
import type { Route, RouteContext, RouteHost, Host } from '../../../core/extension.ts';
import { eventSchema } from '@agent-run/protocol';
import { adminQueries, namedOwner } from './queries.ts';

const runNotFound = (run: string): Refusal =>
  new Refusal(404, 'run_not_found', `The thread has no run "${run}".`);

async function siteThread(c: RouteContext, host: Host, { site }: User): Promise<ThreadRow> {
  const row = await readThread(host.db, threadId(c));
  if (row?.site !== site) throw threadNotFound();
  return row;
}

export const search: Route = {
  who: ['operator', 'debugger'],
  summary: 'Searches the runs.',
  query: adminQueries.runs,
  async handle(c, host) {
    const user = await host.user();
    const query = parseWith(adminQueries.runs, c.req.query());
    // The list shows how each run starts, so looking at it is on record too.
    await host.audit.noteThrottled(user.site, { action: 'runs.searched', actor: actorOf(user, true) }, 1);
    return c.json(await searchRuns(host, user.site, query));
  },
};

export const replay: Route = {
  who: ['operator', 'debugger'],
  summary: 'Replays a run, and records that it was opened.',
  reply: eventSchema,
  async handle(c, host) {
    const user = await host.user();
    const row = await siteThread(c, host, user);
    const run = parseWith(runParam, c.req.param('run'));
    const lines = await readRunLines(host.db, row.id, runNumber(run));
    if (lines.length === 0) throw runNotFound(run);
    await host.audit.note(user.site, { ...openedBy(user, row), run });
    return c.body(lines.map((line) => ndjson.event(line)).join('') + ndjson.signal({ type: 'idle' }), 200, {
      'Content-Type': ndjson.contentType,
    });
  },
};

/** Reads what only a debugger may see of a run, and records that. */
async function inspected<Found>(
  c: RouteContext,
  host: RouteHost,
  read: (row: ThreadRow, run: number) => Promise<Found | undefined>,
): Promise<Found> {
  const user = await host.user();
  const row = await siteThread(c, host, user);
  const run = parseWith(runParam, c.req.param('run'));
  const found = await read(row, runNumber(run));
  if (!found) throw runNotFound(run);
  await host.audit.note(user.site, { ...openedBy(user, row), action: 'rounds.opened', run });
  return found;
}

export const rounds: Route = {
  who: 'debugger',
  summary: "What a run's model was sent and what it replied. Records that this was opened.",
  async handle(c, host) {
    const { prices } = host.settings.config;
    return c.json(await inspected(c, host, (row, run) => readRounds(host.db, row, run, prices)));
  },
};

export const exportCase: Route = {
  who: 'debugger',
  summary: 'A run as a file of cases for `agent-run eval`. Records that its rounds were opened.',
  reply: 'application/yaml',
  async handle(c, host) {
    const { writeCase } = await import('../case.ts');
    const text = await inspected(c, host, (row, run) => writeCase(host, row, run));
    return c.body(text, 200, { 'Content-Type': 'application/yaml; charset=utf-8' });
  },
};

export const picture: Route = {
  who: ['operator', 'debugger'],
  summary: "An image of a thread's, for its replay.",
  reply: 'image/*',
  async handle(c, host) {
    const user = await host.user();
    const row = await siteThread(c, host, user);
    const file = await host.db
      .selectFrom('files')
      .select(['type', 'data'])
      .where('id', '=', c.req.param('id') ?? '')
      .where('thread', '=', row.id)
      .executeTakeFirst();
    if (!file?.type.startsWith('image/')) throw new Refusal(404, 'file_not_found', 'There is no such image.');
    await host.audit.note(user.site, openedBy(user, row));
    return c.body(Buffer.from(file.data, 'base64'), 200, { 'Content-Type': file.type });
  },
};

export const eraseThread: Route = {
  who: 'operator',
  summary: 'Erases a thread.',
  status: 204,
  async handle(c, host) {
    const user = await host.user();
    await host.eraseThreads([await siteThread(c, host, user)], actorOf(user, true));
    return c.body(null, 204);
  },
};

export const eraseUser: Route = {
  who: 'operator',
  summary: "Erases all of a user's threads and files.",
  async handle(c, host) {
    const user = await host.user();
    return c.json({ threads: await host.eraseUser(user.site, namedOwner(c), actorOf(user, true)) });
  },
};
