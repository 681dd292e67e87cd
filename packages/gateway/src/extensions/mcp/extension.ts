import { requestHeaders } from '../../shared/service-config.ts';
import type { RequestHeaders } from '../../core/config/types.ts';
import type { Extension } from '../../core/extension.ts';
import { mcpConfigWith, type McpServer as ServerWith } from '../../shared/mcp/config.ts';

export type McpServer = ServerWith<RequestHeaders>;

declare module '../../core/config/types.ts' {
  interface Agent {
    /** MCP servers whose tools the agent gets, by a name that starts those of the tools. */
    mcp?: Record<string, McpServer>;
  }
}

/** The tools of MCP servers. */
export const mcp: Extension = {
  config: { agent: { mcp: mcpConfigWith(requestHeaders) } },
  tools: () => import('./tools.ts'),
};
