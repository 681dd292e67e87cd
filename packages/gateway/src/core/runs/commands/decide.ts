// Whether a command is possible in the thread's state, and what it does there.
import {
  canRetry,
  changesOf,
  openApprovals,
  queuedMessages,
  trustOf,
  type Command,
  type CommandOf,
  type Step,
} from '@agent-run/protocol';
import type { Limits } from '../../config/limits.ts';
import type { ReadyAgent } from '../../settings/settings.ts';
import { Refusal } from '../../util/errors.ts';
import { callOfStep, close, setPhase } from '../loop/calls.ts';
import { dropTurn, finishRun, startRun } from '../loop/lifecycle.ts';
import { mayHaveActedUnasked, writesSoFar } from '../loop/redo.ts';
import { review } from '../loop/review.ts';
import { withdrawWrites } from '../loop/consent.ts';
import { undoRequestOf } from '../loop/undo-approvals.ts';
import { requestUndo, stopUndos } from '../loop/undo.ts';
import { notes, why } from '../loop/wording.ts';
import type { Draft } from '../../threads/draft.ts';
import { answerQuestions, claim, reply } from './replies.ts';
import { approve, reject, withdrawRequest } from './approvals.ts';
import { conflict } from './open.ts';
import type { Validated } from './validate.ts';

export interface Setting {
  agent: ReadyAgent | undefined;
  limits: Limits;
  validated: Validated;
}

function mustBeGoing(draft: Draft): void {
  if (draft.run.ended) throw conflict('run_ended', 'The run has already ended.');
}

function stepOf(draft: Draft, id: string): Step {
  const step = draft.step(id);
  if (!step) throw conflict('unknown_step', `The latest run has no step "${id}".`);
  return step;
}

function send(
  draft: Draft,
  { id, text, context, page, locale, tools = [], edit }: CommandOf<'send'>,
  { agent, limits, validated: { files } }: Setting,
): void {
  const { thread, work } = draft;
  if (edit && !draft.latest?.ended)
    throw conflict('run_going', 'A message can be edited once its run has ended. Wait for that, or stop it.');
  if (edit) mustNotBeUndoing(draft);
  work.locale = locale;
  work.pageTools = tools.filter((name) => agent?.tools.get(name)?.needsPage);
  if (context !== undefined || page)
    work.contexts.push({ message: id, json: JSON.stringify({ context, pageText: page || undefined }) });
  if (files) {
    const ids = files.map((file) => file.id);
    draft.writes.push((db) =>
      db.updateTable('files').set({ thread, expires_at: null }).where('id', 'in', ids).execute(),
    );
  }
  if (!draft.latest || draft.run.ended) return startRun(draft, agent, { id, text, files }, edit);
  if (queuedMessages(draft.run).length >= limits.queuedMessages) {
    throw new Refusal(
      429,
      'queue_full',
      `${limits.queuedMessages} messages are waiting already. Withdraw one, or let the run go on first.`,
      5000,
    );
  }
  draft.emit({ type: 'message.queued', message: id, text, files });
  answerQuestions(draft, { id, text, files });
}

function withdraw(draft: Draft, { message = '', approval }: CommandOf<'withdraw'>): void {
  if (approval) return withdrawRequest(draft, approval);
  if (!queuedMessages(draft.run).some(({ id }) => id === message))
    throw conflict('not_queued', 'That message is not queued; the assistant may have it already.');
  draft.emit({ type: 'message.resolved', message, outcome: 'withdrawn' });
}

function stop(draft: Draft, agent: ReadyAgent | undefined): void {
  const [undo] = draft.peek.undos;
  const { ended } = draft.run;
  if (!undo) mustBeGoing(draft);
  // An undo that staff have approved, and that only waits its turn, is no part of the run.
  else if (ended || undo.ticket) stopUndos(draft, agent);
  if (!ended) finishRun(draft, agent, { reason: 'stopped' });
}

function mustNotBeUndoing(draft: Draft): void {
  if (draft.peek.undos.length > 0) throw conflict('undo_going', 'An undo is under way. Wait for it to end.');
}

function reopen(draft: Draft): void {
  mustNotBeUndoing(draft);
  if (openApprovals(draft.run).length > 0)
    throw conflict('undo_going', 'An undo waits for staff. Withdraw it first, or wait.');
  const { seq } = draft.emit({ type: 'run.reopened' });
  Object.assign(draft.work.run, {
    reopenedSeq: seq,
    round: 0,
    repeats: {},
    crashes: 0,
    earlierWrites: writesSoFar(draft),
  });
}

function retryAnswer(draft: Draft, agent: ReadyAgent | undefined): void {
  const { reason, error } = draft.run.ended ?? {};
  if (!reason)
    throw conflict('run_going', 'The run is still going. Name a failed step, or wait for it to end.');
  draft.amounts.push({ name: 'user_retries' });
  if (reason === 'rejected')
    throw conflict('cannot_retry', 'The plan was rejected. Send a new message instead.');
  if (reason === 'stopped') draft.work.run.answerOnly = undefined;
  reopen(draft);
  // After an error the history already ends where the model has to go on.
  if (reason === 'error' && error?.kind !== 'loop') return;
  draft.work.notes.push(notes.answerAgain);
  if (reason === 'completed' && changesOf(draft.run).length > 0) draft.work.run.rewriting = true;
  // Handed the user's words again, it would act on them again.
  if (reason === 'completed' && mayHaveActedUnasked(draft, agent)) {
    draft.work.run.news = { messages: [], note: notes.answerAgain };
    return;
  }
  const latest = draft.run.messages.findLast(({ state }) => state === 'delivered')?.id ?? draft.run.message;
  draft.work.run.news = { messages: latest ? [latest] : [] };
}

function retryStep(draft: Draft, id: string): void {
  const step = stepOf(draft, id);
  const call = callOfStep(draft, id);
  if (!call || !canRetry(step))
    throw conflict('cannot_retry', 'Only a step that has failed can be tried again.');
  if (draft.run.ended?.reason === 'stopped') draft.work.run.answerOnly = true;
  if (draft.run.ended) reopen(draft);
  draft.work.run.rewriting = undefined;
  if (!call.write) withdrawWrites(draft);
  draft.amounts.push({ name: 'user_retries', tool: call.tool });
  if (call.write) draft.amounts.push({ name: 'writes_proposed', tool: call.tool });
  // An answer that is being written lacks this step's result.
  dropTurn(draft);
  draft.emit({ type: 'step.reopened', step: id });
  Object.assign(call, {
    result: undefined,
    entered: false,
    reply: undefined,
    before: step.error,
    mustAsk: call.write,
    approved: false,
    gaveWay: false,
    grant: undefined,
    again: undefined,
  });
  setPhase(draft, call, 'new');
}

function skip(draft: Draft, id: string): void {
  const step = stepOf(draft, id);
  const call = callOfStep(draft, id);
  if (step.state === 'done' || step.state === 'skipped' || step.state === 'undone')
    throw conflict('cannot_skip', 'The step has already ended.');
  if (step.state === 'running' && call?.write)
    throw conflict('cannot_skip', 'This change is being made now. Stop the run to cut it off.');
  if (call && call.phase !== 'settled') return close(draft, call, 'given_up', why.skipped);
  draft.emit({ type: 'step.skipped', step: id, reason: 'given_up' });
  if (!call) draft.work.notes.push(notes.skipped(step));
}

export function decide(draft: Draft, command: Command, setting: Setting): void {
  const { agent, validated, limits } = setting;
  draft.earlier = validated.earlier?.run;
  const about = draft.earlier ?? draft.latest;
  const undoRequest = 'approval' in command ? undoRequestOf(draft.peek, command.approval) : undefined;
  if (command.run !== undefined && command.run !== (undoRequest?.undo.run ?? about?.id))
    throw conflict('stale_run', `"${command.run}" is not the latest run.`);

  switch (command.type) {
    case 'send':
      return send(draft, command, setting);
    case 'withdraw':
      return withdraw(draft, command);
    case 'review':
      return review(draft, agent, command);
    case 'approve':
    case 'revise':
      return approve(draft, command, validated.approval, limits);
    case 'reject':
      return reject(draft, command);
    case 'reply':
      return reply(draft, command);
    case 'claim':
      return claim(draft, command);
    case 'retry':
      return command.step === undefined ? retryAnswer(draft, agent) : retryStep(draft, command.step);
    case 'skip':
      return skip(draft, command.step);
    case 'pause':
      mustBeGoing(draft);
      if (draft.run.pause) throw conflict('already_paused', 'The run is paused already.');
      draft.emit({ type: 'pause.requested' });
      return;
    case 'resume':
      if (!draft.run.pause) throw conflict('not_paused', 'The run is not paused.');
      draft.emit({ type: 'run.resumed' });
      return;
    case 'stop':
      return stop(draft, agent);
    case 'undo':
      if (!about || !draft.run.ended)
        throw conflict('run_going', 'Undo works between runs. Wait for this one to end, or stop it.');
      mustNotBeUndoing(draft);
      if (validated.earlier && validated.earlier.seq !== draft.seq)
        throw conflict('undo_going', 'The conversation has just changed. Try again.');
      return requestUndo(draft, about, command.step, limits);
    case 'accept':
      if (!about || trustOf(about) !== 'verified')
        throw conflict('cannot_accept', 'Only a verified answer that awaits sign-off can be accepted.');
      draft.emit({ type: 'run.accepted' }, about.id);
      return;
    case 'feedback':
      if (!about?.ended) throw conflict('run_going', 'The run is still going. Rate it when it has ended.');
      draft.emit({ type: 'run.rated', rating: command.rating, comment: command.comment }, about.id);
      return;
    default:
      command satisfies never;
  }
}
