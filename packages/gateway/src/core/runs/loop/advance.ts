import { randomUUID } from 'node:crypto';
import { openApprovals, queuedMessages, type Fault } from '@agent-run/protocol';
import type { ReadyAgent } from '../../settings/settings.ts';
import type { Draft } from '../../threads/draft.ts';
import { tasksOf, type Call, type Undo } from '../../threads/work.ts';
import { questionOf } from './builtins.ts';
import { close, setPhase, openCalls, flushToHistory } from './calls.ts';
import { clearPart, finishRun, addUserMessage } from './lifecycle.ts';
import { isUnclaimed, isWithStaff, yieldToMessage } from './consent.ts';
import { expireUndoRequests } from './undo-approvals.ts';
import { failUndo } from './undo.ts';
import { allowRepeats } from './redo.ts';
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
  expireUndoRequests(draft);
  const [undo] = draft.peek.undos;
  // Staff may approve an undo in the middle of a later run. It then waits for what is at work, and all else waits for it.
  const startUndo = (): void => {
    if (!undo?.ticket && !draft.peek.credential?.awaited && tasksOf(draft.peek).length === 0)
      (draft.work.undos[0] as Undo).ticket = ++draft.work.last.ticket;
  };
  if (draft.run.ended) return undo && startUndo();
  if (!agent) {
    finishRun(draft, agent, {
      reason: 'error',
      error: agentGone,
    });
    return advance(draft, agent);
  }
  expireApprovals(draft);
  yieldToMessages(draft);
  if (undo) return startUndo();
  if (draft.run.pause) {
    if (draft.run.pause !== 'requested' || tasksOf(draft.work).length > 0) return;
    draft.emit({ type: 'run.paused' });
    return;
  }
  if (draft.run.review === 'open') return;
  startCalls(draft);
  // A remote call runs in the next turn, once the person has decided.
  const awaited = openCalls(draft).filter(({ phase, remote }) => !remote || phase === 'asked');
  const { run, cancellations } = draft.work;
  // A cancellation may have something to tell the model.
  if (awaited.length + cancellations.length === 0 && !run.turn) startRound(draft, agent);
}

function expireApprovals(draft: Draft): void {
  for (const { id, expiresAt = Infinity } of openApprovals(draft.run)) {
    const call = openCalls(draft).find(({ request }) => request === id);
    if (call && expiresAt <= draft.now) close(draft, call, 'expired', why.expired);
  }
}

/** Someone who writes instead of deciding wants to be heard first, so nothing is left waiting for them. */
function yieldToMessages(draft: Draft): void {
  if (queuedMessages(draft.run).length === 0) return;
  const reviewing = draft.run.review === 'open';
  if (reviewing) draft.emit({ type: 'review.resolved', decision: 'cancelled' });
  for (const call of openCalls(draft)) {
    const { phase, write, entered } = call;
    const unasked = phase === 'new' && (reviewing || !call.step);
    const setsOut = (!entered || call.soFar) && (phase === 'checking' || phase === 'starting');
    const aboutToWrite = write && (setsOut || isUnclaimed(call));
    const showsQuestion = draft.run.questions.some(({ id, view }) => view && id === call.question);
    if ((phase === 'asked' || unasked || aboutToWrite || showsQuestion) && !isWithStaff(draft, call))
      yieldToMessage(draft, call);
  }
}

const localCalls = (draft: Draft): Call[] => openCalls(draft).filter(({ remote }) => !remote);

function startCalls(draft: Draft): void {
  const open = localCalls(draft);
  const reads = open.filter(({ write }) => !write);
  for (const call of reads) {
    if (call.phase === 'cleared') setPhase(draft, call, 'starting');
    else if (call.phase === 'new' && call.step) setPhase(draft, call, 'checking');
    else if (call.phase === 'new') ask(draft, call);
  }
  if (reads.length === 0) return startWrites(draft);
  // A write that has begun, and rested for a pause or a restart, does not wait for a read that was retried meanwhile.
  const resting = open.find(({ write, entered, phase }) => write && entered && phase === 'cleared');
  if (resting) setPhase(draft, resting, 'starting');
}

function startWrites(draft: Draft): void {
  const unread = queuedMessages(draft.run).length > 0;
  // They are held only when their turn has come, since until then the message may be withdrawn.
  if (unread && !localCalls(draft).some(({ entered, soFar }) => entered && !soFar))
    for (const call of localCalls(draft)) if (!isWithStaff(draft, call)) yieldToMessage(draft, call);
  const open = localCalls(draft).filter((call) => !unread || call.entered || isWithStaff(draft, call));

  // The plan's order counts, since a review may have changed it.
  const place = (call: Call): number => draft.run.steps.findIndex(({ id }) => id === call.step);
  // One that has begun comes first, or a retry of an earlier step would run in the middle of it.
  open.sort((a, b) => Number(!!b.entered) - Number(!!a.entered) || place(a) - place(b));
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

function startRound(draft: Draft, { definition, runner }: ReadyAgent): void {
  const { work } = draft;
  // Many models make one call a turn, so each planned step may need a round of its own.
  const maxRounds = definition.maxRounds ?? unplannedRounds + (work.run.longestPlan ?? 0);
  for (const message of queuedMessages(draft.run)) {
    draft.emit({ type: 'message.resolved', message: message.id, outcome: 'delivered' });
    addUserMessage(draft, message);
    work.run.answerOnly = undefined;
    allowRepeats(draft);
  }
  if (runner) work.run.context = work.contexts.at(-1)?.json ?? work.run.context;
  work.contexts = [];
  const round = ++work.run.round;
  const looping = Object.values(work.run.repeats).some((times) => times >= sameResultLimit);
  const last = work.run.answerOnly ? 'stopped' : looping ? 'loop' : round > maxRounds ? 'rounds' : undefined;
  if (last) work.notes.push(notes.lastTurn);
  flushToHistory(draft);
  clearPart(draft);
  work.run.turn = { ticket: ++work.last.ticket, last };
  draft.emit({ type: 'round.started', round: Math.min(round, maxRounds), maxRounds });
}
