import * as z from 'zod/mini';

const text = z.string();
const count = z.number();
const maybe = z.optional;

export const errorKinds = [
  'model_error',
  'tool_error',
  'timeout',
  'permission_denied',
  'invalid_input',
  'network',
  'rate_limit',
  'loop',
  'interrupted',
] as const;

const fault = z.object({
  kind: z.enum(errorKinds),
  /** A plain English sentence that is safe to show. */
  message: text,
  /** A stable name for the sentence. Absent when a tool wrote the message itself. */
  code: maybe(text),
  /** The step was started and may or may not have taken effect. */
  outcomeUnknown: maybe(z.boolean()),
  /** Some of the work was done, or by an undo taken back. */
  inPart: maybe(z.boolean()),
});

const reversibility = z.enum(['restore', 'compensate', 'irreversible']);

const plannedStep = z.object({
  id: text,
  /** The model's words while the step is only planned; the tool's own label once a call fills it. */
  description: text,
  tool: text,
  risk: z.enum(['read', 'write']),
  /** Writes only. */
  reversibility: maybe(reversibility),
  /** Where the tool lives, if not in the gateway's config. A `component` step only shows something. */
  source: maybe(
    z.enum([
      'http',
      'mcp',
      'a2a',
      'page',
      'bridge',
      'component',
      'batch',
      'backend',
      'navigation',
      'handover',
    ]),
  ),
  /** The component that will show the result, so that its skeleton can show before. */
  component: maybe(text),
});

/** A registered component and its properties. */
const view = z.object({
  component: text,
  props: z.unknown(),
  /** It is a custom element of the host's, whose tag is `component`. `reply` is the event whose `detail` is the reply. */
  element: maybe(z.object({ properties: z.array(text), reply: maybe(text) })),
});

const check = z.object({
  name: text,
  passed: z.boolean(),
  detail: maybe(text),
  /** How many things were checked, and how many of them failed. */
  total: maybe(count),
  failed: maybe(count),
});

/** A range of the answer's Markdown, in UTF-16 units. */
const mark = z.object({ start: count, end: count });

/** Where a number came from. Of a result that the reader is not shown, only `cite` is given. */
const origin = z.object({
  cite: maybe(count),
  /** In place of `cite`: it stands in the user's words or the agent's instructions. */
  given: maybe(z.enum(['user', 'instructions'])),
  /** Its column and row, or the words around it. */
  labels: maybe(z.array(text)),
  value: maybe(text),
  /** How many of the result's rows a formula took in. */
  rows: maybe(count),
});

/** A proven figure. One that the gateway computed has a `working`, which is empty if it would show hidden values. */
const proof = z.object({ start: count, end: count, from: z.array(origin), working: maybe(text) });

/** `at` is where the citations start that lead to it. */
const page = z.object({ cite: count, title: text, url: text, at: z.array(count) });

const attachedFile = z.object({ id: text, name: text, type: text, size: count });

const jsonSchema = z.record(text, z.unknown());

function event<Type extends string, Shape extends z.core.$ZodShape>(type: Type, shape: Shape) {
  return z.object({ seq: count, at: count, run: text, type: z.literal(type), ...shape });
}

export const eventSchema = z.discriminatedUnion('type', [
  /** A run begins, with the user's message as its `goal`. */
  event('run.started', {
    goal: text,
    signOff: maybe(z.boolean()),
    hasTools: maybe(z.boolean()),
    /** Origins from which the answer's images may load. */
    imageOrigins: maybe(z.array(text)),
    /** The id of the `send` command that the goal came from. */
    message: maybe(text),
    files: maybe(z.array(attachedFile)),
    /** The goal is an edit of the run before, which changed nothing and need not be shown any more. */
    replaces: maybe(z.boolean()),
  }),
  /** The model's next turn begins. */
  event('round.started', { round: count, maxRounds: count }),
  /** The model's server has begun or finished loading it. */
  event('model.loading', { loading: z.boolean() }),
  /** The model could not take these files. */
  event('files.unread', { names: z.array(z.string()) }),
  /** A call of the model failed, and is tried again at `until`. */
  event('model.waiting', { until: count, kind: z.enum(errorKinds) }),
  /** The whole plan. Each step is `{id, description, tool, risk, reversibility?, source?, component?}`. */
  event('plan.updated', { steps: z.array(plannedStep) }),
  /** The plan waits for the user's `review`. */
  event('review.requested', {}),
  /** The review has ended. */
  event('review.resolved', {
    decision: z.enum(['accepted', 'rejected', 'cancelled']),
    edited: maybe(z.boolean()),
  }),
  /** A call begins. `cite` is the N by which an answer cites its result as `[^N]`, counted across the thread. */
  event('step.started', { step: text, input: maybe(z.unknown()), cite: maybe(count) }),
  /** What a running tool reports of its progress. */
  event('step.progress', {
    step: text,
    label: maybe(text),
    target: maybe(text),
    done: maybe(count),
    total: maybe(count),
    row: maybe(count),
    /** An id for `GET /v1/files/:id`. Only a step's latest one is kept. */
    image: maybe(text),
  }),
  /** Text that a step streams while it runs, written like `text.delta`. */
  event('step.delta', { step: text, offset: count, text }),
  /** Some of the step's work is done, and can be undone even if the step then fails. */
  event('step.undoable', { step: text, until: count }),
  /** The page or the bridge is to run a call. Whoever sends `claim` first runs it, and then sends `reply`. */
  event('tool.requested', {
    request: text,
    step: text,
    tool: text,
    input: z.unknown(),
    from: z.enum(['page', 'bridge']),
  }),
  /** A page or the bridge has taken the call. */
  event('tool.claimed', { request: text }),
  /** The call no longer waits for the page or the bridge. */
  event('tool.resolved', { request: text }),
  /** A call has succeeded. */
  event('step.finished', {
    views: maybe(z.array(view)),
    /** Ids for `GET /v1/files/:id`. */
    images: maybe(z.array(text)),
    step: text,
    output: maybe(z.unknown()),
    /** The output was too large to show whole. */
    cut: maybe(z.boolean()),
    /** The step can be undone until then. */
    undoUntil: maybe(count),
    /** What its undo will do, in the tool's words. */
    undoLabel: maybe(text),
  }),
  /** A call has failed. */
  event('step.failed', { step: text, error: fault }),
  /** A step will not run. */
  event('step.skipped', {
    step: text,
    reason: maybe(z.enum(['not_needed', 'removed', 'rejected', 'expired', 'cancelled', 'given_up'])),
    /**
     * Why it was cancelled: a message came after (`held`) or before (`message`) its approval, it was `withdrawn`
     * from staff, or a read that it lacked gets a `retry`.
     */
    cause: maybe(z.enum(['held', 'message', 'withdrawn', 'retry'])),
  }),
  /** A retry put the step back in line. */
  event('step.reopened', { step: text }),
  /** An undo begins, of these steps in this order. `all` is set for "Undo all". */
  event('undo.requested', { steps: z.array(text), all: maybe(z.boolean()) }),
  /** A step's change has been taken back. */
  event('step.undone', { step: text }),
  /** A step's undo has failed. */
  event('undo.failed', { step: text, error: fault }),
  /** A call waits for a person's decision. */
  event('approval.requested', {
    approval: text,
    step: text,
    input: z.unknown(),
    schema: maybe(jsonSchema),
    /** Absent for a read. */
    reversibility: maybe(reversibility),
    expiresAt: maybe(count),
    /** Facts that the gateway looked up. */
    preview: maybe(z.unknown()),
    canRemember: maybe(z.boolean()),
    /** Someone else with this role decides, not the user. */
    approver: maybe(text),
    /** Why the step is asked about again: its input was `edited`, its facts have `changed`, or it was `held` for a message. */
    again: maybe(z.enum(['edited', 'changed', 'held'])),
    /** The approval that this one follows, and the facts which that one showed. */
    replaces: maybe(text),
    previous: maybe(z.unknown()),
    /** Someone with this role has approved it already, and the user only confirms. It cannot be edited. */
    approvedBy: maybe(text),
    /** It is about undoing the step, whose run may have ended. */
    undo: maybe(z.boolean()),
  }),
  /** An approval has closed. */
  event('approval.resolved', {
    approval: text,
    decision: z.enum(['approved', 'rejected', 'expired', 'cancelled']),
    /** Present when the person edited the input: this is what runs. */
    input: maybe(z.unknown()),
    reason: maybe(text),
    remember: maybe(z.boolean()),
    /** Staff did this, and not the user. */
    by: maybe(z.literal('staff')),
    /** Why it was cancelled. After `edited` and `changed` the step goes on, with a new approval. */
    cause: maybe(z.enum(['edited', 'changed', 'message', 'withdrawn', 'retry'])),
  }),
  /** The model or a tool asks the user something. */
  event('question.asked', {
    request: text,
    prompt: text,
    /** The step that asks, if it is not the model itself. */
    step: maybe(text),
    /** The component that takes the reply. */
    view: maybe(view),
    /** The reply is one of these. */
    choices: maybe(z.array(text)),
    /** The reply is an object of this JSON Schema. With neither, it is free text. */
    schema: maybe(jsonSchema),
  }),
  /** A question has closed. */
  event('question.resolved', {
    request: text,
    decision: z.enum(['answered', 'cancelled']),
    value: maybe(z.unknown()),
  }),
  /** A message waits for the run. `message` is the id of its `send` command. */
  event('message.queued', { message: text, text, files: maybe(z.array(attachedFile)) }),
  /** A message has left the queue. */
  event('message.resolved', {
    message: text,
    outcome: z.enum(['delivered', 'replied', 'withdrawn', 'returned', 'next_run']),
  }),
  /** The run is to pause: the user asked for it, or their `credential` has run out. */
  event('pause.requested', { cause: z.optional(z.literal('credential')) }),
  /** The pause has taken hold. */
  event('run.paused', {}),
  /** The run goes on. */
  event('run.resumed', {}),
  /**
   * The part becomes its first `offset` UTF-16 units plus `text`, so a retry can rewrite it. Stored deltas may
   * be joined, and a finished part is one event.
   */
  event('text.delta', { part: text, offset: count, text }),
  /** This `part` is the answer, and these checks were run on it. */
  event('answer.checked', {
    part: text,
    checks: z.array(check),
    /** The ranges of its text with figures and links that are not proven. */
    marks: maybe(z.array(mark)),
    /** The ranges with proven figures, and where each came from. */
    proofs: maybe(z.array(proof)),
    /** The pages that its citations lead to. */
    sources: maybe(z.array(page)),
    /** Why the model had to stop before it was done. */
    cutShort: maybe(z.enum(['rounds', 'loop', 'length'])),
  }),
  /** The answer rests on a change of an earlier run, which has been undone. */
  event('answer.outdated', {}),
  /** The run has ended. */
  event('run.finished', {
    reason: z.enum(['completed', 'rejected', 'stopped', 'error']),
    error: maybe(fault),
  }),
  /** A retry set a finished run going again. */
  event('run.reopened', {}),
  /** A person has signed the answer off. */
  event('run.accepted', {}),
  /** The user has rated the answer. When the run is reopened, the rating moves from `feedback` to `earlierRatings`. */
  event('run.rated', { rating: z.enum(['up', 'down']), comment: maybe(text) }),
]);

export type RunEvent = z.infer<typeof eventSchema>;
export type EventOf<Type extends RunEvent['type']> = Extract<RunEvent, { type: Type }>;
/** An event's own fields. */
export type FieldsOf<Type extends RunEvent['type']> = Omit<EventOf<Type>, 'seq' | 'at' | 'run' | 'type'>;
/** An event before the log has given it a place. */
export type EventBody = { [Type in RunEvent['type']]: { type: Type } & FieldsOf<Type> }[RunEvent['type']];

/** Stream lines that are not part of the log. */
export type Signal = { type: 'ping' } | { type: 'idle'; waiting?: boolean };

export type Fault = z.infer<typeof fault>;
export type ErrorKind = Fault['kind'];
export type Reversibility = z.infer<typeof reversibility>;
export type PlannedStep = z.infer<typeof plannedStep>;
export type AttachedFile = z.infer<typeof attachedFile>;
export type View = z.infer<typeof view>;
export type Check = z.infer<typeof check>;
export type Origin = z.infer<typeof origin>;
export type Proof = z.infer<typeof proof>;
export type Page = z.infer<typeof page>;
export type Mark = z.infer<typeof mark>;
export type JsonSchema = z.infer<typeof jsonSchema>;
