import { randomUUID } from 'node:crypto';
import type { Draft } from '../../threads/draft.ts';
import { attempt } from '../../tools/attempt.ts';
import type { Authorised } from '../../tools/authorise.ts';
import { Suspension } from '../../tools/results.ts';
import { setPhase, storedCall, type StepCall } from './calls.ts';
import { isShown, succeedWith } from './outcome.ts';
import { RunningStep } from './running-step.ts';
import { authoriseStored, failWith, type TaskContext } from './task.ts';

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
  const { change } = context;
  const call = { ...stored };
  const { step, cite, input } = call;
  let authorised: Authorised;
  try {
    authorised = await authoriseStored(context, call.tool, input);
  } catch (error) {
    return change(failWith(context, call, { error }));
  }
  const { tool } = authorised;

  // Stored before the tool is entered: after a crash, this is how we know not to run a write again.
  await change((draft) => {
    Object.assign(storedCall(draft, call), { phase: 'running', entered: true, before: undefined });
    draft.durable = !!call.write;
    // One that goes on from a suspension or a checkpoint has never stopped running.
    if (draft.step(step)?.state !== 'running')
      draft.emit({ type: 'step.started', step, cite, input: isShown(context, tool) ? input : undefined });
  });

  const running = new RunningStep(context, call, tool);
  const outcome = await attempt(authorised, running.lookup, {
    enter: (value, signal, unclocked) => tool.definition.run(value, running.contextOf(signal, unclocked)),
    onRetry: () => change((draft) => draft.amounts.push({ name: 'tool_retries', tool: tool.name })),
  });
  let end: (draft: Draft) => void;
  if ('error' in outcome) end = failWith(context, call, outcome);
  else if (outcome.result instanceof Suspension) {
    const { result } = outcome;
    end = (draft) => suspend(draft, call, result);
  } else end = await succeedWith(context, call, tool, outcome.result);
  const report = running.reporter.finish();
  await change((draft) => {
    report(draft);
    if ('error' in outcome && !outcome.mayHaveActed) draft.writes.push(...running.undoData.discard());
    end(draft);
  });
}
