import {
  apply,
  type Approval,
  type EventBody,
  type EventOf,
  type Run,
  type RunEvent,
  type Step,
  type AuditFacts,
} from '@agent-run/protocol';
import type { User } from '../config/types.ts';
import type { HistoryMessage } from '../models/types.ts';
import type { Commit } from '../store/commit.ts';
import type { ThreadRow } from '../store/reads.ts';
import type { StoredResult } from '../store/evidence.ts';
import type { ToolResult } from '../trust/types.ts';
import type { Tail } from './tail.ts';
import type { Work } from './work.ts';

/** A thread as it is stored: enough to decide what happens next. */
export interface ThreadState {
  row: ThreadRow;
  seq: number;
  /** The latest run. */
  run?: Run;
  work: Work;
  tail?: Tail;
}

export type Details = Omit<AuditFacts, 'at' | 'site'>;

/** Something to count that no event tells. `at` is the start of its run, if that is not the latest. */
export interface Amount {
  name: 'writes_proposed' | 'writes_blocked' | 'writes_undone' | 'tool_retries' | 'user_retries';
  tool?: string;
  at?: number;
}

export const runId = (number: number): string => `r${number}`;
export const runNumber = (id: string): number => Number(id.slice(1));

/**
 * A change to a thread while it is being decided. Deciding is synchronous and touches nothing outside the draft, so a
 * draft that is refused or loses a race is simply dropped.
 */
export class Draft {
  readonly base: ThreadState;
  readonly now = Date.now();
  readonly events: RunEvent[] = [];
  readonly writes: Commit['writes'] = [];
  /** For the audit trail and the numbers: what the events do not say. */
  readonly audit: Details[] = [];
  readonly amounts: Amount[] = [];
  /** Who sent the command that this change carries out. `staff` decide for someone else. */
  sender?: { user: User; staff: boolean };
  /** An earlier run that the command is about, as it is stored. */
  earlier?: Run;
  /** What only staff see of the approvals that this change asks of them. */
  readonly forStaff = new Map<string, Pick<Approval, 'input' | 'preview' | 'previous'> & { since: number }>();
  readonly #runs = new Map<string, Run>();
  /** Must survive a power cut, and not just the end of the process. */
  durable = false;
  seq: number;
  latest?: Run;
  /** Present once the work has been opened for change. */
  changedWork?: Work;

  constructor(base: ThreadState) {
    this.base = base;
    this.seq = base.seq;
    this.latest = base.run;
  }

  get thread(): string {
    return this.base.row.id;
  }

  get run(): Run {
    if (!this.latest) throw new Error('The thread has no run yet.');
    return this.latest;
  }

  /** For changing. It is copied on first use, so that streaming text does not pay for it. */
  get work(): Work {
    return (this.changedWork ??= structuredClone(this.base.work));
  }

  get isEmpty(): boolean {
    return !this.changedWork && this.events.length + this.writes.length + this.amounts.length === 0;
  }

  /** For reading only. */
  get peek(): Work {
    return this.changedWork ?? this.base.work;
  }

  /** A run as this change leaves it, if it is in memory. */
  runNamed(id: string): Run | undefined {
    return this.#runs.get(id) ?? [this.base.run, this.earlier].find((run) => run?.id === id);
  }

  /** Records something for the trail in the place of the latest event. */
  record(details: Details): void {
    this.audit.push({ run: this.run.id, seq: this.seq, ...details });
  }

  step(id: string | undefined): Step | undefined {
    return this.run.steps.find((step) => step.id === id);
  }

  emit<Body extends EventBody>(body: Body, run = this.run.id): EventOf<Body['type']> {
    const event = { seq: ++this.seq, at: this.now, run, ...body } as RunEvent;
    this.events.push(event);
    const before = this.runNamed(run);
    const [after] = apply({ seq: 0, runs: before ? [before] : [] }, event).runs;
    if (after) this.#runs.set(run, after);
    if (event.type === 'run.started' || run === this.latest?.id) this.latest = after;
    return event as EventOf<Body['type']>;
  }

  addHistory(message: HistoryMessage): void {
    const row = { thread: this.thread, n: ++this.work.last.history, json: JSON.stringify(message) };
    this.writes.push((db) => db.insertInto('history').values(row).execute());
  }

  /** A tool's result or the user's words, which belong to the event just emitted. */
  addEvidence(evidence: ToolResult | string): void {
    const cite = typeof evidence === 'string' ? null : evidence.cite;
    this.addStoredEvidence({ cite, json: JSON.stringify(evidence) });
  }

  addStoredEvidence(stored: StoredResult): void {
    const row = { thread: this.thread, seq: this.seq, ...stored };
    this.writes.push((db) => db.insertInto('evidence').values(row).execute());
  }

  /** Stores a finished part as one event, in the place of its last delta. */
  fold(last: EventOf<'text.delta'>, text: string): void {
    const { thread } = this;
    const json = JSON.stringify({ ...last, offset: 0, text });
    // What the part held when the run ended stays, since a rating may be of that.
    const { reopenedSeq = 0 } = this.peek.run;
    this.writes.push(async (db) => {
      await db
        .deleteFrom('events')
        .where('thread', '=', thread)
        .where('run', '=', runNumber(last.run))
        .where('part', '=', last.part)
        .where('seq', '>', reopenedSeq)
        .where('seq', '<', last.seq)
        .execute();
      await db
        .updateTable('events')
        .set({ json })
        .where('thread', '=', thread)
        .where('seq', '=', last.seq)
        .execute();
    });
  }
}
