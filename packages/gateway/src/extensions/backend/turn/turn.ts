// One request to a backend that stands in for the model and the tools. It is never made twice unasked.
import { randomUUID } from 'node:crypto';
import { queuedMessages, type Fault } from '@agent-run/protocol';
import { modestOutput } from '../../../core/models/room.ts';
import type { HistoryMessage, UserPart } from '../../../core/models/types.ts';
import { readHistory } from '../../../core/store/reads.ts';
import type { Draft } from '../../../core/threads/draft.ts';
import type { BackendWork, Waiting } from './work.ts';
import type { Backend, BackendRequest, Decision } from '../types.ts';
import { lookupFor } from '../../../core/tools/context.ts';
import { FaultError } from '../../../core/util/errors.ts';
import { conclude, noAnswer, settleAnswer } from '../../../core/runs/loop/answer.ts';
import { fileReference, fillFiles } from '../../../core/runs/loop/attachments.ts';
import type { StepCall } from '../../../core/runs/loop/calls.ts';
import { currentPart, finishRun } from '../../../core/runs/loop/lifecycle.ts';
import { lookupOf, type TaskContext } from '../../../core/runs/loop/task.ts';
import { TurnText } from '../../../core/runs/loop/turn-text.ts';
import { notes } from '../../../core/runs/loop/wording.ts';
import { decideAll, putToPerson } from './asks.ts';
import { failureOf, Reply } from './reply.ts';
import { failCalls, remoteCalls, restCall, startCall } from './steps.ts';
import { StoredTranscript } from './transcript.ts';

const backendCutOff: Fault = {
  kind: 'interrupted',
  code: 'backend_cut_off',
  message: 'The assistant broke off, and may have done part of its work. Check before you try again.',
  outcomeUnknown: true,
};

const workOf = (draft: Draft): BackendWork =>
  (draft.work.backend ??= { conversation: randomUUID(), waiting: [], unsent: [] });

/** Moves what the user has written since the last turn into the line for the backend. */
function takeNews(draft: Draft): void {
  const { run, work } = draft;
  const backend = workOf(draft);
  const { messages = [], note } = work.run.news ?? {};
  for (const id of messages) {
    // A request to write the answer again names a message that the backend has had.
    if (work.run.handedOn?.includes(id)) continue;
    (work.run.handedOn ??= []).push(id);
    const { text, files } = run.messages.find((one) => one.id === id) ?? { text: run.goal, files: run.files };
    backend.unsent.push({ id: randomUUID(), text: note ? `${note}\n\n${text}` : text, files });
  }
  work.run.news = { messages: [] };
  if (backend.unsent.length + backend.waiting.length === 0 && !backend.unheard)
    backend.unsent.push({ id: randomUUID(), text: note ?? notes.goOn });
}

async function withFiles(
  { services }: TaskContext,
  unsent: BackendWork['unsent'],
): Promise<BackendRequest['messages']> {
  const messages = unsent.map(({ id, text, files = [] }) => ({
    id,
    parts: [...files.map(fileReference), { type: 'text', text }] satisfies UserPart[],
  }));
  const history = messages.map(({ parts }): HistoryMessage => ({ role: 'user', content: parts }));
  await fillFiles(services.store.db, history, services.settings.limits);
  return messages;
}

/** What the backend spends is unknown, and the budgets must still bound it. */
async function charge({ services, user, agent }: TaskContext, startedAt: number): Promise<void> {
  const output = Math.min(services.settings.limits.outputTokens, modestOutput);
  const { settle } = await services.quotas.meter(user, agent.id, startedAt)(0, output);
  await settle({ model: 'backend', input: 0, cachedInput: 0, output, reasoning: 0 });
}

/** Gives the calls that the reply may end, or nothing if the decisions no longer stand. */
function markSent(
  draft: Draft,
  backend: Backend,
  decisions: Decision[],
  taken: number,
): Map<string, StepCall | undefined> | undefined {
  const work = workOf(draft);
  const calls = remoteCalls(draft);
  const granted = decisions.filter(({ ask, granted: yes }) => yes && 'call' in ask).length;
  const standing = queuedMessages(draft.run).length > 0 ? [] : calls.filter(({ approved }) => approved);
  if (standing.length < granted) return (draft.work.run.turn = undefined);

  Object.assign(draft.work.run.turn ?? {}, { ifCutOff: backendCutOff });
  Object.assign(work, { waiting: [], unsent: work.unsent.slice(taken), unheard: false });
  draft.durable = true;
  for (const call of calls)
    startCall(draft, call, backend.toolOf({ name: call.tool, input: call.input }, !!call.approved));
  return new Map([
    ...decisions.flatMap(({ ask }) => ('call' in ask ? [[ask.call.id, undefined] as const] : [])),
    ...calls.map((call) => [call.id, { ...call }] as const),
  ]);
}

async function endTurn(context: TaskContext, backend: Backend, reply: Reply, goal: string): Promise<void> {
  const { agent, change } = context;
  const { asks, text } = reply;
  const endPart = await reply.endPart();
  const work = await change((draft) => draft.peek);
  // The check reads results up to the last number, which has grown since the task began.
  const now = { ...context, work };
  const isAnswer = text && asks.length === 0 && !work.backend?.unsent.length;
  const answer = isAnswer && (await settleAnswer(now, new TurnText(now, false), text, goal));

  await change((draft) => {
    const part = currentPart(draft);
    const own = workOf(draft);
    const { last } = draft.work.run.turn ?? {};
    endPart(draft);
    Object.assign(draft.work.run, { turn: undefined, crashes: 0 });
    if (asks.length > 0) for (const call of remoteCalls(draft)) restCall(draft, call);
    else failCalls(draft, failureOf);
    // Whoever has written on is not asked about what came before.
    const goesOn = own.unsent.length > 0;
    own.waiting = asks.map((ask): Waiting => (goesOn ? { ask } : putToPerson(draft, context, backend, ask)));
    const needsNobody = goesOn || (asks.length > 0 && !remoteCalls(draft).some(({ request }) => request));
    if (needsNobody && last) finishRun(draft, agent, { reason: 'error', error: noAnswer });
    else if (answer) conclude(draft, context, { part, ...answer.checked });
    else if (!goesOn && asks.length === 0) {
      const didNothing = draft.run.steps.length + draft.run.parts.length + draft.run.questions.length === 0;
      finishRun(draft, agent, didNothing ? { reason: 'error', error: noAnswer } : { reason: 'completed' });
    }
  });
}

export async function runBackendTurn(context: TaskContext, backend: Backend): Promise<void> {
  const { services, thread, agent, signal, change, guard } = context;
  const lookup = lookupOf(context, '');
  const { log } = lookup;
  const { limits } = services.settings;
  const { decisions, work, run } = await change((draft) => {
    takeNews(draft);
    const decided = decideAll(draft, context, backend, workOf(draft));
    if (!decided) draft.work.run.turn = undefined;
    return { decisions: decided, work: structuredClone(workOf(draft)), run: draft.run };
  });
  if (!decisions) return;

  const transcript = new StoredTranscript(await readHistory(services.store.db, thread));
  const messages = await withFiles(context, decisions.length === 0 || backend.takesBoth ? work.unsent : []);
  let reply: Reply | undefined;
  try {
    await charge(context, run.startedAt);
    const events = backend.exchange({
      conversation: work.conversation,
      transcript,
      decisions,
      messages,
      page: JSON.parse(context.work.run.context ?? '{}') as BackendRequest['page'],
      caller: lookupFor(lookup, signal),
      limits,
      log,
    });
    const save = transcript.save();
    const open = await change((draft) => {
      const calls = markSent(draft, backend, decisions, messages.length);
      if (calls) save(draft);
      return calls;
    });
    if (!open) return;
    const taker = (reply = new Reply(context, backend, transcript, open));
    await guard(async () => {
      for await (const event of events) await taker.take(event);
    });
    for (const { ask } of decisions)
      if ('call' in ask && ask.bare) await reply.take({ type: 'result', id: ask.call.id, output: null });
  } catch (error) {
    const endPart = await reply?.endPart();
    signal.throwIfAborted();
    log('warn', "The agent's backend failed.", { error });
    const fault: Fault = error instanceof FaultError ? error.fault : backendCutOff;
    return change((draft) => {
      endPart?.(draft);
      if (reply && !fault.outcomeUnknown) {
        Object.assign(workOf(draft), { waiting: work.waiting, unheard: true });
        failCalls(draft, () => fault);
      }
      finishRun(draft, agent, { reason: 'error', error: fault });
    });
  }
  await endTurn(context, backend, reply, run.goal);
}
