import { randomUUID } from 'node:crypto';
import { openApprovals, queuedMessages, type Fault } from '@agent-run/protocol';
import type { ReadyAgent } from '../../settings/settings.ts';
import type { Draft } from '../../threads/draft.ts';
import { tasksOf, type Call } from '../../threads/work.ts';
import { questionOf } from './builtins.ts';
import { close, setPhase, openCalls, flushToHistory } from './calls.ts';
import { clearPart, finishRun, addUserMessage } from './lifecycle.ts';
import { answerStep } from './requests.ts';
import { failUndo } from './undo.ts';
import { notes, why } from './wording.ts';

const sameResultLimit = 3;
const unplannedRounds = 8;
const agentGone: Fault = {
  kind: 'permission_denied',
  code: 'agent_gone',
  message: 'This assistant is no longer available.',
};

/** Decides what the run does next, from its state alone. It follows every change to a thread's work. */
export function advance(draft: Draft, agent: ReadyAgent | undefined): void {
  if (!agent && draft.peek.cancellations.length > 0) draft.work.cancellations = [];
  if (!agent) while (draft.peek.undos.length > 0) failUndo(draft, agentGone);
  const [undo] = draft.peek.undos;
  if (undo && !undo.ticket) draft.work.undos[0] = { ...undo, ticket: ++draft.work.last.ticket };
  if (undo || draft.run.ended) return;
  if (!agent) {
    finishRun(draft, agent, {
      reason: 'error',
      error: agentGone,
    });
    return advance(draft, agent);
  }
  expireApprovals(draft);
  yieldToMessages(draft);
  if (draft.run.pause) {
    if (draft.run.pause === 'requested' && tasksOf(draft.work).length === 0)
      draft.emit({ type: 'run.paused' });
    return;
  }
  if (draft.run.review === 'open') return;
  startCalls(draft);
  if (openCalls(draft).length === 0 && !draft.work.run.turn) startRound(draft, agent);
}

function expireApprovals(draft: Draft): void {
  for (const { id, expiresAt = Infinity } of openApprovals(draft.run)) {
    const call = openCalls(draft).find(({ request }) => request === id);
    if (call && expiresAt <= draft.now) close(draft, call, 'expired', why.expired);
  }
}

/** Someone who writes instead of deciding wants to be heard first, so nothing is left waiting for them. */
function yieldToMessages(draft: Draft): void {
  for (const call of openCalls(draft)) {
    const [message] = queuedMessages(draft.run);
    const question = draft.run.questions.find(({ id }) => id === call.question);
    if (!message || !question) continue;
    if (!question.choices && !question.schema && !question.view && !message.files) {
      // A tool that asked for free text has its reply, whichever box it was typed into.
      draft.emit({ type: 'message.resolved', message: message.id, outcome: 'replied' });
      answerStep(draft, call, { value: message.text });
      draft.addEvidence(message.text);
    } else if (call.phase === 'suspended') close(draft, call, 'cancelled', why.message);
    else answerStep(draft, call);
  }
  if (queuedMessages(draft.run).length === 0) return;
  const reviewing = draft.run.review === 'open';
  if (reviewing) draft.emit({ type: 'review.resolved', decision: 'cancelled' });
  for (const call of openCalls(draft)) {
    const unasked = call.phase === 'new' && (reviewing || !call.step);
    // Asking staff how it is going must not take the request out of their inbox.
    const forStaff = draft.run.approvals.some(({ id, approver }) => approver && id === call.request);
    if ((call.phase === 'asked' && !forStaff) || unasked) close(draft, call, 'cancelled', why.message);
  }
}

function startCalls(draft: Draft): void {
  const open = openCalls(draft);
  const reads = open.filter(({ write }) => !write);
  for (const call of reads) {
    if (call.phase === 'cleared') setPhase(draft, call, 'starting');
    else if (call.phase === 'new' && call.step) setPhase(draft, call, 'checking');
    else if (call.phase === 'new') ask(draft, call);
  }
  if (reads.length > 0) return;

  // The plan's order counts, since a review may have changed it.
  const place = (call: Call): number => draft.run.steps.findIndex(({ id }) => id === call.step);
  open.sort((a, b) => place(a) - place(b));
  // Checked one at a time, so that approvals appear in the order in which they will run.
  const unchecked = open.find(({ phase }) => phase === 'new' || phase === 'checking');
  if (unchecked?.phase === 'new') setPhase(draft, unchecked, 'checking');
  const [first] = open;
  const busy = open.some(({ phase }) => phase === 'starting' || phase === 'running' || phase === 'suspended');
  if (first?.phase === 'cleared' && !busy) setPhase(draft, first, 'starting');
}

function ask(draft: Draft, call: Call): void {
  setPhase(draft, call, 'asked');
  call.request = randomUUID();
  draft.emit({ type: 'question.asked', request: call.request, ...questionOf(call.input) });
}

function startRound(draft: Draft, { definition }: ReadyAgent): void {
  const { work } = draft;
  // Many models make one call a turn, so each planned step may need a round of its own.
  const maxRounds = definition.maxRounds ?? unplannedRounds + (work.run.longestPlan ?? 0);
  for (const message of queuedMessages(draft.run)) {
    draft.emit({ type: 'message.resolved', message: message.id, outcome: 'delivered' });
    addUserMessage(draft, message);
  }
  work.contexts = [];
  const round = ++work.run.round;
  const looping = Object.values(work.run.repeats).some((times) => times >= sameResultLimit);
  const last = looping ? 'loop' : round > maxRounds ? 'rounds' : undefined;
  if (last) work.notes.push(notes.lastTurn);
  flushToHistory(draft);
  clearPart(draft);
  work.run.turn = { ticket: ++work.last.ticket, last };
  draft.emit({ type: 'round.started', round: Math.min(round, maxRounds), maxRounds });
}
