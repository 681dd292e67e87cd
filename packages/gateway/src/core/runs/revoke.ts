import type { User } from '../config/types.ts';
import { actorOf } from '../audit/audit.ts';
import { storeRevocation } from '../identity/revocations.ts';
import { userIdOf } from '../identity/tokens.ts';
import type { Draft } from '../threads/draft.ts';
import { Refusal } from '../util/errors.ts';
import { advance } from './loop/advance.ts';
import { finishRun } from './loop/lifecycle.ts';
import { resolveUndoRequest } from './loop/undo-approvals.ts';
import { stopUndos } from './loop/undo.ts';
import type { Services } from './services.ts';

/** Ends a user's tokens, and stops whatever of theirs runs or waits. Gives the number of threads that had such work. */
export async function revokeUser(
  { settings, store, threads, scheduler, records }: Services,
  site: string,
  owner: string,
  by?: { user: User; staff: boolean },
): Promise<number> {
  // First, so that nothing new can start behind the search.
  await store.write(true, (db) => storeRevocation(db, site, owner));
  const actor = by ? actorOf(by.user, by.staff) : ({ kind: 'gateway' } as const);
  await records.note(site, { action: 'user.revoked', actor, user: userIdOf(owner) });
  const open = await store.db
    .selectFrom('threads')
    .select('id')
    .where('site', '=', site)
    .where('user_id', '=', owner)
    .where('activity', '!=', 'idle')
    .execute();

  function stop(draft: Draft): void {
    const agent = settings.agents.get(draft.base.row.agent);
    draft.sender = by;
    for (const request of draft.peek.undoRequests ?? [])
      resolveUndoRequest(draft, request, { decision: 'cancelled' });
    stopUndos(draft, agent);
    if (!draft.run.ended) finishRun(draft, agent, { reason: 'stopped' });
    advance(draft, agent);
  }
  for (const { id } of open) {
    await threads.changeWithRetry(id, stop).catch((error: unknown) => {
      // It has been erased meanwhile.
      if (!(error instanceof Refusal && error.status === 404)) throw error;
    });
    scheduler.wake(id);
  }
  return open.length;
}
