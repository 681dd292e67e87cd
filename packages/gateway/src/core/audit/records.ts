import type { Settings } from '../settings/settings.ts';
import { count } from '../store/counters.ts';
import type { Store } from '../store/store.ts';
import type { Details } from '../threads/draft.ts';
import { auditOf } from './audit.ts';
import { appendAudit } from '../store/audit-chain.ts';
import { updateInbox } from './inbox.ts';
import type { ChangeObserver, Recorder } from '../threads/change.ts';

/** What is kept about threads apart from their events: the audit trail, staff's inbox and what observers add. */
export interface Records {
  of: Recorder;
  /** Records something that leaves no event. */
  note(site: string, details: Details): Promise<void>;
  /** The same, for what a caller can repeat at will: only so many a minute, so that nobody can flood the trail. */
  noteThrottled(site: string, details: Details, perMinute: number): Promise<void>;
}

export function createRecords(
  { agents }: Settings,
  store: Store,
  key: string,
  observers: ChangeObserver[],
): Records {
  const note: Records['note'] = (site, details) =>
    store.write(false, (db) => appendAudit(db, [{ at: Date.now(), site, ...details }]));
  return {
    of(draft) {
      const tallies = observers.flatMap((observe) => observe(draft));
      if (!draft.changedWork) return { audit: [], tallies };
      const agent = agents.get(draft.base.row.agent);
      updateInbox(draft, agent);
      return { audit: auditOf(draft, agent, key), tallies };
    },
    note,
    async noteThrottled(site, details, perMinute) {
      const { kind, id } = details.actor;
      // Visitors share one allowance, since anyone can become a new one.
      const scope = `${details.action} ${JSON.stringify([site, kind, kind === 'visitor' ? '' : id])}`;
      if ((await count(store.db, scope, 1, Date.now() + 60_000)).amount <= perMinute)
        await note(site, details);
    },
  };
}
