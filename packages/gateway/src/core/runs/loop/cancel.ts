import type { Cancellation } from '../../threads/work.ts';
import { within } from '../../util/deadline.ts';
import type { TaskContext } from './task.ts';

const patienceMs = 5000;

/** Tells whoever holds the work of a closed step that it is no longer wanted. One try: the step has ended either way. */
export async function cancelWork(context: TaskContext, { ticket, tool, state }: Cancellation): Promise<void> {
  const { agent, user, log, change } = context;
  await within(patienceMs, context.signal, (signal) =>
    agent.tools.get(tool)?.cancel?.(state, { user, signal }),
  ).catch((error: unknown) => log('warn', "A tool's work could not be cancelled.", { tool, error }));
  await change((draft) => {
    draft.work.cancellations = draft.work.cancellations.filter((other) => other.ticket !== ticket);
  });
}
