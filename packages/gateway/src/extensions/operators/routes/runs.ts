import { Hono } from 'hono';
import { z } from 'zod';
import type { User } from '../../../core/config/types.ts';
import { Refusal } from '../../../core/util/errors.ts';
import { ownerId, userIdOf } from '../../../core/identity/tokens.ts';
import { actorOf } from '../../../core/audit/audit.ts';
import { searchRuns } from '../runs.ts';
import { readRunLines, readThread, type ThreadRow } from '../../../core/store/reads.ts';
import { runNumber } from '../../../core/threads/draft.ts';
import { eraseThreads, eraseUser } from '../../../core/runs/erase.ts';
import { ndjson } from '../../../core/http/feed.ts';
import { threadNotFound } from '../../../core/threads/threads.ts';
import { parseWith, type Api, type ApiContext } from '../../../core/http/http.ts';
import { runParam, threadId } from '../../../core/http/params.ts';
import { adminQueries } from './queries.ts';
import { operator } from './staff.ts';

async function siteThread(c: ApiContext, { site }: User): Promise<ThreadRow> {
  const row = await readThread(c.var.services.store.db, threadId(c));
  if (row?.site !== site) throw threadNotFound();
  return row;
}

/** Finding, opening and erasing conversations. Each leaves an entry in the trail. */
export const runRoutes = new Hono<Api>()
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
  });
