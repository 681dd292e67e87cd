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
  command('send', {
    /** Needed by a thread's first message. */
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
  /** Takes back a queued message, or a request that waits for staff. */
  command('withdraw', { message: maybe(id), approval: maybe(id) }).check(
    z.refine(({ message, approval }) => !message !== !approval, 'name either a message or an approval'),
  ),
  command('review', { accept: z.boolean(), steps: maybe(z.array(reviewedStep).check(z.maxLength(200))) }),
  command('approve', { approval: id, input: maybe(z.unknown()), remember: maybe(z.boolean()) }),
  /** Edits an approval's input and runs nothing: a new approval shows the edit's label and facts. */
  command('revise', { approval: id, input: z.unknown() }),
  command('reject', { approval: id, reason: maybe(note) }),
  /** `error` is for a page or bridge whose tool failed. */
  command('reply', {
    request: id,
    value: maybe(z.unknown()),
    error: maybe(z.string().check(z.minLength(1))),
  }),
  command('claim', { request: id }),
  command('retry', { step: maybe(id) }),
  command('skip', { step: id }),
  command('pause', {}),
  command('resume', {}),
  command('stop', {}),
  /** Without `step`: all of the run's writes, last first. */
  command('undo', { step: maybe(id) }),
  command('accept', {}),
  command('feedback', { rating: z.enum(['up', 'down']), comment: maybe(note) }),
]);

export type Command = z.infer<typeof commandSchema>;
export type CommandOf<Type extends Command['type']> = Extract<Command, { type: Type }>;
/** A command before the client has given it an id. */
export type Intent = { [Type in Command['type']]: Omit<CommandOf<Type>, 'id'> }[Command['type']];
