import type { AttachedFile, Fault, FieldsOf, PlannedStep, View } from './events.ts';

export type StepState = 'pending' | 'waiting' | 'running' | 'done' | 'failed' | 'skipped' | 'undone';
export type SkipReason = NonNullable<FieldsOf<'step.skipped'>['reason']>;

export interface Step extends PlannedStep {
  state: StepState;
  input?: unknown;
  output?: unknown;
  /** `output` is only the start of the result. */
  cut?: boolean;
  /** The N by which an answer cites this step as `[^N]`; counted across the thread. */
  cite?: number;
  progress?: Omit<FieldsOf<'step.progress'>, 'step'>;
  error?: Fault;
  skipped?: SkipReason;
  skipCause?: FieldsOf<'step.skipped'>['cause'];
  startedAt?: number;
  endedAt?: number;
  text?: string;
  views?: View[];
  images?: string[];
  /** A call that waits for the page or the bridge to claim it. */
  clientCall?: FieldsOf<'tool.requested'>;
  undoUntil?: number;
  undoLabel?: string;
  /** The open approval in which staff decide on its undo. */
  undoApproval?: string;
  /** An undo is in line or at work. */
  undoing?: boolean;
  /** Why the last undo failed. The step is then still `done`. */
  undoError?: Fault;
}

export interface Approval extends Omit<FieldsOf<'approval.requested'>, 'approval'> {
  id: string;
  /** Absent while the approval is open. */
  decision?: FieldsOf<'approval.resolved'>['decision'];
  /** The step's label when this was asked. An edit gives the step a new one. */
  label?: string;
  /** It was approved with an edit. `input` is then what runs, and `proposed` what was asked. */
  edited?: boolean;
  proposed?: unknown;
  by?: 'staff';
  cause?: FieldsOf<'approval.resolved'>['cause'];
  reason?: string;
}

export interface Question extends Omit<FieldsOf<'question.asked'>, 'request'> {
  id: string;
  /** It was asked before any step had begun. */
  opening?: true;
  /** Absent while the question is open. */
  decision?: FieldsOf<'question.resolved'>['decision'];
  value?: unknown;
}

/** What the person wrote while the run was going. */
export interface Message {
  id: string;
  text: string;
  files?: AttachedFile[];
  state: 'queued' | FieldsOf<'message.resolved'>['outcome'];
}

export interface Part {
  id: string;
  text: string;
  /** The model said this on its way to more work, so it is not the answer. */
  aside?: boolean;
}

export interface Rating extends FieldsOf<'run.rated'> {
  /** The text that was rated. */
  answer?: string;
}

export interface Run extends FieldsOf<'run.started'> {
  id: string;
  startedAt: number;
  round: number;
  maxRounds?: number;
  steps: Step[];
  approvals: Approval[];
  questions: Question[];
  messages: Message[];
  parts: Part[];
  review?: 'open' | FieldsOf<'review.resolved'>['decision'];
  pause?: 'requested' | 'paused';
  /** The model call is waiting to be tried again. */
  wait?: FieldsOf<'model.waiting'>;
  /** The model's server is loading it. */
  loading?: boolean;
  /** The names of attached files that the model could not take. */
  unread?: string[];
  checked?: FieldsOf<'answer.checked'>;
  /** Something has changed since the answer was checked. */
  outdated?: boolean;
  accepted?: boolean;
  /** "Undo all" was asked for, so the steps with an `undoError` are what it could not take back. */
  undoAll?: boolean;
  /** The rating of the answer as it stands. */
  feedback?: FieldsOf<'run.rated'>;
  /** The ratings of answers that were written again since, oldest first. */
  earlierRatings?: Rating[];
  ended?: FieldsOf<'run.finished'> & { at: number };
}

export interface Thread {
  seq: number;
  runs: Run[];
}

export const emptyThread: Thread = { seq: 0, runs: [] };
