import type { Cancellation } from '../../threads/work.ts';
import { within } from '../../util/deadline.ts';
import { lookupFor } from '../../tools/context.ts';
import { lookupOf, type TaskContext } from './task.ts';
import { notes } from './wording.ts';

const patienceMs = 5000;

/** Tells whoever holds the work of a closed step that it is no longer wanted. One try: the step has ended either way. */
export async function cancelWork(context: TaskContext, cancellation: Cancellation): Promise<void> {
  const { agent, log, change } = context;
  const { ticket, tool, state, step = '', run } = cancellation;
  const report = await within(patienceMs, context.signal, (signal) =>
    agent.tools.get(tool)?.cancel?.(state, lookupFor(lookupOf(context, step, run), signal)),
  ).catch((error: unknown) => log('warn', "A tool's work could not be cancelled.", { tool, error }));
  await change((draft) => {
    draft.work.cancellations = draft.work.cancellations.filter((other) => other.ticket !== ticket);
    if (report) draft.work.notes.push(notes.cutOff(tool, context.hide(report)));
  });
}
