import type { OpenTools } from '../../core/extension.ts';
import type { ToolSource } from '../../core/tools/source.ts';
import type { McpServer } from '../../shared/mcp/config.ts';
import { openServer } from './server.ts';

export const open: OpenTools = async (agent, { settings }) => {
  const servers: ToolSource[] = await Promise.all(
    Object.entries(agent.definition.mcp ?? {}).map(async ([name, server]) =>
      'url' in server && typeof server.headers === 'function'
        ? (await import('./per-user.ts')).openForEachUser(agent, settings, name, server)
        : openServer(agent, settings, name, server as McpServer),
    ),
  );
  const ofAll = <Result>(ask: (server: ToolSource) => Promise<Result> | undefined) =>
    Promise.all(servers.map(async (server) => ask(server)));
  return {
    needsCredential: servers.some(({ needsCredential }) => needsCredential),
    declared: new Map(servers.flatMap(({ declared }) => [...(declared ?? [])])),
    async refresh() {
      await ofAll((server) => server.refresh?.());
    },
    toolsOf: async (...asked) =>
      (await ofAll((server) => server.toolsOf?.(...asked))).flatMap((tools) => tools ?? []),
    async close() {
      await ofAll((server) => server.close?.());
    },
  };
};
