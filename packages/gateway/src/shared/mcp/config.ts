import { z } from 'zod';
import { declared } from '../../core/config/declared.ts';
import { fields, httpHeaders, named, serviceUrl, texts, timerMs } from '../../core/config/fields.ts';
import type { Declared } from '../../core/config/types.ts';

const names = z.array(z.string()).optional();

const tool = fields({ ...declared, description: declared.description.optional() }).refine(
  ({ approver, approval }) => !approver || approval !== 'never',
  {
    path: ['approver'],
    error: 'nobody is asked while approval is "never". Remove one of the two',
  },
);

const server = fields({
  command: z.string().min(1).optional(),
  args: names,
  env: texts.optional(),
  cwd: z.string().min(1).optional(),
  url: serviceUrl.optional(),
  headers: httpHeaders.optional(),
  only: names,
  except: names,
  tools: z.record(z.string(), tool).optional(),
  ask: z.boolean().optional(),
  lazy: z.boolean().optional(),
  startMs: timerMs.optional(),
  timeoutMs: timerMs.optional(),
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
