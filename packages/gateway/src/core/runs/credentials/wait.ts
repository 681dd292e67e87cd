import type { Draft } from '../../threads/draft.ts';
import type { Task, Undo } from '../../threads/work.ts';
import { setPhase, storedCall } from '../loop/calls.ts';
import { dropTurn } from '../loop/lifecycle.ts';

/**
 * Puts a task that has changed nothing back in line, and holds the thread until its user brings a credential.
 * `used` is the encrypted one that the task had, and `wasRefused` says that a service answered 401 to it.
 */
export function waitForUser(draft: Draft, task: Task, used: string | undefined, wasRefused: boolean): void {
  const { work } = draft;
  if (task.kind === 'turn') dropTurn(draft);
  else if (task.kind === 'undo') {
    const { entered, wasRefused: before } = task.undo;
    Object.assign(work.undos[0] as Undo, { ticket: undefined, entered, wasRefused: wasRefused || before });
  } else if ('call' in task) {
    const call = storedCall(draft, task.call);
    const { entered, before, soFar } = task.call;
    if (call.phase === 'running' && !entered && call.step)
      draft.emit({ type: 'step.reopened', step: call.step });
    setPhase(draft, call, task.kind === 'check' ? 'new' : 'cleared');
    Object.assign(call, { entered, before, soFar, wasRefused: wasRefused || call.wasRefused });
  }
  // The user has brought a new one meanwhile.
  if (work.credential?.encrypted && work.credential.encrypted !== used) return;
  const pauses = task.kind !== 'undo' && !draft.run.pause;
  if (pauses) draft.emit({ type: 'pause.requested', cause: 'credential' });
  work.credential = { awaited: true, paused: pauses || work.credential?.paused };
}
