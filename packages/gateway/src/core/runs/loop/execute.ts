import { randomUUID } from 'node:crypto';
import { FaultError } from '../../util/errors.ts';
import { digest, toJson } from '../../util/json.ts';
import type { Draft } from '../../threads/draft.ts';
import { within, type Unclocked } from '../../util/deadline.ts';
import { withUnknownOutcome } from '../../tools/faults.ts';
import { Suspension, type InnerContext } from '../../tools/inner.ts';
import { mayPass, waitToRetry } from '../../tools/retry.ts';
import type { ReadyTool } from '../../tools/tool.ts';
import { setPhase, storedCall, type StepCall } from './calls.ts';
import { isShown, showsExtras, succeedWith } from './outcome.ts';
import { Reporter } from './reporter.ts';
import { askLive, runOnClient } from './requests.ts';
import { authorise, failWith, placeOf, type TaskContext } from './task.ts';
import { keepBefore, keepDone } from './undo.ts';

/** What one attempt at a tool is handed. `call` follows its checkpoints, so that a further attempt starts from the last. */
function toolContext(
  context: TaskContext,
  call: StepCall,
  tool: ReadyTool,
  reporter: Reporter,
  signal: AbortSignal,
  unclocked: Unclocked,
): InnerContext {
  const { services, thread, user, change } = context;
  const { limits } = services.settings;
  const idempotencyKey = digest([thread, call.step, call.input]);
  let questions: Promise<unknown> = Promise.resolve();
  const store = (decide: (draft: Draft) => void): Promise<void> =>
    change((draft) => {
      signal.throwIfAborted();
      draft.durable = !!call.write;
      decide(draft);
    });

  return {
    user,
    signal,
    idempotencyKey,
    place: placeOf(context, call.step),
    guard: context.guard,
    state: call.state,
    reply: call.reply,
    progress: (progress) =>
      reporter.progress(showsExtras(context, tool) ? progress : { ...progress, image: undefined }),
    stream: showsExtras(context, tool) ? reporter.stream : () => {},
    // One at a time, since a step has one open question.
    ask: (question) =>
      unclocked((questions = questions.catch(() => {}).then(() => askLive(context, call, signal, question)))),
    runOnClient: (from) => runOnClient(context, call, signal, from, unclocked),
    isLeaving: context.isLeaving,
    isPausing: async () => !!(await services.threads.watch(thread))?.run?.pause,
    // An idempotent tool's first attempt may have made the change, so only that one saw the value from before it.
    keepForUndo: async (kept) =>
      tool.definition.undo &&
      store((draft) =>
        keepBefore(draft, call, tool.repeatable ? idempotencyKey : randomUUID(), toJson(kept), limits),
      ),
    offerUndo: () =>
      store(
        (draft) =>
          void draft.emit({
            type: 'step.undoable',
            step: call.step,
            until: keepDone(draft, call, 'null', limits),
          }),
      ),
    lasting: new Map(context.work.lasting).get(tool.name),
    async checkpoint(state, lasting) {
      const saved = {
        state: (JSON.parse(toJson(state)) as unknown) ?? undefined,
        reply: undefined,
        cancels: !!tool.cancel,
      };
      await store((draft) => {
        Object.assign(storedCall(draft, call), saved);
        if (lasting) draft.work.lasting = [...new Map(draft.work.lasting).set(tool.name, lasting)];
      });
      Object.assign(call, saved);
    },
  };
}

/** Runs the tool, and again after a passing fault where that is safe. */
async function attempt(
  context: TaskContext,
  call: StepCall,
  tool: ReadyTool,
  value: unknown,
  reporter: Reporter,
): Promise<unknown> {
  const { services, signal: outer, log, change } = context;
  const { timeoutMs = services.settings.limits.toolMs } = tool.definition;
  const retries = tool.repeatable ? (tool.definition.retries ?? 2) : 0;
  for (let failures = 0; ; failures++) {
    try {
      // Parsed anew, since the attempt before may have changed its argument.
      const input =
        failures === 0
          ? value
          : (await within(timeoutMs, outer, () => authorise(context, call.tool, call.input))).value;
      return await context.guard(() =>
        within(timeoutMs, outer, (signal, unclocked) =>
          tool.definition.run(input, toolContext(context, call, tool, reporter, signal, unclocked)),
        ),
      );
    } catch (error) {
      // That it may not be tried again says nothing about the attempt before.
      if (failures > 0 && call.write && error instanceof FaultError && !error.fault.outcomeUnknown)
        throw new FaultError(withUnknownOutcome(error.fault));
      if (outer.aborted || !mayPass(error) || failures >= retries) throw error;
      log('warn', 'A tool failed and will be tried again.', { tool: tool.name, step: call.step, error });
      await change((draft) => draft.amounts.push({ name: 'tool_retries', tool: tool.name }));
      await waitToRetry(error, failures, outer);
    }
  }
}

function suspend(draft: Draft, given: StepCall, { question, handsOver }: Suspension): void {
  const call = storedCall(draft, given);
  setPhase(draft, call, question ? 'suspended' : 'cleared');
  call.reply = undefined;
  if (question)
    draft.emit({
      type: 'question.asked',
      request: (call.question = randomUUID()),
      step: call.step,
      ...question,
    });
  else if (!handsOver && !draft.run.pause) draft.emit({ type: 'pause.requested' });
}

export async function executeCall(context: TaskContext, stored: StepCall): Promise<void> {
  const { services, signal, change } = context;
  const call = { ...stored };
  const { step, cite, input } = call;
  let tool: ReadyTool, value: unknown;
  try {
    ({ tool, value } = await within(services.settings.limits.toolMs, signal, () =>
      authorise(context, call.tool, input),
    ));
  } catch (error) {
    return change(failWith(context, call, error));
  }

  // Stored before the tool is entered: after a crash, this is how we know not to run a write again.
  await change((draft) => {
    Object.assign(storedCall(draft, call), { phase: 'running', entered: true, before: undefined });
    draft.durable = !!call.write;
    // One that goes on from a suspension or a checkpoint has never stopped running.
    if (draft.step(step)?.state !== 'running')
      draft.emit({ type: 'step.started', step, cite, input: isShown(context, tool) ? input : undefined });
  });

  const reporter = new Reporter(context, context.run, step);
  const end = await attempt(context, call, tool, value, reporter).then(
    (result) =>
      result instanceof Suspension
        ? (draft: Draft) => suspend(draft, call, result)
        : succeedWith(context, call, tool, result),
    (error: unknown) => failWith(context, call, error, true),
  );
  const report = reporter.finish();
  await change((draft) => {
    report(draft);
    end(draft);
  });
}
