import { z } from 'zod';
import { ConfigError } from '../util/errors.ts';
import { isRecord } from '../util/json.ts';
import { a2aConfig } from '../../extensions/a2a/config.ts';
import { batchConfig } from '../../extensions/batch/config.ts';
import { bridgeConfig } from '../../extensions/bridge/config.ts';
import { componentsConfig } from '../../extensions/components/config.ts';
import { httpConfig } from '../../extensions/http/config.ts';
import { mcpConfig } from '../../shared/mcp/config.ts';
import { declared } from './declared.ts';
import { fields, fn, longestTimer, named } from './fields.ts';
import { defaultLimits } from './limits.ts';

const origin = z.string().superRefine((text, context) => {
  const url = URL.parse(text);
  if (
    text === '*' ||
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
  audience: z.string().min(1).optional(),
  algorithms: z
    .array(
      z.string().regex(/^([REP]S(256|384|512)|EdDSA)$/, 'must be a public-key algorithm, such as "RS256"'),
    )
    .min(1)
    .optional(),
  rolesClaim: z.string().optional(),
}).optional();

const own = {
  ...declared,
  input: z.custom(isRecord, 'must be a zod schema or a JSON Schema').optional(),
  component: z.string().min(1).optional(),
};

const tool = fields({
  ...own,
  run: fn.optional(),
  http: httpConfig.optional(),
  a2a: a2aConfig.optional(),
  undo: fields({ kind: z.enum(['restore', 'compensate']), run: fn }).optional(),
  retries: z.int().min(0).max(10).optional(),
  idempotent: z.boolean().optional(),
  batch: batchConfig.optional(),
}).refine(({ run, http, a2a }) => [run, http, a2a].filter(Boolean).length === 1, {
  path: ['run'],
  error: 'must be a function, or else the tool needs one of "http" and "a2a"',
});

/** The narrowest of the providers' rules for a function's name. */
const byToolName = (value: z.ZodType): z.ZodType =>
  named(
    /^(?!plan$)[A-Za-z_][\w-]{0,63}$/,
    'needs another name: up to 64 letters, digits, "_" and "-", starting with a letter, and not the built-in "plan"',
    value,
  ).optional();

const agent = fields({
  title: z.string().optional(),
  instructions: z.string().optional(),
  model: z.unknown().optional(),
  a2a: a2aConfig.optional(),
  access: z.enum(['signed-in', 'public']).optional(),
  allow: fn.optional(),
  review: z.boolean().optional(),
  signOff: z.boolean().optional(),
  ask: z.boolean().optional(),
  attachments: z.boolean().optional(),
  maxRounds: z.int().min(1).max(1000).optional(),
  tools: byToolName(tool),
  pageTools: byToolName(fields(own)),
  mcp: mcpConfig.optional(),
  bridge: bridgeConfig.optional(),
  components: componentsConfig.optional(),
  imageOrigins: z.array(origin.refine((text) => text !== '*', 'must name each origin')).optional(),
  verify: fn.optional(),
}).refine(({ model, a2a }) => !model !== !a2a, {
  path: ['model'],
  error: 'is missing. Name one, such as "anthropic:MODEL_ID", or else set "a2a", but not both',
});

const timers = new Set([
  'firstTokenMs',
  'idleMs',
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

const name = /^[A-Za-z0-9][\w.-]{0,63}$/;
const config = fields({
  agents: named(name, 'needs another name: up to 64 letters, digits, ".", "_" and "-"', agent).refine(
    (agents) => Object.keys(agents).length > 0,
    'must hold at least one agent',
  ),
  origins: z.array(origin).optional(),
  secret: secrets,
  jwks,
  authenticate: fn.optional(),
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
  embed: fields({
    stylesheet: z
      .string()
      .regex(/^(https?:\/\/|\/(?!\/))[^\s;,'"]+$/, 'must be an http(s) URL, or a path on the gateway')
      .optional(),
  }).optional(),
  log: fn.optional(),
});

/** Throws one error that lists every wrong field. */
export function checkConfig(input: unknown): void {
  const { error } = config.safeParse(input);
  if (!error) return;
  const lines = error.issues.flatMap((issue) => {
    const paths =
      issue.code === 'unrecognized_keys' ? issue.keys.map((key) => [...issue.path, key]) : [issue.path];
    return paths.map((path) => `${path.join('.') || 'The config'}: ${issue.message}`);
  });
  throw new ConfigError(lines.join('\n'));
}
