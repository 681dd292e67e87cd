// How a call ends. Every path to an end goes through `settle`, which is why each call gets exactly one result.
import { stopped, type Fault, type SkipReason, type Step } from '@agent-run/protocol';
import { digest } from '../../util/json.ts';
import type { Draft } from '../../threads/draft.ts';
import type { Call, Phase, Result, Work } from '../../threads/work.ts';
import { interrupted, withUnknownOutcome } from '../../tools/faults.ts';
import { editedInput, failed, notes, notRun } from './wording.ts';

export type StepCall = Call & { step: string; cite: number };

/** The draft's own copy of the call that a task works on. */
export const storedCall = (draft: Draft, { ticket, remote, step }: Call): StepCall =>
  draft.work.run.calls.find((call) => (remote ? call.step === step : call.ticket === ticket)) as StepCall;

export const openCalls = (draft: Draft): Call[] =>
  draft.work.run.calls.filter(({ phase }) => phase !== 'settled');

/** The same for every call of one tool with one input. */
export const digestOf = ({ tool, input }: Call): string => digest([tool, input]);

/** Of a call that was entered and did not end. Only a write leaves something to check. */
export const cutOffFault = ({ write }: Call): Fault =>
  write ? withUnknownOutcome(interrupted) : interrupted;

export const callOfStep = (draft: Draft, step: string): Call | undefined =>
  draft.work.run.calls.findLast((call) => call.step === step);

/** Closes what the call's tool has asked of the person or of a client. */
export function dropRequests(draft: Draft, call: Call): void {
  if (call.question) draft.emit({ type: 'question.resolved', request: call.question, decision: 'cancelled' });
  call.question = undefined;
  dropClientCall(draft, call);
}

/** A call or an undo, as far as it has a client do its work. `run` is for one of an earlier run. */
export type OnClient = Pick<Call, 'ticket' | 'clientCall' | 'reply'> & { run?: string };

export const onClient = ({ run, undos }: Work): OnClient[] => [...run.calls, ...undos];

export function dropClientCall(draft: Draft, asker: OnClient): void {
  if (asker.clientCall) draft.emit({ type: 'tool.resolved', request: asker.clientCall.request }, asker.run);
  asker.clientCall = undefined;
}

/** Moves a call on. A phase that needs a worker gets a new ticket, which also voids the old one. */
export function setPhase(draft: Draft, call: Call, phase: Phase): void {
  dropRequests(draft, call);
  call.phase = phase;
  call.request = undefined;
  call.ticket = phase === 'checking' || phase === 'starting' ? ++draft.work.last.ticket : undefined;
}

/** `sameAs` is what counts as the same result again, where the text differs from call to call. */
export function settle(draft: Draft, call: Call, result: Result, sameAs: unknown = result.text): void {
  setPhase(draft, call, 'settled');
  const { work } = draft;
  work.run.crashes = 0;
  if (call.cite) (work.run.news ??= { messages: [] }).cite = call.cite;
  if (call.remote) return;
  if (call.told) {
    work.notes.push(notes.retried(call, result));
    return;
  }
  call.result = result;
  const key = digest([call.tool, call.input, sameAs]);
  work.run.repeats[key] = (work.run.repeats[key] ?? 0) + 1;
}

/** With word of a person's edit. */
export function settleRun(draft: Draft, call: Call, result: Result, sameAs?: unknown): void {
  settle(
    draft,
    call,
    call.original === undefined ? result : { ...result, text: result.text + editedInput(call) },
    sameAs,
  );
}

export function fail(draft: Draft, call: Call, fault: Fault, whyNoMore?: string): void {
  // An attempt that never began settles nothing about the one before it.
  const known = call.before?.inPart ? { ...fault, inPart: true } : fault;
  const error = call.before?.outcomeUnknown ? withUnknownOutcome(known) : known;
  dropRequests(draft, call);
  if (call.step) draft.emit({ type: 'step.failed', step: call.step, error });
  if (call.step && error.outcomeUnknown)
    (draft.work.unknownWrites ??= []).push({ call: digestOf(call), step: call.step });
  if (call.cite)
    draft.addEvidence({
      cite: call.cite,
      tool: call.tool,
      succeeded: false,
      input: call.input,
      output: null,
    });
  settleRun(draft, call, failed(error, whyNoMore));
}

/** The user struck the call from a plan, or rejected the plan. */
export function countVeto(draft: Draft, { write, tool }: Call): void {
  if (write) draft.amounts.push({ name: 'writes_blocked', tool });
}

export interface Closing {
  /** The words of whoever rejected it. */
  said?: string;
  cause?: Step['skipCause'];
  isStop?: boolean;
}

/** Ends an open call without its outcome, with the approval or question that waits on it. `why` is for the model. */
export function close(
  draft: Draft,
  call: Call,
  reason: SkipReason,
  why: string,
  closing: Closing = {},
): void {
  const { step, request, before, tool, state, soFar } = call;
  const { said, cause, isStop } = closing;
  dropRequests(draft, call);
  if (call.entered && call.cancels) {
    draft.work.cancellations.push({ ticket: ++draft.work.last.ticket, tool, state, step, run: draft.run.id });
    // What was cancelled cannot be gone on with, so a retry starts afresh.
    call.state = undefined;
  }
  if (soFar) {
    Object.assign(call, { soFar: undefined, gaveWay: cause === 'held' });
    return fail(draft, call, soFar, why);
  }
  const cutOff = call.entered && (call.write || (call.phase !== 'suspended' && reason !== 'given_up'));
  if (cutOff) return fail(draft, call, isStop && !call.write ? stopped : cutOffFault(call));
  call.gaveWay = cause && cause !== 'withdrawn';
  if (request && step) {
    draft.emit({
      type: 'approval.resolved',
      approval: request,
      decision: reason === 'rejected' || reason === 'expired' ? reason : 'cancelled',
      reason: said,
      by: reason === 'rejected' && draft.sender?.staff ? 'staff' : undefined,
      cause: cause === 'held' ? 'message' : cause,
    });
  } else if (request) draft.emit({ type: 'question.resolved', request, decision: 'cancelled' });

  if (step && before) {
    draft.emit({ type: 'step.failed', step, error: before });
    if (reason === 'given_up') draft.emit({ type: 'step.skipped', step, reason });
    // Nothing has changed, so a model that already knows of the failure hears nothing.
    return call.told ? setPhase(draft, call, 'settled') : settleRun(draft, call, failed(before));
  }
  if (step) draft.emit({ type: 'step.skipped', step, reason, cause });
  // A model that repeats a call which gave way is not going round in circles.
  settleRun(draft, call, notRun(why), call.gaveWay ? call.id : undefined);
}

/** Puts into the history what the model has yet to hear: the results of its last turn, then the notes. */
export function flushToHistory(draft: Draft): void {
  const { work } = draft;
  const results = work.run.calls.flatMap((call) => {
    const { id: toolCallId, tool: toolName, result } = call;
    if (!result) return [];
    call.result = undefined;
    call.told = true;
    const output = { type: result.isError ? 'error-text' : 'text', value: result.text } as const;
    return { type: 'tool-result', toolCallId, toolName, output } as const;
  });
  if (results.length > 0) draft.addHistory({ role: 'tool', content: results });
  for (const note of work.notes.splice(0)) {
    draft.addHistory({
      role: 'user',
      content: typeof note === 'string' ? [{ type: 'text', text: note }] : note,
    });
  }
}
