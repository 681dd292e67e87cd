// Word search nearly always finds something, so a search was in vain if the answer made no use of what it found.
import { setImmediate } from 'node:timers/promises';
import type { Run } from '@agent-run/protocol';
import type { Db } from '../../../core/store/database.ts';
import { readRuns } from '../../../core/store/reads.ts';
import { runNumber } from '../../../core/threads/draft.ts';
import type { ExtensionContext } from '../../../core/tools/context.ts';
import { day } from '../../../core/util/durations.ts';
import { masked } from './mask.ts';

export const toolName = 'search_knowledge';
const keptMs = 90 * day;
const batch = 200;

/** A run counts once, with its first query, which is nearest to the question. */
export function recordSearch(
  context: ExtensionContext,
  agent: string,
  query: string,
  urls: string[],
): Promise<void> {
  const { thread, user } = context;
  const found = urls.map((url) => `${url}\n`).join('');
  const row = { thread, run: runNumber(context.run), site: user.site, agent, at: Date.now(), found };
  return context.write([
    (db) =>
      db
        .insertInto('knowledge_searches')
        .values({ ...row, query: masked(query, user) })
        .onConflict((on) =>
          on.columns(['thread', 'run']).doUpdateSet((eb) => ({
            found: eb(eb.fn.coalesce('knowledge_searches.found', eb.val('')), '||', found),
          })),
        )
        .execute(),
  ]);
}

function wasInVain({ steps, parts, ended }: Run, urls: string[]): boolean {
  const answer = parts.map(({ text }) => text).join('\n');
  if (urls.length === 0) return true;
  const cites = steps.filter(({ tool }) => tool === toolName).map(({ cite }) => cite);
  const isCited = [...answer.matchAll(/\^(\d+)/g)].some(([, cite]) => cites.includes(Number(cite)));
  return ended?.reason === 'completed' && !isCited && !urls.some((url) => answer.includes(url));
}

/** Of the runs that have ended, keeps those whose search was in vain, and forgets the others. */
export async function settleSearches(db: Db): Promise<void> {
  const open = await db
    .selectFrom('knowledge_searches as searches')
    .innerJoin('threads', 'threads.id', 'searches.thread')
    .select(['searches.thread', 'searches.run', 'found'])
    .where('found', 'is not', null)
    // A run has ended if its thread is idle, or has a later one.
    .where((eb) =>
      eb('activity', '=', 'idle').or(
        eb.exists(
          eb
            .selectFrom('events')
            .select('seq')
            .whereRef('events.thread', '=', 'searches.thread')
            .whereRef('events.run', '>', 'searches.run'),
        ),
      ),
    )
    .limit(batch)
    .execute();
  for (const { thread, run, found } of open) {
    const [replayed] = (await readRuns(db, thread, 1, run + 1)).runs;
    const change =
      replayed && wasInVain(replayed, found?.split('\n').filter(Boolean) ?? [])
        ? db
            .updateTable('knowledge_searches')
            .set({ found: null })
            .where('thread', '=', thread)
            .where('run', '=', run)
        : db.deleteFrom('knowledge_searches').where('thread', '=', thread).where('run', '=', run);
    await change.execute();
    await setImmediate();
  }
  if (open.length === batch) await settleSearches(db);
}

export async function expireSearches(db: Db): Promise<void> {
  await db
    .deleteFrom('knowledge_searches')
    .where('at', '<', Date.now() - keptMs)
    .execute();
}
