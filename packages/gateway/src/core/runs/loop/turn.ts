import { FaultError } from '../../util/errors.ts';
import { fillFiles } from './attachments.ts';
import type { Model, Turn, TurnRequest } from '../../models/types.ts';
import { currentTools } from '../sources.ts';
import { readEvidence, readHistory } from '../../store/reads.ts';
import type { Draft, ThreadState } from '../../threads/draft.ts';
import { conclude, noAnswer, settleAnswer } from './answer.ts';
import { examine, takeIn, type Examined } from './intake.ts';
import { currentPart, finishRun } from './lifecycle.ts';
import { offerOf } from './offer.ts';
import { TurnStream } from './turn-stream.ts';
import { TurnText } from './turn-text.ts';
import { requestReview } from './review.ts';
import type { TaskContext } from './task.ts';
import { instructionsFor, why } from './wording.ts';

function newsOf({ run, work }: ThreadState): TurnRequest['news'] {
  const { messages = [], cite, note } = work.run.news ?? {};
  const textOf = (id: string): string => run?.messages.find((one) => one.id === id)?.text ?? run?.goal ?? '';
  return { messages: [...(note ? [note] : []), ...messages.map(textOf)], cite };
}

/** One model call, from its first token to its stored calls or its checked answer. */
export async function runTurn(context: TaskContext, state: ThreadState): Promise<void> {
  const { services, thread, agent, user, signal, log, change } = context;
  const { db } = services.store;
  const { limits } = services.settings;
  const last = state.work.run.turn?.last;
  const tools = await currentTools(agent, state.work, context.credential);
  const offer = await offerOf(agent, tools, state.work, limits);
  const text = new TurnText(context, tools.size > 0);
  const stream = new TurnStream(context, tools, text);

  const skipped = state.work.outgrown ?? 0;
  const { goalAt } = state.work.run;
  // A turn that was taken over while it waited must not see what its successor has added.
  const history = (await readHistory(db, thread, skipped)).slice(0, state.work.last.history - skipped);
  let request: TurnRequest;
  let turn: Turn;
  try {
    request = {
      instructions: instructionsFor(await text.instructions(), [...tools.values()], state.work.told.firstDay),
      history: await fillFiles(db, history, limits),
      skipped,
      requestAt: goalAt && goalAt - skipped,
      outputOf: async (cite) =>
        (await readEvidence(db, thread, [cite])).sources.find((source) => source.cite === cite)?.output,
      news: newsOf(state),
      tools: offer.specs,
      toolChoice: last ? 'none' : 'auto',
      limits,
      meter: services.quotas.meter(user, agent.id, state.run?.startedAt ?? Date.now()),
      onText: stream.onText,
      onCallInput: last ? () => {} : stream.onCallInput,
      onRetry: stream.onRetry,
      onAttempt: context.onAttempt,
      onLoading: stream.onLoading,
      signal,
      log,
    };
    turn = await (agent.model as Model)(request);
  } catch (error) {
    await stream.stop();
    if (!(error instanceof FaultError)) throw error;
    return change((draft) => {
      stream.abandon(draft);
      finishRun(draft, agent, { reason: 'error', error: error.fault });
    });
  }
  await stream.stop();

  const store = (draft: Draft, examined: Examined[], shown: string): void => {
    stream.finish(draft, shown);
    draft.addHistory(turn.message);
    if (turn.unread) draft.emit({ type: 'files.unread', names: turn.unread });
    if (turn.outgrown) draft.work.outgrown = skipped + turn.outgrown;
    draft.work.run.turn = undefined;
    draft.work.run.crashes = 0;
    draft.work.run.news = { messages: [] };
    takeIn(draft, agent, examined, tools, offer, stream.earlier);
  };

  if (turn.calls.length > 0 && !last) {
    const examined = await examine(context, turn.calls, tools, offer, text);
    const aside = await text.present(turn.text);
    return change((draft) => {
      store(draft, examined, aside.text);
      if (agent.definition.review) requestReview(draft, tools);
    });
  }

  // Some models call tools even when told that they may not.
  const refused = turn.calls.map(({ id, name }): Examined => ({
    id,
    name,
    input: null,
    kind: 'refused',
    why: why.lastTurn,
  }));
  const answer = turn.text.trim()
    ? await settleAnswer(context, text, turn.text, state.run?.goal ?? '', { request, turn })
    : undefined;
  return change((draft) => {
    const part = currentPart(draft);
    store(draft, refused, answer?.text ?? turn.text);
    if (!answer) return finishRun(draft, agent, { reason: 'error', error: noAnswer });
    for (const message of answer.repair) draft.addHistory(message);
    conclude(draft, context, {
      part,
      ...answer.checked,
      cutShort: (last === 'stopped' ? undefined : last) ?? (turn.cutShort ? 'length' : undefined),
    });
  });
}
