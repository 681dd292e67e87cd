// What a change adds to the numbers. docs/reference/measures.md defines them.
import type { Run, RunEvent } from '@agent-run/protocol';
import type { Tally } from '../../../core/store/tallies.ts';
import type { Draft } from '../../../core/threads/draft.ts';
import { timed, type Amount, type CountName } from '../metrics.ts';

declare module '../../../core/threads/work.ts' {
  interface Work {
    /** What is counted once a run, and has been. */
    counted?: string[];
  }
}

const showsProgress = (run: Run | undefined): boolean =>
  !!run && run.steps.length + run.parts.length + run.questions.length > 0;

/** The tool itself ran and failed. A refusal before it ran, a Stop and a restart say nothing about it. */
export const isToolFailure = (
  { base }: Draft,
  { step, error }: Extract<RunEvent, { type: 'step.failed' }>,
): boolean =>
  error.kind !== 'interrupted' &&
  !!base.run?.steps.some(({ id, state }) => id === step && state === 'running');

function intervenes(event: RunEvent): boolean {
  switch (event.type) {
    case 'review.resolved':
      return event.decision === 'rejected' || !!event.edited;
    case 'approval.resolved':
      return (
        event.decision === 'rejected' ||
        event.input !== undefined ||
        event.cause === 'edited' ||
        event.cause === 'withdrawn'
      );
    case 'message.resolved':
      return event.outcome === 'delivered';
    case 'step.skipped':
      return event.reason === 'given_up';
    case 'run.finished':
      return event.reason === 'stopped';
    default:
      return event.type === 'pause.requested' && !event.cause;
  }
}

function amountsOf(
  draft: Draft,
  event: RunEvent,
  run: Run | undefined,
  once: (name: CountName) => Amount[],
): Amount[] {
  const approval = 'approval' in event ? run?.approvals.find(({ id }) => id === event.approval) : undefined;
  const step = run?.steps.find(({ id }) => id === ('step' in event ? event.step : approval?.step));
  const tool = step?.tool;
  const write = (name: CountName): Amount[] => (step?.risk === 'write' ? [{ name, tool }] : []);
  const took = (): Amount[] =>
    timed('tool_duration', event.at - (step?.startedAt ?? event.at)).map((amount) => ({ ...amount, tool }));

  switch (event.type) {
    case 'run.started':
      return [{ name: 'runs_started' }];
    case 'run.finished': {
      const completed = event.reason === 'completed' ? once('runs_completed') : [];
      const time = completed.length > 0 && run ? timed('completion', event.at - run.startedAt) : [];
      return [...once('runs_ended'), ...completed, ...time];
    }
    case 'model.waiting':
      return [{ name: 'model_retries' }];
    case 'approval.resolved':
      // The measures are about what the model proposed, which an undo is not.
      if (event.decision === 'cancelled' || !approval || approval.undo) return [];
      return [
        { name: `approvals_${event.decision}`, tool },
        ...(event.decision === 'approved' ? [] : write('writes_blocked')),
      ];
    case 'step.finished':
      return [{ name: 'steps_succeeded', tool }, ...write('writes_succeeded'), ...took()];
    case 'step.failed': {
      if (isToolFailure(draft, event)) return [{ name: 'steps_failed', tool }, ...took()];
      // When a retry is turned down, the earlier failure is stated again; that is no new block.
      const decided = draft.events.some(({ type }) => type === 'approval.resolved');
      return event.error.kind === 'permission_denied' && !decided && !draft.sender
        ? write('writes_blocked')
        : [];
    }
    case 'run.rated': {
      const earlier = (draft.earlier ?? draft.base.run)?.feedback?.rating;
      return [
        { name: `feedback_${event.rating}` },
        ...(earlier ? [{ name: `feedback_${earlier}`, amount: -1 } as const] : []),
      ];
    }
    default:
      return [];
  }
}

export function talliesOf(draft: Draft): Tally[] {
  if (draft.peek.user.trial) return [];
  const { base, events } = draft;
  const { site, agent } = base.row;
  const tallies: Tally[] = [];
  const add = (run: Run | undefined, amounts: Amount[]): void => {
    for (const { name, tool = '', amount = 1, at = run?.startedAt ?? draft.now } of amounts)
      tallies.push({ site, agent, tool, at, name, amount });
  };
  /** A retry can end a run again, and it is still one run. */
  const once =
    (run: string) =>
    (name: CountName): Amount[] => {
      const key = `${run} ${name}`;
      const { counted = [] } = draft.peek;
      if (counted.includes(key)) return [];
      draft.work.counted = [...counted.filter((other) => other.startsWith(`${run} `)), key];
      return [{ name }];
    };

  const current = base.run && draft.runNamed(base.run.id);
  if (current && !showsProgress(base.run) && showsProgress(current))
    add(current, timed('first_progress', draft.now - current.startedAt));
  for (const event of events) {
    if (event.type === 'text.delta') continue;
    const run = draft.runNamed(event.run);
    add(run, amountsOf(draft, event, run, once(event.run)));
    if (intervenes(event)) add(run, once(event.run)('runs_intervened'));
  }
  if (draft.amounts.some(({ name }) => name === 'user_retries'))
    add(draft.run, once(draft.run.id)('runs_intervened'));
  add(current ?? draft.latest, draft.amounts);
  return tallies;
}
