import { queuedMessages, type FieldsOf, type Message } from '@agent-run/protocol';
import { toOrigins, type ReadyAgent } from '../../settings/settings.ts';
import { fileReference } from './attachments.ts';
import { digest } from '../../util/json.ts';
import { toolsFor } from '../sources.ts';
import { runId, runNumber, type Draft } from '../../threads/draft.ts';
import { dayOf, newRunWork } from '../../threads/work.ts';
import type { UserPart } from '../../models/types.ts';
import { close, openCalls, flushToHistory } from './calls.ts';
import { openSteps } from './plan.ts';
import { canBeReplaced, mayHaveActedUnasked, writesSoFar } from './redo.ts';
import { notes, why } from './wording.ts';

type Words = Pick<Message, 'id' | 'text' | 'files'>;

/** The user's words go to the model, after what has changed around them, and count as evidence for the answer's figures. */
export function addUserMessage(draft: Draft, { id, text, files = [] }: Words): void {
  const { work } = draft;
  const { told } = work;
  const parts: UserPart[] = [];
  const today = dayOf(draft.now);
  if (today !== told.day) work.notes.push(notes.today((told.day = today)));
  const context = work.contexts.find(({ message }) => message === id)?.json;
  if (context && digest(context) !== told.context) {
    told.context = digest(context);
    parts.push({ type: 'text', text: notes.context(context) });
  }
  work.notes.push([...parts, ...files.map(fileReference), { type: 'text', text }]);
  (work.run.news ??= { messages: [] }).messages.push(id);
  draft.addEvidence(text);
}

/** `edit` says that the words take the place of the user's last message. */
export function startRun(draft: Draft, agent: ReadyAgent | undefined, words: Words, edit = false): void {
  const { work, latest } = draft;
  const { signOff, imageOrigins } = agent?.definition ?? {};
  const replaces = edit && canBeReplaced(draft, agent);
  const warning = edit && mayHaveActedUnasked(draft, agent) ? notes.edited : undefined;
  work.run = { ...newRunWork(), earlierWrites: edit ? writesSoFar(draft) : undefined };
  if (warning) work.run.news = { messages: [], note: warning };
  if (edit) work.notes.push(notes.edited);
  work.last.part++;
  draft.emit(
    {
      type: 'run.started',
      goal: words.text,
      message: words.id,
      // The model has the files of the message that is replaced, so they are only shown again.
      files: replaces ? (words.files ?? latest?.files) : words.files,
      replaces: replaces || undefined,
      signOff: signOff || undefined,
      hasTools: toolsFor(agent?.tools.values(), work).size > 0 || !!agent?.toolSources.length || undefined,
      imageOrigins: imageOrigins && toOrigins(imageOrigins),
    },
    runId(latest ? runNumber(latest.id) + 1 : 1),
  );
  addUserMessage(draft, words);
  work.run.goalAt = work.last.history + work.notes.length - 1;
}

/** Closes all that is open, and gives queued messages to a next run or back to their writer. */
export function finishRun(draft: Draft, agent: ReadyAgent | undefined, end: FieldsOf<'run.finished'>): void {
  const { work } = draft;
  const { reason } = end;
  const { pause } = draft.run;
  work.run.turn = undefined;
  if (draft.run.review === 'open') draft.emit({ type: 'review.resolved', decision: 'cancelled' });
  const cause = reason === 'stopped' ? why.stopped : reason === 'rejected' ? why.planRejected : why.ended;
  for (const call of openCalls(draft))
    close(draft, call, 'cancelled', cause, { isStop: reason === 'stopped' });
  for (const { id: step } of openSteps(draft)) {
    draft.emit({ type: 'step.skipped', step, reason: reason === 'completed' ? 'not_needed' : 'cancelled' });
  }
  if (reason === 'stopped') work.notes.push(notes.stopped);
  flushToHistory(draft);

  const queued = queuedMessages(draft.run);
  const outcome = reason === 'stopped' ? 'returned' : 'next_run';
  for (const { id: message } of queued) draft.emit({ type: 'message.resolved', message, outcome });
  draft.emit({ type: 'run.finished', ...end });

  const [first, ...rest] = queued;
  if (!first || outcome === 'returned') return;
  startRun(draft, agent, first);
  if (pause) draft.emit({ type: 'pause.requested' });
  for (const { id: message, text, files } of rest)
    draft.emit({ type: 'message.queued', message, text, files });
}

/** The part that the model's next turn writes. A turn that is cut leaves it to the next, so the text is rewritten in place. */
export const currentPart = (draft: Draft): string => `p${draft.peek.last.part}`;

export const currentText = (draft: Draft): string =>
  draft.run.parts.find(({ id }) => id === currentPart(draft))?.text ?? '';

export function clearPart(draft: Draft): void {
  if (currentText(draft)) draft.emit({ type: 'text.delta', part: currentPart(draft), offset: 0, text: '' });
}

/** Voids the model call under way, so that its round starts again. */
export function dropTurn(draft: Draft): void {
  const { run } = draft.work;
  if (!run.turn) return;
  run.turn = undefined;
  run.round--;
  clearPart(draft);
}
