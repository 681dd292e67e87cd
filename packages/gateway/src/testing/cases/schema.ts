// What a file of cases may say. docs/reference/testing.md describes each field.
import { z } from 'zod';
import { fields } from '../../core/config/fields.ts';

const text = z.string('must be text').regex(/\S/, 'is empty');
const record = z.record(z.string(), z.unknown(), 'must be fields with their values, such as { id: 7 }');

/** One stands for a list of one. Not a union, which would hide what is wrong with it. */
const listOf = <Item extends z.ZodType>(item: Item) =>
  z.preprocess((given) => (Array.isArray(given) ? given : [given]), z.array(item));

/** A bare text stands for this field. */
const orJust = <Shape extends z.ZodType>(field: string, shape: Shape) =>
  z.preprocess(
    (given) => (typeof given === 'string' || Array.isArray(given) ? { [field]: given } : given),
    shape,
  );

const isFilled = (given: object): boolean => Object.values(given).flat().length > 0;

function isPattern(source: string): boolean {
  try {
    return !!new RegExp(source, 'iu');
  } catch {
    return false;
  }
}

export const wording = fields({
  includes: listOf(text).optional(),
  excludes: listOf(text).optional(),
  matches: listOf(text.refine(isPattern, 'is not a regular expression')).optional(),
}).refine(isFilled, 'expects nothing. Give includes, excludes or matches');

const call = { tool: text, input: record.optional() };

const approval = fields({
  ...call,
  edit: record.optional(),
  reject: z.union([z.literal(true), text], 'must be true, or the reason').optional(),
  say: text.optional(),
}).refine(
  ({ edit, reject, say }) => [edit, reject, say].filter(Boolean).length < 2,
  'takes only one of edit, reject and say',
);

const result = fields({
  input: record.optional(),
  output: z.unknown().optional(),
  error: text.optional(),
}).refine(
  ({ output, error }) => (output === undefined) !== (error === undefined),
  'needs either an output or an error',
);
const results = z.record(z.string(), listOf(result), "must have each tool's name, and under it the results");

const review = fields({
  remove: text.optional(),
  add: text.optional(),
  reword: text.optional(),
  as: text.optional(),
}).refine(
  ({ remove, add, reword, as }) => [remove, add, reword].filter(Boolean).length === 1 && !remove === !!as,
  'must be { remove: TOOL }, { add: TOOL, as: WORDS } or { reword: TOOL, as: WORDS }',
);

const turnFields = {
  say: text.optional(),
  press: z.enum(['undo', 'retry'], 'must be undo or retry').optional(),
  attach: listOf(text).optional(),
  context: z.unknown().optional(),
  page: text.optional(),
  results: results.optional(),
  reply: listOf(z.union([text, record], "must be text, or a form's fields")).optional(),
  review: review.optional(),
  during: fields({ tool: text, say: text }).optional(),
  approvals: listOf(orJust('tool', approval)).optional(),
  calls: listOf(orJust('tool', fields(call))).optional(),
  forbid: listOf(text).optional(),
  trust: listOf(
    text
      .trim()
      .toLowerCase()
      .pipe(
        z.enum(
          ['final', 'verified', 'partial', 'draft', 'none'],
          'must be final, verified, partial, draft or none',
        ),
      ),
  ).optional(),
  answer: orJust('includes', wording).optional(),
};

const hasOneMove = ({ say, press }: { say?: string; press?: string }): boolean => !say !== !press;
const turn = orJust('say', fields(turnFields).refine(hasOneMove, 'needs either say or press'));

const user = fields({
  id: text.optional(),
  roles: listOf(text).optional(),
  claims: record.optional(),
  site: text.optional(),
  visitor: z.boolean('must be true or false').optional(),
  credentialEnv: text.optional(),
});

/** What a file may set for all of its cases. */
const sharedFields = {
  agent: text.optional(),
  user: orJust('id', user).optional(),
  live: z.union([z.boolean(), listOf(text)], "must be true, or tools' names").optional(),
  results: turnFields.results,
  forbid: turnFields.forbid,
};

const oneCase = fields({
  name: text.optional(),
  ...turnFields,
  ...sharedFields,
  turns: listOf(turn).optional(),
}).superRefine((given, context) => {
  const refuse = (message: string, ...path: (string | number)[]): void =>
    context.addIssue({ code: 'custom', message, path });
  if (!given.turns) {
    if (!given.say || given.press) refuse('needs say, or a list of turns');
    return;
  }
  if (!given.turns[0]?.say) refuse('must start with a turn that has say', 'turns');
  for (const field of Object.keys(given))
    if (field in turnFields && !(field in sharedFields)) refuse('belongs inside one of the turns', field);
});

/** What editors have published, which a gateway in use keeps in its store. */
const published = fields({
  instructions: text.optional(),
  answers: listOf(fields({ question: text, answer: text, url: text.optional() })).optional(),
  sources: listOf(text).optional(),
  excluded: listOf(text).optional(),
});

export const caseFile = fields({
  ...sharedFields,
  published: published.optional(),
  cases: z.array(oneCase, 'must be a list, with "- " before each case').min(1, 'is empty'),
});

export type Wording = z.output<typeof wording>;
export type Turn = z.output<typeof turn>;
export type CannedResult = z.output<typeof result>;
export type CaseFile = z.output<typeof caseFile>;
export type WrittenCase = CaseFile['cases'][number];

/** A case with its file's settings, and each turn with the case's. */
export interface Case extends Pick<CaseFile, 'agent' | 'user' | 'live'> {
  name: string;
  turns: Turn[];
}

export function caseOf(file: Omit<CaseFile, 'cases'>, written: WrittenCase): Case {
  const { name, agent = file.agent, user: own = file.user, live = file.live, turns, ...rest } = written;
  const whole = (turns ?? [rest]).map((one: Turn) => ({
    ...one,
    results: { ...file.results, ...rest.results, ...one.results },
    forbid: [...new Set([file, rest, one].flatMap(({ forbid = [] }) => forbid))],
  }));
  return { name: name ?? whole[0]?.say ?? '', agent, user: own, live, turns: whole };
}

/** Then any answer passes, as in an exported run that nobody has edited. */
export const expectsNothing = ({ turns }: Case): boolean =>
  !turns.some(
    ({ calls, approvals, forbid, trust, answer, review, during }) =>
      calls || approvals || forbid?.length || trust || answer || review || during,
  );
