import * as z from 'zod/mini';

const maybe = z.optional;
const id = z.string().check(z.minLength(1), z.maxLength(128));
const note = z.string().check(z.maxLength(2000));

/** A step of an edited plan: a kept one names its `id`, an added one its `tool` and `description`. */
const reviewedStep = z.object({ id: maybe(id), description: maybe(note), tool: maybe(id) });

function command<Type extends string, Shape extends z.core.$ZodShape>(type: Type, shape: Shape) {
  return z.object({ id, run: maybe(id), type: z.literal(type), ...shape });
}

export const commandSchema = z.discriminatedUnion('type', [
  /** Starts a run. During a run it answers an open question that it fits, or else waits in the queue. */
  command('send', {
    /** The agent, which a thread's first message names and the thread keeps. */
    agent: maybe(id),
    text: z.string().check(z.regex(/\S/, 'must not be blank')),
    /** It takes the place of the last message, whose run has ended. */
    edit: maybe(z.boolean()),
    /** Ids from `POST /v1/files`. */
    files: maybe(z.array(z.uuid()).check(z.maxLength(100))),
    /** What the page knows, and its text. The model gets both as data. */
    context: maybe(z.unknown()),
    page: maybe(z.string()),
    /** The reader's language tag, by which computed figures are written. */
    locale: maybe(id),
    /** The names of the agent's page tools that this page can run. */
    tools: maybe(z.array(id).check(z.maxLength(100))),
  }),
  /** Takes back a queued message, by its command's id, or a request that waits for staff. */
  command('withdraw', { message: maybe(id), approval: maybe(id) }).check(
    z.refine(({ message, approval }) => !message !== !approval, 'name either a message or an approval'),
  ),
  /**
   * Accepts or rejects the plan. `steps` are the open steps to keep, in order: `{id, description?}`, or `{tool,
   * description}` for a new one.
   */
  command('review', { accept: z.boolean(), steps: maybe(z.array(reviewedStep).check(z.maxLength(200))) }),
  /** Allows a call. An edited `input` is checked, and runs at once unless it has facts that were not shown. */
  command('approve', {
    approval: id,
    input: maybe(z.unknown()),
    /** Also approves this tool's other calls in the thread, waiting ones included, if its changes can be restored. */
    remember: maybe(z.boolean()),
  }),
  /** Edits an approval's input and runs nothing: a new approval shows the edit's label and facts. */
  command('revise', { approval: id, input: z.unknown() }),
  /** Refuses a call. */
  command('reject', { approval: id, reason: maybe(note) }),
  /** Answers a question or a component, or gives the result of a claimed call. `error` is for such a call that failed. */
  command('reply', {
    request: id,
    value: maybe(z.unknown()),
    error: maybe(z.string().check(z.minLength(1))),
  }),
  /** Takes a call for the page or the bridge to run. Only the first claim is accepted. */
  command('claim', { request: id }),
  /**
   * Runs a failed step again, a write after a new approval, and has the answer written again. Without `step`,
   * only the answer.
   */
  command('retry', { step: maybe(id) }),
  /** Gives a step up, unless it is a write that is running. */
  command('skip', { step: id }),
  /** Pauses the run between steps. */
  command('pause', {}),
  /** Goes on after a pause. */
  command('resume', {}),
  /** Aborts everything, an undo too, and returns queued messages. */
  command('stop', {}),
  /**
   * Takes a change back, between runs. Without `step`, all of the run's, last first. A step that needed an
   * `approver` needs that role again.
   */
  command('undo', { step: maybe(id) }),
  /** Signs off a verified answer. */
  command('accept', {}),
  /** Rates an ended run. */
  command('feedback', { rating: z.enum(['up', 'down']), comment: maybe(note) }),
]);

export type Command = z.infer<typeof commandSchema>;
export type CommandOf<Type extends Command['type']> = Extract<Command, { type: Type }>;
/** A command before the client has given it an id. */
export type Intent = { [Type in Command['type']]: Omit<CommandOf<Type>, 'id'> }[Command['type']];
