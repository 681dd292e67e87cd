import type { Undo } from '../../threads/work.ts';
import { attempt, reportFailure, type Failure } from '../../tools/attempt.ts';
import type { Authorised } from '../../tools/authorise.ts';
import { lookupFor, type ExtensionLookup } from '../../tools/context.ts';
import { forgetUndo, readUndo } from '../../tools/undo-store.ts';
import { FaultError } from '../../util/errors.ts';
import { Reporter } from './reporter.ts';
import { runOnClient } from './requests.ts';
import { authoriseStored, lookupOf, type TaskContext } from './task.ts';
import { forgetWrite } from './redo.ts';
import { notes } from './wording.ts';
import { Suspension } from '../../tools/results.ts';
import { failUndo, irreversible, withdrawResult } from './undo.ts';

export async function executeUndo(
  context: TaskContext,
  { step, run, tool: name, runStartedAt, cite, ticket }: Undo,
): Promise<void> {
  const { change } = context;
  const reporter = new Reporter(context, run, step);
  const lookup = { ...lookupOf(context, step, run), progress: reporter.progress };
  const fail = (failure: Failure): Promise<void> => {
    const wait = context.waitInstead(failure);
    if (wait) return change(wait);
    const fault = reportFailure(failure, name, lookup);
    return change((draft) => failUndo(draft, fault));
  };

  let call: Authorised, output: unknown, kept: unknown;
  try {
    const data = await readUndo(lookup);
    const done = data.done as { input: unknown; output: unknown };
    [output, kept] = [done.output, data.kept];
    call = await authoriseStored(context, name, done.input);
    if (!call.tool.definition.undo) throw new FaultError(irreversible);
  } catch (error) {
    return fail({ error });
  }
  const { tool, input } = call;

  await change((draft) => {
    (draft.work.undos[0] as Undo).entered = true;
    draft.durable = true;
  });
  const outcome = await attempt(call, lookup, {
    isUndo: true,
    enter(value, signal, unclocked) {
      const undoOnClient: ExtensionLookup['undoOnClient'] = (client, clientCall) =>
        runOnClient(context, { ...clientCall, step, run, ticket }, signal, client, unclocked);
      const done = { input: value, output, kept };
      return tool.definition.undo?.run(done, lookupFor({ ...lookup, undoOnClient }, signal));
    },
  });
  reporter.finish();
  if ('error' in outcome) return fail(outcome);
  // With a new ticket, the thread's next worker goes on with it.
  if (outcome.result instanceof Suspension)
    return change((draft) => void ((draft.work.undos[0] as Undo).ticket = undefined));
  await change((draft) => {
    draft.work.undos.shift();
    draft.emit({ type: 'step.undone', step }, run);
    if (cite) withdrawResult(draft, cite, name);
    forgetWrite(draft, step);
    draft.work.notes.push(notes.undone(name, input));
    draft.amounts.push({ name: 'writes_undone', tool: name, at: runStartedAt });
    draft.writes.push(forgetUndo(lookup));
  });
}
