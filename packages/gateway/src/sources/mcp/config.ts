import { z } from 'zod';
import { fields, fn, longestTimer, named } from '../../config/fields.ts';
import type { Declared } from '../../config/types.ts';

const ms = z.number().positive().max(longestTimer).optional();
const names = z.array(z.string()).optional();
const texts = z.record(z.string(), z.string('must be a string; is its environment variable set?')).optional();

const tool = fields({
  description: z.string().min(1).optional(),
  risk: z.enum(['read', 'write']).optional(),
  label: z.union([z.string(), fn], 'must be a string or a function of the input').optional(),
  show: fn.optional(),
  allow: fn.optional(),
  approval: z
    .union([z.enum(['always', 'never']), fn], 'must be "always", "never" or a function of the input')
    .optional(),
  approver: z.string().min(1).optional(),
  audit: names,
  preview: fn.optional(),
  timeoutMs: ms,
}).refine(({ approver, approval }) => !approver || approval !== 'never', {
  path: ['approver'],
  error: 'nobody is asked while approval is "never". Remove one of the two',
});

const server = fields({
  command: z.string().min(1).optional(),
  args: names,
  env: texts,
  cwd: z.string().min(1).optional(),
  url: z
    .url({ protocol: /^https?$/, error: 'must be an http(s) URL' })
    .refine((url) => !/^[^/]*\/\/[^/?#]*@/.test(url), 'must hold no user or password. Put them in "headers"')
    .optional(),
  headers: texts,
  only: names,
  except: names,
  tools: z.record(z.string(), tool).optional(),
  ask: z.boolean().optional(),
  lazy: z.boolean().optional(),
  startMs: ms,
  timeoutMs: ms,
}).refine(
  ({ command, args, env, cwd, url, headers }) =>
    url ? !(command ?? args ?? env ?? cwd) : command && !headers,
  'needs either "command" (with args, env, cwd) or "url" (with headers)',
);

export const mcpConfig = named(
  /^(?!bridge$)(?=.{1,24}$)[A-Za-z][A-Za-z\d-]*(_[A-Za-z\d-]+)*$/,
  'needs another name: up to 24 letters, digits, "-" and single "_", starting with a letter, and not "bridge"',
  server,
);

export type McpAddress =
  | { command: string; args?: string[]; env?: Record<string, string>; cwd?: string }
  | { url: string; headers?: Record<string, string> };

export type McpTool = Partial<Pick<Declared, keyof z.input<typeof tool>>>;

export type McpServer = McpAddress & {
  /** The tools to offer, by the server's names for them. Default: all. */
  only?: string[];
  except?: string[];
  /** Settings for single tools. Each is a write unless its `risk` here says otherwise. */
  tools?: Record<string, McpTool>;
  /** The server may put questions to the user. Default: true. */
  ask?: boolean;
  /** Connects when the agent is first used, and not when the gateway starts. */
  lazy?: boolean;
  /** How long runs wait for the server's first list of tools. Default: 10,000. */
  startMs?: number;
  /** For each call. Default: `limits.toolMs`. */
  timeoutMs?: number;
};

export type McpConfig = Record<string, McpServer>;
