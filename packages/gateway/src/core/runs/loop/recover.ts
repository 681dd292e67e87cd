import type { ReadyAgent } from '../../settings/settings.ts';
import type { Draft } from '../../threads/draft.ts';
import { interrupted, withUnknownOutcome } from '../../tools/faults.ts';
import { cutOffFault, setPhase, fail, openCalls } from './calls.ts';
import { dropTurn, finishRun } from './lifecycle.ts';
import { wasSuspect } from './suspects.ts';
import { failUndo } from './undo.ts';

/** Takes back every task from a worker that is gone or going. What is safe to repeat gets in line again. */
export function reclaim(draft: Draft, agent: ReadyAgent | undefined): void {
  draft.work.holder = undefined;
  const error = draft.peek.run.turn?.ifCutOff;
  if (error) finishRun(draft, agent, { reason: 'error', error });
  dropTurn(draft);
  for (const cancellation of draft.work.cancellations) cancellation.ticket = ++draft.work.last.ticket;
  const [undo] = draft.work.undos;
  if (undo?.entered && !agent?.tools.get(undo.tool)?.resumesUndo)
    failUndo(draft, withUnknownOutcome(interrupted));
  else if (undo) undo.ticket = undefined;
  for (const call of openCalls(draft)) {
    if (!call.ticket) continue;
    if (call.phase === 'checking') setPhase(draft, call, 'new');
    else if (call.phase === 'starting') setPhase(draft, call, 'cleared');
    else {
      const tool = agent?.tools.get(call.tool);
      const resumes = tool?.resumable && call.state !== undefined;
      if (!resumes && !tool?.repeatable) {
        fail(draft, call, cutOffFault(call));
        continue;
      }
      setPhase(draft, call, 'cleared');
      // Whatever keeps the next attempt from running, this one may have taken effect.
      call.before = cutOffFault(call);
      if (!resumes && call.step) draft.emit({ type: 'step.reopened', step: call.step });
    }
  }
}

/** After a worker vanished. A run whose turn it was just then is taken for the cause, and is given up. */
export function recover(draft: Draft, agent: ReadyAgent | undefined): void {
  draft.work.run.crashes++;
  if (wasSuspect(draft.peek) && !draft.run.ended) {
    const message = 'The run was interrupted several times in a row, so it was given up. You can try again.';
    finishRun(draft, agent, { reason: 'error', error: { kind: 'interrupted', code: 'given_up', message } });
  }
  reclaim(draft, agent);
}
