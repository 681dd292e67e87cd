import { z } from 'zod';
import { fields, timerMs } from '../../core/config/fields.ts';
import { httpHeaders, serviceUrl, texts } from '../service-config.ts';
import type { Declared } from '../../core/config/types.ts';
import { bySourceName, names, toolSettings, undoByTool, type UndoByTool } from '../tools/config.ts';

const tool = toolSettings({ undo: undoByTool });

const serverWith = (headerField: z.ZodType) =>
  fields({
    command: z.string().min(1).optional(),
    args: names,
    env: texts.optional(),
    cwd: z.string().min(1).optional(),
    url: serviceUrl.optional(),
    headers: headerField.optional(),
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

/** A bridge has one user, so only the gateway takes a function for `headers`. */
export const mcpConfigWith = (headers: z.ZodType) => bySourceName(serverWith(headers));
export const mcpConfig = mcpConfigWith(httpHeaders);

export type McpAddress<Headers = Record<string, string>> =
  | {
      /** The program to run as a child process, over stdio. A server has this or `url`. */
      command: string;
      /** Its arguments. */
      args?: string[];
      /** Its environment. Of the gateway's it gets only `HOME`, `LOGNAME`, `PATH`, `SHELL`, `TERM` and `USER`, or their Windows counterparts. */
      env?: Record<string, string>;
      /** Its working directory. */
      cwd?: string;
    }
  | {
      /** The address of a server that speaks Streamable HTTP. */
      url: string;
      /** Sent with each request. With a function of `{ user, credential, signal }`, each user has a session of their own. */
      headers?: Headers;
    };

export type McpTool = Partial<Pick<Declared, Exclude<keyof z.input<typeof tool>, 'pick' | 'undo'>>> & {
  /** The fields of the result that are kept, such as `['id', 'owner.name']`. Default: all. */
  pick?: string[];
  /**
   * Its `tool` is one of the same server, which need not be on offer. If the server lacks it, the tool that it
   * would undo is left out.
   */
  undo?: UndoByTool;
};

export type McpServer<Headers = Record<string, string>> = McpAddress<Headers> & {
  /** The tools to offer, by the server's names for them. Default: all. */
  only?: string[];
  /** The tools to leave out. */
  except?: string[];
  /** Settings for single tools. Each is a write unless its `risk` here says otherwise. */
  tools?: Record<string, McpTool>;
  /** The server may put questions to the user. Default: `true`. */
  ask?: boolean;
  /** Connects when the agent is first used, and not when the gateway starts. Default: `false`. */
  lazy?: boolean;
  /** How long runs wait for the server's first list of tools. Default: 10,000. */
  startMs?: number;
  /** How long each call may take. It rests while a question is open. Default: `limits.toolMs`. */
  timeoutMs?: number;
};
