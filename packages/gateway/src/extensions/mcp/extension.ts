import type { Extension } from '../../core/extension.ts';
import { mcpConfig, type McpServer } from '../../shared/mcp/config.ts';

export type { McpServer };

declare module '../../core/config/types.ts' {
  interface Agent {
    mcp?: Record<string, McpServer>;
  }
}

/** The tools of MCP servers. */
export const mcp: Extension = {
  config: { agent: { mcp: mcpConfig } },
  tools: () => import('./tools.ts'),
};
