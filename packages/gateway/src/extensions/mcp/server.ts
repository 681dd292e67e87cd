import type { Tool as ServerTool } from '@modelcontextprotocol/client';
import { longestTimer } from '../../core/config/fields.ts';
import { addTool, type ReadyAgent, type Settings } from '../../core/settings/settings.ts';
import type { LookupContext, Tool, ToolContext } from '../../core/config/types.ts';
import { digest } from '../../core/util/json.ts';
import { within } from '../../core/util/deadline.ts';
import { Rich } from '../../core/tools/results.ts';
import { pageOf } from '../../shared/mcp/browser.ts';
import { descriptionOf, guideOf, pickTools, titleOf } from '../../shared/mcp/catalog.ts';
import type { McpServer } from '../../shared/mcp/config.ts';
import type { Connection } from '../../shared/mcp/connection.ts';
import { defaultLabel } from '../../shared/mcp/labels.ts';
import { qualifiedName } from '../../shared/mcp/names.ts';
import { pickFields } from '../../shared/tools/pick.ts';
import { undoThrough } from '../../shared/tools/undo.ts';
import { extended } from '../../core/tools/context.ts';

/** How long a run waits for a list that is being read again. */
const relistMs = 2000;

export interface OpenServer {
  /** Never rejects. */
  refresh(): Promise<void>;
  /** Rejects if the server did not give its first list in time. */
  started(): Promise<unknown>;
  /** When its latest call ended, or now while one is under way. */
  busyUntil(): number;
  close(): Promise<void>;
}

/** Keeps one server's tools among the agent's. They stay while the server is away, so that a call fails with the reason. */
export function openServer(
  agent: ReadyAgent,
  settings: Settings,
  name: string,
  server: McpServer,
): OpenServer {
  const log: Settings['log'] = (level, message, fields) =>
    settings.log(level, message, { agent: agent.id, server: name, ...fields });
  const traits = { source: 'mcp', hasForeignExtras: true, catalogue: { name } } as const;
  let connection: Promise<Connection> | undefined;
  let firstList: Promise<unknown> | undefined;
  const calls = { open: 0, endedAt: 0 };
  let added: string[] = [];
  let listed: string | undefined;
  /** Only the thread that took the browser there is told where it is. */
  let browser: { thread: string; page: string } | undefined;

  function definitionOf(tool: ServerTool, all: ServerTool[]): Tool {
    const given =
      server.tools && Object.hasOwn(server.tools, tool.name) ? server.tools[tool.name] : undefined;
    const { pick, undo, ...own } = given ?? {};
    const undoer = all.find((one) => one.name === undo?.tool) as ServerTool;
    if (undo && !undoer) throw new Error(`The server does not list "${undo.tool}", which is its undo.`);
    const timeoutMs = own.timeoutMs ?? server.timeoutMs ?? settings.limits.toolMs;
    async function call(
      called: ServerTool,
      input: Record<string, unknown>,
      context: LookupContext,
      ask?: ToolContext['ask'],
    ): Promise<Rich> {
      const { user, signal, progress, guard, thread } = extended(context);
      const target = pageOf(input.url) ?? (browser?.thread === thread ? browser.page : undefined);
      if (target) progress({ target });
      const caller = { owner: digest([user.site, user.id]), signal, timeoutMs, ask, progress, guard };
      calls.open++;
      const { output, images, page } = await start()
        .then((opened) => opened.call(called, input, caller))
        .finally(() => Object.assign(calls, { open: calls.open - 1, endedAt: Date.now() }));
      if (page) {
        browser = { thread, page };
        progress({ target: page });
      }
      return new Rich(pickFields(output, pick), { images });
    }
    return {
      ...own,
      description: own.description ?? descriptionOf(tool),
      label: own.label ?? ((input) => defaultLabel({ name: tool.name, title: titleOf(tool) }, input)),
      input: tool.inputSchema,
      // The connection times the call itself, and apart from it the waits before it, in which nothing has run yet.
      timeoutMs: Math.min(longestTimer, 6 * timeoutMs),
      run: (input, context) => call(tool, input, context, context.ask),
      undo: undoThrough(undo, ({ input }, context) => call(undoer, input, context)),
    };
  }

  function onTools(all: ServerTool[], instructions?: string): void {
    const listing = digest([all, instructions]);
    if (listing === listed) return;
    listed = listing;
    const { only = [], except = [], tools: settled = {} } = server;
    const unknown = [...only, ...except, ...Object.keys(settled)].filter(
      (one) => !all.some((tool) => tool.name === one),
    );
    if (unknown.length > 0)
      log('warn', 'The config names tools that the MCP server does not list.', { unknown });
    const tools = pickTools(all, server);
    const guide = guideOf(name, instructions);

    for (const old of added) agent.tools.delete(old);
    added = tools.flatMap((tool) => {
      try {
        const field = `mcp.${name}.tools.${tool.name}`;
        return addTool(
          agent,
          qualifiedName(name, tool.name),
          definitionOf(tool, all),
          { ...traits, guide },
          field,
        ).name;
      } catch (error) {
        log('warn', "An MCP server's tool is left out.", { tool: tool.name, error });
        return [];
      }
    });
  }

  function start(): Promise<Connection> {
    const opened = (connection ??= import('../../shared/mcp/connection.ts').then(
      ({ Connection }) => new Connection({ name, address: server, asks: server.ask ?? true, log, onTools }),
    ));
    firstList ??= within(server.startMs ?? 10_000, undefined, async () => (await opened).connect());
    firstList.catch(() => {});
    return opened;
  }

  if (!server.lazy) void start();
  return {
    async refresh() {
      const opened = start();
      await firstList?.catch(() => {});
      await within(relistMs, undefined, async () => (await opened).refresh()).catch(() => {});
    },
    started: () => start().then(() => firstList),
    busyUntil: () => (calls.open > 0 ? Date.now() : calls.endedAt),
    close: async () => (await connection)?.close(),
  };
}
