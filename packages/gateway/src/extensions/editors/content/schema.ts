import {
  contentLimits as most,
  type Content,
  type ContentPart,
  type Editing,
  type Stage,
} from '@agent-run/protocol';
import { z } from 'zod';
import { Refusal } from '../../../core/util/errors.ts';

const text = (chars: number) => z.string().max(chars);
const filled = (chars: number) => text(chars).regex(/\S/, 'must not be empty');
const address = z.url({ protocol: /^https?$/, error: 'must start with https://' }).max(most.url);

const fields = {
  instructions: text(most.instructions).optional(),
  greeting: filled(most.greeting).optional(),
  starters: z.array(filled(most.starter)).max(most.starters),
  everywhere: z.literal(true).optional(),
  sources: z.array(address).max(most.sources),
  excluded: z.array(filled(most.url)).max(most.excluded),
};

const answer = z.strictObject({
  id: z.string(),
  question: filled(most.question),
  answer: filled(most.answer),
  url: address.optional(),
});

const part = z
  .string()
  .regex(new RegExp(`^(${Object.keys(fields).join('|')}|answer:[\\w-]{1,40})$`), {
    error: `must be one of ${Object.keys(fields).join(', ')}, or answer:ID`,
    abort: true,
  })
  .transform((name) => name as ContentPart);

const change = z
  .strictObject({ part, from: z.unknown().optional(), to: z.unknown().optional() })
  .superRefine(({ part: name, to }, context) => {
    const [field, id] = name.split(':');
    const schema = id
      ? answer.extend({ id: z.literal(id) }).optional()
      : fields[field as keyof typeof fields];
    for (const { message, path } of schema.safeParse(to).error?.issues ?? [])
      context.addIssue({ code: 'custom', message, path: ['to', ...path] });
  });

export const changesBody = z.strictObject({ changes: z.array(change).max(2 * most.answers) });
export const seenBody = z.strictObject({ revision: z.int().min(0) });
export const restoreBody = seenBody.extend({ version: z.int32().min(0) });

/** A source that is there already may stay, or an origin that left the config would lock the whole list. */
export function checkDraft(
  { draft: before, live }: Pick<Editing, Stage>,
  draft: Content,
  origins: string[],
): void {
  const known = new Set([...before.sources, ...live.sources]);
  if (draft.answers.length > Math.max(most.answers, before.answers.length))
    throw new Refusal(400, 'invalid_request', `There is room for ${most.answers} answers. Remove one first.`);
  for (const source of draft.sources) {
    const { origin, username, password } = new URL(source);
    if (known.has(source) || (origins.includes(origin) && !username && !password)) continue;
    const fix = origins.length > 0 ? `Use an address on ${origins.join(' or ')}.` : 'The config lists none.';
    throw new Refusal(400, 'source_not_allowed', `A source must be on one of the site's origins. ${fix}`);
  }
}
