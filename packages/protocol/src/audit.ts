import type { RunEvent } from './events.ts';

type Audited =
  | 'run.started'
  | 'run.reopened'
  | 'run.paused'
  | 'run.resumed'
  | 'run.finished'
  | 'run.accepted'
  | 'run.rated'
  | 'message.queued'
  | 'message.resolved'
  | 'plan.updated'
  | 'review.resolved'
  | 'question.resolved'
  | 'approval.requested'
  | 'approval.resolved'
  | 'step.started'
  | 'step.finished'
  | 'step.failed'
  | 'step.skipped'
  | 'step.reopened'
  | 'undo.requested'
  | 'step.undone'
  | 'undo.failed';

/** The type of the event that an entry records, or one of the things that leave no event. */
export type AuditAction =
  | Extract<RunEvent['type'], Audited>
  /** The model called a tool that this user does not have. */
  | 'call.refused'
  /** The rows that a batch is about to run, and what has become of them. */
  | 'batch.started'
  | 'batch.settled'
  | 'request.refused'
  | 'handover.done'
  | 'handover.reopened'
  | 'thread.opened'
  | 'rounds.opened'
  | 'runs.searched'
  | 'thread.erased'
  | 'user.erased'
  | 'user.revoked'
  | 'user.restored'
  /** An editor's work on an agent's draft, and on what is live. */
  | 'content.changed'
  | 'content.discarded'
  | 'content.published'
  | 'content.restored'
  | 'trail.exported'
  | 'trail.pruned';

export interface Actor {
  /** `agent` is the model, `staff` an approver or operator, and `gateway` what happens by itself, such as expiry. */
  kind: 'user' | 'visitor' | 'staff' | 'agent' | 'gateway';
  /** Left out when a user reads about someone else. */
  id?: string;
}

/** What an entry says. It never holds conversation text, labels or a tool's output. */
export interface AuditFacts {
  at: number;
  site: string;
  action: AuditAction;
  actor: Actor;
  thread?: string;
  run?: string;
  /** The event that was stored with it. */
  seq?: number;
  agent?: string;
  /** Whose thread it is. */
  user?: string;
  step?: string;
  /** The id of a hand-over. */
  handover?: string;
  tool?: string;
  risk?: 'read' | 'write';
  /** A plan's tools, or those of the steps to undo. */
  tools?: string[];
  /** The decision, reason, rating, error kind or refusal code. */
  outcome?: string;
  /** Why an approval or a step was cancelled, or the code of a stop or of an undo's failure. */
  cause?: string;
  /** The refused command's type, or the refused route. */
  request?: string;
  edited?: boolean;
  remember?: boolean;
  /** The approval is about undoing the step. */
  undo?: boolean;
  outcomeUnknown?: boolean;
  approver?: string;
  /** The fields of the input that the tool's schema declares, the values of its `audit` fields, and a keyed digest of all of it. */
  input?: { fields: string[]; values?: Record<string, unknown>; digest: string };
  /** `batch.started`: a keyed digest of all the rows' inputs, and their `audit` values, 500 rows to an entry. */
  batch?: { rows: number; digest: string; values?: { line: number; values: Record<string, unknown> }[] };
  /** `batch.settled`: the file's lines in each state, such as `{ done: '2-40,42', failed: '41' }`. */
  lines?: Record<string, string>;
  /** `content.*`: the fields that changed, the version that was published, and the one that it brought back. */
  content?: { parts: string[]; version?: number; restored?: number };
  /** `trail.pruned`: the last entry that was removed. */
  through?: { n: number; hash: string };
}

export interface AuditEntry extends AuditFacts {
  /** Its place in the chain, from 1. */
  n: number;
  prev: string;
  hash: string;
}

/** `GET /v1/threads/:thread/audit`, oldest first, and `GET /v1/admin/audit`, newest first. Pass `next` as `cursor`. */
export interface AuditPage {
  entries: AuditEntry[];
  next?: string;
}

/** `GET /v1/admin/audit/verify?head=HASH`. */
export type Verification =
  | {
      ok: true;
      entries: number;
      /** How many of the oldest entries the trail says that retention has removed. */
      pruned?: number;
      head: { n: number; hash: string };
    }
  | { ok: false; n: number; problem: 'changed' | 'removed' | 'reordered' | 'cut_off'; message: string };
