import { randomUUID } from 'node:crypto';
import type { Draft } from '../../threads/draft.ts';
import { attempt } from '../../tools/attempt.ts';
import type { Authorised } from '../../tools/authorise.ts';
import { Suspension } from '../../tools/results.ts';
import { setPhase, storedCall, type StepCall } from './calls.ts';
import { isShown, succeedWith } from './outcome.ts';
import { RunningStep } from './running-step.ts';
import { authoriseStored, failWith, previewScopeOf, type TaskContext } from './task.ts';
import { askAgain } from './consent.ts';
import { changedFacts, isPreparedOutdated } from '../../tools/facts.ts';
import type { ReadyTool } from '../../tools/tool.ts';
import { within } from '../../util/deadline.ts';

function suspend(draft: Draft, given: StepCall, { question, handsOver, soFar }: Suspension): void {
  const call = storedCall(draft, given);
  setPhase(draft, call, question ? 'suspended' : 'cleared');
  call.reply = undefined;
  call.soFar = soFar;
  if (question)
    draft.emit({
      type: 'question.asked',
      request: (call.question = randomUUID()),
      step: call.step,
      ...question,
    });
  else if (!handsOver && !draft.run.pause) draft.emit({ type: 'pause.requested' });
}

/** Gives the change to make in place of the start, if the call may no longer run as it was approved. */
async function recheck(
  context: TaskContext,
  call: StepCall,
  tool: ReadyTool,
): Promise<((draft: Draft) => void) | undefined> {
  const { shown, step, input } = call;
  // A call that was entered may have changed its own facts. Only a tool that `prepares` can show what is left of it.
  if (!shown || (call.entered && !tool.prepares)) return undefined;
  const scope = previewScopeOf(context, step);
  const changed = tool.prepares
    ? (await isPreparedOutdated(tool, input, shown, scope)) && {}
    : await changedFacts(tool, input, shown, scope);
  if (!changed) return undefined;
  return (draft) => {
    const stored = storedCall(draft, call);
    // From here on it is like a retry: if it is turned down, the step ends with what it has done.
    if (call.entered)
      Object.assign(stored, { entered: false, soFar: undefined, before: call.soFar ?? call.before });
    askAgain(draft, stored, tool, { cause: 'changed', ...changed }, scope.limits);
  };
}

async function execute(context: TaskContext, call: StepCall): Promise<void> {
  const { change } = context;
  const { step, cite, input } = call;
  let authorised: Authorised, instead: ((draft: Draft) => void) | undefined;
  try {
    authorised = await authoriseStored(context, call.tool, input);
    instead = await recheck(context, call, authorised.tool);
  } catch (error) {
    return change(failWith(context, call, { error }));
  }
  if (instead) return change(instead);
  const { tool } = authorised;

  // Stored before the tool is entered: after a crash, this is how we know not to run a write again.
  await change((draft) => {
    Object.assign(storedCall(draft, call), {
      phase: 'running',
      entered: true,
      soFar: undefined,
    });
    // An earlier attempt at a write may have taken effect whatever this one does, unless the tool keeps track itself.
    if (!call.write || tool.resumable) storedCall(draft, call).before = undefined;
    // Once the model has gone on to other changes, what a write of unknown outcome saw may be out of date.
    if (call.write)
      draft.work.unknownWrites &&= draft.work.unknownWrites.filter(({ passedOver }) => !passedOver);
    draft.durable = !!call.write;
    // One that goes on from a suspension or a checkpoint has never stopped running.
    if (draft.step(step)?.state !== 'running')
      draft.emit({ type: 'step.started', step, cite, input: isShown(context, tool) ? input : undefined });
  });

  const running = new RunningStep(context, call, tool);
  const outcome = await attempt(authorised, running.lookup, {
    enter: (value, signal, unclocked) => tool.definition.run(value, running.contextOf(signal, unclocked)),
    isHeld: () => running.hasUnread(),
    onRetry: () => change((draft) => draft.amounts.push({ name: 'tool_retries', tool: tool.name })),
  });
  let end: (draft: Draft) => void;
  if ('error' in outcome) end = failWith(context, call, outcome);
  else if (outcome.result instanceof Suspension) {
    const { result } = outcome;
    end = (draft) => suspend(draft, call, result);
  } else end = await succeedWith(context, call, authorised, outcome.result);
  const report = running.reporter.finish();
  await change((draft) => {
    report(draft);
    if ('error' in outcome && !outcome.mayHaveActed) draft.writes.push(...running.undoData.discard());
    end(draft);
  });
}

const inLine = new WeakMap<ReadyTool, Promise<void>>();
const patienceMs = 10_000;

/** Staff approve one card after another, and each call must look at the facts as the one before has left them. */
export function executeCall(context: TaskContext, stored: StepCall): Promise<void> {
  const call = { ...stored };
  const tool = context.agent.tools.get(call.tool);
  if (!tool || tool.prepares || !call.grant || call.shown?.facts === undefined) return execute(context, call);
  const earlier = inLine.get(tool);
  const done = within(patienceMs, context.signal, () => earlier)
    .catch(() => {})
    .then(() => execute(context, call));
  inLine.set(
    tool,
    Promise.allSettled([earlier, done]).then(() => {}),
  );
  return done;
}
