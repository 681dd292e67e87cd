import type { EventOf, Fault, RunEvent } from './events.ts';
import type { Run, Step, Thread } from './state.ts';
import { answerOf } from './status.ts';

/** Whether an undo that failed with this may still have taken something back. */
export const mayHaveUndone = (error: Fault): boolean | undefined => error.outcomeUnknown || error.inPart;

export const stopped: Fault = { kind: 'interrupted', code: 'step_stopped', message: 'Stopped.' };

/** The thread after one more event. Whatever the event leaves alone keeps its identity. */
export function apply(thread: Thread, event: RunEvent): Thread {
  if (!(event.seq > thread.seq)) return thread;
  const index = thread.runs.findLastIndex((run) => run.id === event.run);
  const run = thread.runs[index];
  let { runs } = thread;
  if (run) runs = runs.with(index, applyToRun(run, event));
  else if (event.type === 'run.started') runs = [...runs, newRun(event)];
  return { seq: event.seq, runs };
}

function fields<Event extends RunEvent>(event: Event): Omit<Event, 'seq' | 'at' | 'run' | 'type'> {
  const { seq: _seq, at: _at, run: _run, type: _type, ...rest } = event;
  return rest;
}

function newRun(event: RunEvent & { type: 'run.started' }): Run {
  const lists = { steps: [], approvals: [], questions: [], messages: [], parts: [] };
  const { goal, signOff, hasTools, imageOrigins, message, files, replaces } = event;
  return {
    id: event.run,
    startedAt: event.at,
    round: 0,
    goal,
    signOff,
    hasTools,
    imageOrigins,
    message,
    files,
    replaces,
    ...lists,
  };
}

function patch<Item extends { id: string }>(
  items: Item[],
  id: string | undefined,
  change: Partial<Item>,
): Item[] {
  return items.map((item) => (item.id === id ? { ...item, ...change } : item));
}

function patchStep(run: Run, id: string, change: Partial<Step>): Run {
  // A stream from elsewhere may start a step that it never planned.
  const steps: Step[] = run.steps.some((step) => step.id === id)
    ? run.steps
    : [...run.steps, { id, description: id, tool: id, risk: 'read', state: 'pending' }];
  return { ...run, steps: patch(steps, id, change) };
}

/** Text that is followed by more work was not the answer, and a wait for the model is over. */
function movedOn(before: Run): Run {
  const run = { ...before, wait: undefined };
  const last = run.parts.at(-1);
  if (!last || last.aside || last.id === run.checked?.part) return run;
  return { ...run, parts: patch(run.parts, last.id, { aside: true }) };
}

const freshAttempt = {
  output: undefined,
  text: undefined,
  progress: undefined,
  error: undefined,
  skipped: undefined,
  skipCause: undefined,
  endedAt: undefined,
};

function askApproval(run: Run, event: EventOf<'approval.requested'>): Run {
  const { approval: id, ...asked } = fields(event);
  const label = run.steps.find((step) => step.id === event.step)?.description;
  const approvals = [...run.approvals, { ...asked, id, label }];
  return event.undo
    ? patchStep({ ...run, approvals }, event.step, { undoApproval: id, undoError: undefined })
    : patchStep({ ...movedOn(run), approvals }, event.step, { state: 'waiting', input: event.input });
}

function resolveApproval(before: Run, event: EventOf<'approval.resolved'>): Run {
  const approval = before.approvals.find(({ id }) => id === event.approval);
  if (!approval) return before;
  const { decision, reason, by, cause, input = approval.input } = event;
  const edited = event.input !== undefined;
  const proposed = edited ? approval.input : undefined;
  const resolved = { decision, reason, by, cause, input, edited, proposed };
  const run = { ...before, approvals: patch(before.approvals, approval.id, resolved) };
  if (approval.undo) return patchStep(run, approval.step, { undoApproval: undefined });
  const goesOn = decision === 'approved' || cause === 'edited' || cause === 'changed';
  return patchStep(
    run,
    approval.step,
    goesOn ? { state: 'pending', input } : { state: 'skipped', skipped: decision, input },
  );
}

/** A rating is of one answer, and does not pass to the next. */
function setRatingAside({ feedback, ...run }: Run): Run {
  if (!feedback) return run;
  const rating = { ...feedback, answer: answerOf(run)?.text };
  return { ...run, earlierRatings: [...(run.earlierRatings ?? []), rating] };
}

function applyToRun(run: Run, event: RunEvent): Run {
  switch (event.type) {
    case 'run.started':
      return run;
    case 'round.started':
      return { ...movedOn(run), round: event.round, maxRounds: event.maxRounds, loading: undefined };
    case 'model.loading':
      return { ...run, loading: event.loading };
    case 'files.unread':
      return { ...run, unread: [...new Set([...(run.unread ?? []), ...event.names])] };
    case 'model.waiting':
      return { ...run, wait: fields(event) };
    case 'plan.updated': {
      const known = new Map(run.steps.map((step) => [step.id, step]));
      const steps = event.steps.map((step): Step => ({
        ...known.get(step.id),
        ...step,
        state: known.get(step.id)?.state ?? 'pending',
      }));
      return { ...movedOn(run), steps };
    }
    case 'review.requested':
      return { ...movedOn(run), review: 'open' };
    case 'review.resolved':
      return { ...run, review: event.decision };
    case 'step.started':
      return patchStep({ ...movedOn(run), outdated: !!run.checked }, event.step, {
        ...freshAttempt,
        state: 'running',
        input: event.input,
        cite: event.cite,
        startedAt: event.at,
      });
    case 'step.progress': {
      const { step, ...progress } = fields(event);
      const before = run.steps.find(({ id }) => id === step)?.progress;
      return patchStep(run, step, { progress: { ...before, ...progress } });
    }
    case 'step.delta': {
      const before = run.steps.find(({ id }) => id === event.step)?.text ?? '';
      return patchStep(run, event.step, { text: before.slice(0, event.offset) + event.text });
    }
    case 'step.undoable':
      return patchStep(run, event.step, { undoUntil: event.until });
    case 'tool.requested':
      return patchStep(run, event.step, { clientCall: fields(event) });
    case 'tool.claimed':
    case 'tool.resolved':
      return {
        ...run,
        steps: patch(
          run.steps,
          run.steps.find(({ clientCall }) => clientCall?.request === event.request)?.id,
          {
            clientCall: undefined,
          },
        ),
      };
    case 'step.finished':
      return patchStep(run, event.step, {
        state: 'done',
        output: event.output,
        cut: event.cut,
        views: event.views,
        images: event.images,
        undoUntil: event.undoUntil,
        undoLabel: event.undoLabel,
        endedAt: event.at,
      });
    case 'step.failed':
      return patchStep(run, event.step, {
        state: 'failed',
        error: event.error,
        skipped: undefined,
        endedAt: event.at,
      });
    case 'step.skipped':
      return patchStep(run, event.step, {
        state: 'skipped',
        skipped: event.reason ?? 'not_needed',
        skipCause: event.cause,
      });
    case 'step.reopened':
      return patchStep(run, event.step, { ...freshAttempt, state: 'pending', startedAt: undefined });
    case 'undo.requested': {
      const steps = run.steps.map((step) =>
        event.steps.includes(step.id) ? { ...step, undoing: true, undoError: undefined } : step,
      );
      return { ...run, steps, undoAll: run.undoAll || event.all };
    }
    case 'step.undone':
      return patchStep({ ...run, outdated: !!run.checked }, event.step, {
        state: 'undone',
        skipped: undefined,
        undoing: undefined,
      });
    case 'undo.failed': {
      const outdated = run.outdated || (mayHaveUndone(event.error) && !!run.checked);
      return patchStep({ ...run, outdated }, event.step, { undoing: undefined, undoError: event.error });
    }
    case 'approval.requested':
      return askApproval(run, event);
    case 'approval.resolved':
      return resolveApproval(run, event);
    case 'question.asked': {
      const { request: id, ...question } = fields(event);
      const opening = run.steps.every(({ state }) => state === 'pending') || undefined;
      return {
        ...movedOn(run),
        questions: [...run.questions, { ...question, id, opening }],
        steps: patch(run.steps, event.step, { state: 'waiting' }),
      };
    }
    case 'question.resolved':
      return {
        ...run,
        steps: patch(run.steps, run.questions.find(({ id }) => id === event.request)?.step, {
          state: 'running',
        }),
        questions: patch(run.questions, event.request, { decision: event.decision, value: event.value }),
      };
    case 'message.queued':
      return {
        ...run,
        messages: [
          ...run.messages,
          { id: event.message, text: event.text, files: event.files, state: 'queued' },
        ],
      };
    case 'message.resolved':
      return { ...run, messages: patch(run.messages, event.message, { state: event.outcome }) };
    case 'pause.requested':
      return { ...run, pause: 'requested' };
    case 'run.paused':
      return { ...run, pause: 'paused', wait: undefined };
    case 'run.resumed':
      return { ...run, pause: undefined };
    case 'text.delta': {
      const part = run.parts.find(({ id }) => id === event.part);
      const text = (part?.text.slice(0, event.offset) ?? '') + event.text;
      const parts = part
        ? patch(run.parts, part.id, { text, aside: undefined })
        : [...run.parts, { id: event.part, text }];
      return { ...run, parts, wait: undefined, outdated: !!run.checked };
    }
    case 'answer.checked':
      return {
        ...run,
        parts: patch(run.parts, event.part, { aside: undefined }),
        checked: fields(event),
        outdated: false,
        accepted: false,
      };
    case 'answer.outdated':
      return { ...run, outdated: !!run.checked };
    case 'run.finished':
      return { ...closeAll(run, event), ended: { ...fields(event), at: event.at } };
    case 'run.reopened':
      return { ...setRatingAside(run), ended: undefined, outdated: !!run.checked, accepted: false };
    case 'run.accepted':
      return { ...run, accepted: true };
    case 'run.rated':
      return { ...run, feedback: fields(event) };
    default:
      event satisfies never;
      return run;
  }
}

/** Nothing stays open in a finished run, whatever the stream left out. */
function closeAll(run: Run, event: RunEvent & { type: 'run.finished' }): Run {
  const close = (step: Step): Step => {
    if (step.state === 'running') {
      const message = 'The run ended before this step did, so its outcome is unknown.';
      const unknown = {
        kind: 'interrupted',
        code: 'step_interrupted',
        message,
        outcomeUnknown: true,
      } as const;
      const error = step.risk === 'read' && event.reason === 'stopped' ? stopped : unknown;
      return { ...step, state: 'failed', error, endedAt: event.at };
    }
    if (step.state !== 'pending' && step.state !== 'waiting') return step;
    const unused = event.reason === 'completed' && step.state === 'pending';
    return { ...step, state: 'skipped', skipped: unused ? 'not_needed' : 'cancelled' };
  };
  const cancel = <Item extends { decision?: string }>(item: Item): Item =>
    item.decision ? item : { ...item, decision: 'cancelled' };
  return {
    ...run,
    steps: run.steps.map(close),
    approvals: run.approvals.map((approval) =>
      approval.undo && approval.approver ? approval : cancel(approval),
    ),
    questions: run.questions.map(cancel),
    review: run.review === 'open' ? 'cancelled' : run.review,
    pause: undefined,
    wait: undefined,
  };
}
