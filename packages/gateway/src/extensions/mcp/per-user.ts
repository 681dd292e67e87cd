// A server whose `headers` depend on the user. Servers tie state, and often the identity itself, to a session, and may
// list other tools for each user. So a session serves one user with one set of headers, and its list is theirs alone.
import type { RequestHeaders, User } from '../../core/config/types.ts';
import { ownerId } from '../../core/identity/tokens.ts';
import type { ReadyAgent, Settings } from '../../core/settings/settings.ts';
import type { ToolSource } from '../../core/tools/source.ts';
import type { ReadyTool } from '../../core/tools/tool.ts';
import { within } from '../../core/util/deadline.ts';
import { FaultError } from '../../core/util/errors.ts';
import { hider } from '../../core/util/hide.ts';
import { hidingLog } from '../../core/util/log.ts';
import { digest } from '../../core/util/json.ts';
import { headersFor } from '../../shared/headers.ts';
import type { McpServer } from '../../shared/mcp/config.ts';
import { qualifiedName } from '../../shared/mcp/names.ts';
import { openServer, type OpenServer } from './server.ts';

/** How long an unused session lasts. One that newer headers have replaced only waits for the steps that still hold its tools. */
const idleMs = { latest: 10 * 60_000, replaced: 60_000 };

interface UserSession {
  owner: string;
  server: OpenServer;
  tools: Map<string, ReadyTool>;
  usedAt: number;
}

export function openForEachUser(
  agent: ReadyAgent,
  settings: Settings,
  name: string,
  config: Extract<McpServer<RequestHeaders>, { url: string }>,
): ToolSource {
  /** In the order of their latest use. */
  const sessions = new Map<string, UserSession>();

  async function end(key: string, session: UserSession): Promise<void> {
    if (sessions.get(key) === session) sessions.delete(key);
    await session.server.close();
  }

  const sweeps = setInterval(() => {
    const owners = new Set<string>();
    for (const [key, session] of [...sessions].toReversed()) {
      const { owner, usedAt, server } = session;
      const unusedMs = Date.now() - Math.max(usedAt, server.busyUntil());
      if (unusedMs > idleMs[owners.has(owner) ? 'replaced' : 'latest']) void end(key, session);
      owners.add(owner);
    }
  }, idleMs.replaced).unref();

  async function toolsOf(user: User, credential?: string): Promise<ReadyTool[]> {
    const log = hidingLog(settings.log, hider(credential ?? ''));
    const headers = await within(settings.limits.toolMs, undefined, (signal) =>
      headersFor(config.headers, { user, credential, signal }),
    ).catch((error: unknown) => {
      log('warn', "An MCP server's headers could not be made.", { agent: agent.id, server: name, error });
      throw error;
    });
    const owner = digest([user.site, ownerId(user)]);
    const key = digest([owner, headers]);
    const tools = sessions.get(key)?.tools ?? new Map<string, ReadyTool>();
    const server =
      sessions.get(key)?.server ??
      openServer({ ...agent, tools }, { ...settings, log }, name, { ...config, headers });
    const session = Object.assign(sessions.get(key) ?? { owner, server, tools }, { usedAt: Date.now() });
    sessions.delete(key);
    sessions.set(key, session);
    await server.started().catch(async (error: unknown) => {
      // It would go on trying, with a credential that may be the cause.
      void end(key, session);
      throw (await import('../../shared/mcp/connection.ts')).refusalOf(error);
    });
    await server.refresh();
    return [...tools.values()];
  }

  return {
    needsCredential: true,
    declared: new Map(
      Object.entries(config.tools ?? {}).map(([tool, own]) => [qualifiedName(name, tool), own]),
    ),
    toolsOf: (user, credential, wanted) =>
      toolsOf(user, credential).catch((error: unknown) => {
        if (wanted?.startsWith(`${name}__`) && error instanceof FaultError) throw error;
        return [];
      }),
    async close() {
      clearInterval(sweeps);
      await Promise.all([...sessions].map(([key, session]) => end(key, session)));
    },
  };
}
