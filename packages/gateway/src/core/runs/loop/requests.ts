// What a running step asks of the person or of a client, and how their replies reach it.
import { randomUUID } from 'node:crypto';
import type { Question } from '../../config/types.ts';
import { FaultError, ToolError } from '../../util/errors.ts';
import type { Draft } from '../../threads/draft.ts';
import type { Call, Work } from '../../threads/work.ts';
import type { Client } from '../../tools/context.ts';
import { DeadlineError, within } from '../../util/deadline.ts';
import { dropClientCall, dropRequests, onClient, storedCall, type OnClient, type StepCall } from './calls.ts';
import type { TaskContext } from './task.ts';

/** Hands the person's reply, or the lack of one, to the step that asked. */
export function answerStep(draft: Draft, call: Call, reply?: { value: unknown }): void {
  const request = call.question as string;
  draft.emit({
    type: 'question.resolved',
    request,
    decision: reply ? 'answered' : 'cancelled',
    value: reply?.value,
  });
  call.question = undefined;
  call.reply = reply;
  if (call.phase === 'suspended') call.phase = 'cleared';
}

type Waiting = OnClient & Pick<Call, 'question'>;

const withTicket = (work: Work, ticket?: number): Waiting | undefined =>
  onClient(work).find((stored) => stored.ticket === ticket);

/** Resolves with the stored call or undo once `holds` is true of it. */
async function until(
  { services, thread }: TaskContext,
  { ticket }: OnClient,
  signal: AbortSignal,
  holds: (call: Waiting) => boolean,
): Promise<Waiting> {
  let changed = Promise.withResolvers<void>();
  const wake = (): void => changed.resolve();
  const unsubscribe = services.pubsub.subscribe(thread, wake);
  signal.addEventListener('abort', wake);
  try {
    for (;;) {
      changed = Promise.withResolvers();
      const state = await services.threads.watch(thread);
      const call = state && withTicket(state.work, ticket);
      signal.throwIfAborted();
      if (call && holds(call)) return call;
      await changed.promise;
    }
  } finally {
    unsubscribe();
    signal.removeEventListener('abort', wake);
  }
}

/** The tool stays alive meanwhile, so the wait is a short one. Resolves to nothing if no reply comes. */
export async function askLive(
  context: TaskContext,
  call: StepCall,
  signal: AbortSignal,
  { prompt, choices, schema }: Question,
): Promise<unknown> {
  const request = randomUUID();
  signal.throwIfAborted();
  await context.change((draft) => {
    Object.assign(storedCall(draft, call), { question: request, reply: undefined });
    draft.emit({ type: 'question.asked', request, step: call.step, prompt, choices, schema });
  });
  try {
    await within(context.services.settings.limits.askMs, signal, (waiting) =>
      until(context, call, waiting, ({ question }) => question !== request),
    );
  } catch (error) {
    if (!(error instanceof DeadlineError)) throw error;
  }
  return context.change((draft) => {
    const stored = storedCall(draft, call);
    const { reply } = stored;
    dropRequests(draft, stored);
    stored.reply = undefined;
    return reply?.value;
  });
}

/** Whoever claims the call first runs it. One that nobody has claimed is known not to have run. */
export async function runOnClient(
  context: TaskContext,
  call: OnClient & Pick<StepCall, 'step' | 'tool' | 'input'>,
  signal: AbortSignal,
  { from, gone, hasOwnToken }: Client,
  unclocked: <Result>(work: Promise<Result>) => Promise<Result>,
): Promise<unknown> {
  const { step, tool, input, run, ticket } = call;
  const storedIn = ({ work }: Draft): OnClient => withTicket(work, ticket) as OnClient;
  const request = randomUUID();
  await context.change((draft) => {
    Object.assign(storedIn(draft), { clientCall: { request, from, hasOwnToken }, reply: undefined });
    draft.emit({ type: 'tool.requested', request, step, tool, input, from }, run);
  });
  try {
    await unclocked(
      within(context.services.settings.limits.claimMs, signal, (waiting) =>
        until(context, call, waiting, ({ clientCall }) => !clientCall || !!clientCall.claimed),
      ),
    );
  } catch (error) {
    if (!(error instanceof DeadlineError)) throw error;
    await context.change((draft) => {
      if (!storedIn(draft).clientCall?.claimed) dropClientCall(draft, storedIn(draft));
    });
  }
  const { reply } = await until(context, call, signal, ({ clientCall }) => !clientCall);
  if (!reply) throw new FaultError(gone);
  if (reply.error !== undefined) throw new ToolError(reply.error);
  return reply.value;
}
