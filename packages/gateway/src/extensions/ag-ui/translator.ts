import { EventType, omitOptionalNulls, type AGUIEvent, type Interrupt } from '@ag-ui/core';
import {
  apply,
  changesOf,
  openApprovals,
  openQuestions,
  ownApprovals,
  statusOf,
  trustOf,
  type Run,
  type RunEvent,
  type Signal,
  type Step,
  type Thread,
} from '@agent-run/protocol';
import { escapeBreaks, type Format } from '../../core/http/feed.ts';
import type { Line } from '../../core/store/database.ts';

const decision = (editedArgs?: object): object => ({
  type: 'object',
  properties: { approved: { type: 'boolean' }, ...(editedArgs && { editedArgs }) },
  required: ['approved'],
});

/** Each id says what it stands for, so that a resume can be turned back into a command. */
function interruptsOf(run: Run, seq: number): Interrupt[] {
  const interrupts: Interrupt[] = [
    ...ownApprovals(run).map(
      ({ id, step, schema, expiresAt, reversibility, input, preview, previous, again, approvedBy }) => ({
        id: `approval:${id}`,
        reason: 'tool_call',
        toolCallId: step,
        message: run.steps.find((candidate) => candidate.id === step)?.description,
        responseSchema: decision(schema),
        expiresAt: expiresAt ? new Date(expiresAt).toISOString() : undefined,
        // A step is announced once, so after an edit only this says what would run.
        metadata: { reversibility, input, preview, previous, again, approvedBy },
      }),
    ),
    ...openQuestions(run).map(({ id, prompt, choices, schema, view }) => ({
      id: `question:${id}`,
      reason: 'input_required',
      message: prompt,
      responseSchema: schema ?? { type: 'string', enum: choices },
      metadata: { view },
    })),
  ];
  if (run.review === 'open') {
    const steps = run.steps
      .filter(({ state }) => state === 'pending')
      .map(({ description }) => `- ${description}`);
    interrupts.push({
      id: `review:${run.id}.${run.round}`,
      reason: 'confirmation',
      message: steps.join('\n'),
      responseSchema: decision(),
    });
  }
  const withStaff = openApprovals(run).map(({ id, step }) => ({ approval: id, toolCallId: step }));
  const wait =
    withStaff.length > 0
      ? { message: 'Waiting for staff.', metadata: { withStaff } }
      : { message: 'Paused.' };
  return interrupts.length > 0 ? interrupts : [{ id: `wait:${seq}`, reason: 'agent-run:waiting', ...wait }];
}

function failureOf(run: Run, { id, error, skipped, skipCause }: Step): object {
  const { reason, by } = run.approvals.findLast(({ step }) => step === id) ?? {};
  return error ? { error: error.message } : { error: `Not run: ${skipped}`, cause: skipCause, reason, by };
}

/** One message that grows, so that it stands before the answer whatever that says, and however the run ends. */
function changesIn(run: Run): AGUIEvent[] {
  const changes = changesOf(run);
  if (changes.length === 0) return [];
  return [
    {
      type: EventType.ACTIVITY_SNAPSHOT,
      messageId: `${run.id}.changes`,
      activityType: 'changes',
      content: { changes },
    },
  ];
}

/** A thread's stream as one AG-UI run. Events up to `knownTo` only bring the state up to date. */
export class Translator implements Format {
  readonly contentType = 'text/event-stream';
  readonly #ids: { threadId: string; runId: string };
  readonly #knownTo: number;
  #state: Thread;
  #started = false;
  #message?: { id: string; part: string; text: string };

  constructor(ids: { threadId: string; runId: string }, state: Thread, knownTo: number) {
    this.#ids = ids;
    this.#state = state;
    this.#knownTo = knownTo;
  }

  event({ json }: Line): string {
    const event = JSON.parse(json) as RunEvent;
    const before = this.#state.runs.at(-1);
    this.#state = apply(this.#state, event);
    const run = this.#state.runs.at(-1);
    return event.seq > this.#knownTo && run?.id === event.run
      ? this.#encode(this.#translate(event, run, before))
      : '';
  }

  signal({ type }: Signal): string {
    if (type === 'idle') return this.#encode([...this.#endMessage(), this.#outcome()]);
    if (this.#started) return ': ping\n\n';
    this.#started = true;
    return this.#encode([{ type: EventType.RUN_STARTED, ...this.#ids }]);
  }

  #encode(events: AGUIEvent[]): string {
    return events
      .map((event) => escapeBreaks(`data: ${JSON.stringify(omitOptionalNulls(event, 'Event'))}\n\n`))
      .join('');
  }

  #endMessage(): AGUIEvent[] {
    const messageId = this.#message?.id;
    this.#message = undefined;
    return messageId ? [{ type: EventType.TEXT_MESSAGE_END, messageId }] : [];
  }

  /** AG-UI cannot take text back, so a part that is rewritten becomes a new message. */
  #text(part: string, text: string, seq: number): AGUIEvent[] {
    const events =
      this.#message?.part === part && text.startsWith(this.#message.text) ? [] : this.#endMessage();
    if (!text) return events;
    if (!this.#message) {
      this.#message = { id: `${part}.${seq}`, part, text: '' };
      events.push({ type: EventType.TEXT_MESSAGE_START, messageId: this.#message.id, role: 'assistant' });
    }
    const delta = text.slice(this.#message.text.length);
    this.#message.text = text;
    return delta
      ? [...events, { type: EventType.TEXT_MESSAGE_CONTENT, messageId: this.#message.id, delta }]
      : events;
  }

  #call({ id: toolCallId, tool, input }: Step): AGUIEvent[] {
    return [
      ...this.#endMessage(),
      { type: EventType.TOOL_CALL_START, toolCallId, toolCallName: tool },
      { type: EventType.TOOL_CALL_ARGS, toolCallId, delta: JSON.stringify(input ?? {}) },
      { type: EventType.TOOL_CALL_END, toolCallId },
    ];
  }

  #translate(event: RunEvent, run: Run, before: Run | undefined): AGUIEvent[] {
    if (event.type === 'text.delta')
      return this.#text(event.part, run.parts.find(({ id }) => id === event.part)?.text ?? '', event.seq);
    if (event.type === 'plan.updated') {
      return [
        {
          type: EventType.ACTIVITY_SNAPSHOT,
          messageId: `${run.id}.plan`,
          activityType: 'plan',
          content: { steps: event.steps },
        },
      ];
    }
    const step = 'step' in event ? run.steps.find(({ id }) => id === event.step) : undefined;
    if (!step) return [];
    const announced =
      !!before &&
      (before.approvals.some((approval) => approval.step === step.id) ||
        before.steps.some(({ id, cite }) => id === step.id && cite));
    if (event.type === 'approval.requested' || event.type === 'step.started')
      return announced ? [] : this.#call(step);
    const ends =
      event.type === 'step.finished' ||
      event.type === 'step.failed' ||
      (event.type === 'step.skipped' && announced);
    if (!ends) return [];
    // A result has no error flag, so a failure says so in its content.
    const content = JSON.stringify(step.state === 'done' ? (step.output ?? null) : failureOf(run, step));
    return [
      ...(announced ? [] : this.#call(step)),
      {
        type: EventType.TOOL_CALL_RESULT,
        messageId: `${step.id}.${event.seq}`,
        toolCallId: step.id,
        content,
      },
      ...(step.risk === 'write' ? changesIn(run) : []),
    ];
  }

  #outcome(): AGUIEvent {
    const run = this.#state.runs.at(-1) as Run;
    const finished = { type: EventType.RUN_FINISHED, ...this.#ids } as const;
    if (!run.ended)
      return { ...finished, outcome: { type: 'interrupt', interrupts: interruptsOf(run, this.#state.seq) } };
    const { reason, error } = run.ended;
    if (error) return { type: EventType.RUN_ERROR, message: error.message, code: error.kind };
    if (reason !== 'completed') return { ...finished, outcome: { type: 'cancelled' } };
    return {
      ...finished,
      outcome: { type: 'success' },
      result: { status: statusOf(run), trust: trustOf(run), changes: changesOf(run) },
    };
  }
}
