import { z } from 'zod';
import { ConfigError } from '../util/errors.ts';
import { byToolName, described } from './declared.ts';
import { fields, fn, longestTimer, named } from './fields.ts';
import { defaultLimits } from './limits.ts';
import type { Agent } from './types.ts';

const origin = z.string().superRefine((text, context) => {
  const url = URL.parse(text);
  if (
    text === '*' ||
    /^https?:\/\/(localhost|127\.0\.0\.1):\*$/.test(text) ||
    (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/` && !text.includes('*'))
  )
    return;
  const example = url?.origin.startsWith('http') && !text.includes('*') ? url.origin : 'https://shop.example';
  context.addIssue(`must be an origin, with a scheme and no path or wildcard, such as "${example}"`);
});

export const shortestSecret = 16;
export const secretAdvice = 'Make one with: openssl rand -base64 32';
const secret = z
  .string(`must be a secret string; is its environment variable set? ${secretAdvice}`)
  .min(shortestSecret, `is short enough to guess. ${secretAdvice}`);

const secrets = z
  .union([secret, z.array(secret).min(1)], { error: ({ errors }) => errors?.[0]?.[0]?.message })
  .optional();

const jwks = fields({
  url: z
    .string()
    .regex(/^(https:\/\/|http:\/\/(localhost|127\.0\.0\.1|\[::1\])[:/])/, 'must be an https URL')
    .refine((text) => URL.canParse(text), 'is not a URL'),
  issuer: z.string('must be the "iss" of its tokens').min(1),
  audience: z.union([z.string().min(1), z.array(z.string().min(1)).min(1)]).optional(),
  clients: z.array(z.string().min(1)).min(1).optional(),
  algorithms: z
    .array(
      z.string().regex(/^([REP]S(256|384|512)|EdDSA)$/, 'must be a public-key algorithm, such as "RS256"'),
    )
    .min(1)
    .optional(),
  rolesClaim: z
    .string()
    .regex(/^(?!user_metadata\.)/, 'must not lie in user_metadata, which users can edit. Use app_metadata')
    .optional(),
  credential: z.boolean().optional(),
}).optional();

const tool = {
  ...described,
  run: fn.optional(),
  undo: fields({
    kind: z.enum(['restore', 'compensate']),
    label: z.union([z.string(), fn]).optional(),
    run: fn,
  }).optional(),
  retries: z.int().min(0).max(10).optional(),
  idempotent: z.boolean().optional(),
};

const agent = {
  title: z.string().optional(),
  instructions: z.union([z.string(), fn], 'must be a string or a function of the user').optional(),
  model: z.unknown().optional(),
  access: z.enum(['signed-in', 'public']).optional(),
  allow: fn.optional(),
  review: z.boolean().optional(),
  signOff: z.boolean().optional(),
  ask: z.boolean().optional(),
  attachments: z.boolean().optional(),
  maxRounds: z.int().min(1).max(1000).optional(),
  imageOrigins: z.array(origin.refine((text) => !text.endsWith('*'), 'must name each origin')).optional(),
  verify: fn.optional(),
};

const timers = new Set([
  'firstTokenMs',
  'idleMs',
  'thinkingMs',
  'retryAfterMs',
  'toolMs',
  'askMs',
  'claimMs',
  'pingMs',
  'drainMs',
]);
const limit = (name: string): z.ZodType => {
  const number = z.number().min(name === 'modelRetries' || name === 'drainMs' ? 0 : 1);
  if (name === 'threadMs' || name === 'auditMs')
    return z.union([number, z.literal(Infinity)], 'must be a number of milliseconds').optional();
  return number.max(timers.has(name) ? longestTimer : Number.MAX_SAFE_INTEGER / 2).optional();
};

const gateway = {
  origins: z.array(origin).optional(),
  secret: secrets,
  jwks,
  authenticate: fn.optional(),
  credentialKey: secrets,
  proxies: z
    .array(
      z.union(
        [z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()],
        'must be an address or a range, such as "127.0.0.1" or "10.0.0.0/8"',
      ),
    )
    .optional(),
  hosts: z.array(z.string().regex(/^[\w.-]+$/, 'must be a host name, with no scheme or port')).optional(),
  sites: named(
    /^(?!default$|agent-run:)\S{1,200}$/,
    'needs another name: the "iss" of its tokens, and not "default"',
    fields({
      secret: secrets,
      jwks,
      origins: z.array(origin).optional(),
      agents: z.array(z.string()),
      roles: z.array(z.string()).optional(),
    }),
  ).optional(),
  limits: fields(Object.fromEntries(Object.keys(defaultLimits).map((key) => [key, limit(key)]))).optional(),
  db: z.string().min(1).optional(),
  log: fn.optional(),
};

/** The fields that an extension adds, by where they stand in the config. All are optional. */
export type ConfigFields = {
  [Place in 'gateway' | 'agent' | 'tool' | 'inPlaceOfModel' | 'inPlaceOfRun']?: Record<string, z.ZodType>;
};

/** Whether the agent, or a tool of its own, sets one of these fields. */
export function setsAnyOf(definition: Agent, added: ConfigFields = {}): boolean {
  const sets = (given: object, shape: object): boolean =>
    Object.entries(given).some(([key, value]) => value && key in shape);
  return (
    sets(definition, { ...added.agent, ...added.inPlaceOfModel }) ||
    Object.values(definition.tools ?? {}).some((one) => sets(one, { ...added.tool, ...added.inPlaceOfRun }))
  );
}

const listed = (names: string[], type: Intl.ListFormatType): string =>
  new Intl.ListFormat('en', { type }).format(names.map((name) => `"${name}"`));

const setsOneOf = (names: string[]) => (given: Record<string, unknown>) =>
  names.filter((name) => given[name]).length === 1;

function schemaWith(added: ConfigFields[]): z.ZodType {
  const at = (place: keyof ConfigFields): Record<string, z.ZodType> =>
    Object.fromEntries(
      added.flatMap((one) => Object.entries(one[place] ?? {}).map(([key, field]) => [key, field.optional()])),
    );
  const [runners, backends] = [at('inPlaceOfRun'), at('inPlaceOfModel')];
  const [runnerNames, backendNames] = [Object.keys(runners), Object.keys(backends)];

  const fullTool = fields({ ...tool, ...runners, ...at('tool') }).refine(setsOneOf(['run', ...runnerNames]), {
    path: ['run'],
    error: () =>
      runnerNames.length > 0
        ? `must be a function, or else the tool needs one of ${listed(runnerNames, 'conjunction')}`
        : 'must be a function',
  });
  const fullAgent = fields({ ...agent, ...backends, tools: byToolName(fullTool), ...at('agent') }).refine(
    setsOneOf(['model', ...backendNames]),
    {
      path: ['model'],
      error: () =>
        'is missing. Name one, such as "anthropic:MODEL_ID"' +
        (backendNames.length > 0 ? `, or else set ${listed(backendNames, 'disjunction')}, but not both` : ''),
    },
  );
  const agents = named(
    /^[A-Za-z0-9][\w.-]{0,63}$/,
    'needs another name: up to 64 letters, digits, ".", "_" and "-"',
    fullAgent,
  ).refine((all) => Object.keys(all).length > 0, 'must hold at least one agent');
  return fields({ agents, ...gateway, ...at('gateway') });
}

/** Throws one error that lists every wrong field. */
export function checkConfig(input: unknown, added: ConfigFields[]): void {
  const { error } = schemaWith(added).safeParse(input);
  if (!error) return;
  const lines = error.issues.flatMap((issue) => {
    const paths =
      issue.code === 'unrecognized_keys' ? issue.keys.map((key) => [...issue.path, key]) : [issue.path];
    return paths.map((path) => `${path.join('.') || 'The config'}: ${issue.message}`);
  });
  throw new ConfigError(lines.join('\n'));
}
