// A crash cuts off every run of a process, and says nothing of which one caused it. So the runs that were there at
// several crashes take turns, and only the one whose turn it was at the next crash is given up.
import { Outage } from '../../store/outage.ts';
import { tasksOf, type Task, type Work } from '../../threads/work.ts';
import { within } from '../../util/deadline.ts';
import type { Services } from '../services.ts';
import type { TaskContext } from './task.ts';

/** Model calls are many and slow, and seldom the cause, so they wait until the tools have been tried. */
const crashesBeforeTurns = { tool: 2, turn: 5 };

const lines = new WeakMap<Services, Promise<unknown>>();

export const wasSuspect = (work: Work): boolean =>
  tasksOf(work).some(({ ticket }) => ticket === work.run.suspect);

/** Performs a task at once, or in its turn if its run is a suspect. */
export function performWithCare(
  { services, work, signal, change }: TaskContext,
  { kind, ticket }: Task,
  perform: () => Promise<void>,
): Promise<void> {
  const { crashes } = work.run;
  if (crashes < crashesBeforeTurns.tool) return perform();
  const markSuspect = (): Promise<unknown> => change((draft) => (draft.work.run.suspect = ticket));
  if (kind === 'turn' && crashes < crashesBeforeTurns.turn) {
    // A task that throws has shown whose fault it is.
    return perform().catch(async (error: unknown) => {
      if (!(error instanceof Outage)) await markSuspect();
      throw error;
    });
  }
  const turn = lines.get(services) ?? Promise.resolve();
  const done = turn.then(markSuspect).then(perform);
  // One that waits for a person, or runs a long batch, must not hold up the rest.
  const over = turn.then(() => within(services.settings.limits.toolMs, signal, () => done));
  lines.set(
    services,
    over.catch(() => {}),
  );
  return done;
}
