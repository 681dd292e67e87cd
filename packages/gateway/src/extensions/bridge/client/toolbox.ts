import type { Tool } from '@modelcontextprotocol/client';
import { head } from '../../../core/util/json.ts';
import { descriptionChars, descriptionOf, guideOf, pickTools, titleOf } from '../../../shared/mcp/catalog.ts';
import type { McpAddress } from '../../../shared/mcp/config.ts';
import { Connection } from '../../../shared/mcp/connection.ts';
import { titleChars, type LentTool } from '../contract.ts';
import { reasonOf } from './api.ts';

/** What the person has said of single tools. The gateway and the servers have no say in it. */
export interface Policy {
  only?: string[];
  except?: string[];
  /** These only read, and run unasked. */
  read?: string[];
  /** Writes that run unasked. */
  allow?: string[];
}

export interface LocalTool {
  lent: LentTool;
  asks: boolean;
  tool: Tool;
  connection: Connection;
}

/** The tools of the servers on this computer. With several servers, each tool is `SERVER__TOOL`. */
export class Toolbox {
  readonly #servers: { name: string; connection: Connection; tools: Tool[]; guide?: string }[];
  readonly #policy: Policy;
  #started = false;

  constructor(addresses: Record<string, McpAddress>, policy: Policy, warn: (text: string) => void) {
    this.#policy = policy;
    this.#servers = Object.entries(addresses).map(([name, address]) => {
      const server = {
        name,
        tools: [] as Tool[],
        connection: new Connection({
          name,
          address,
          asks: false,
          log: (_level, message) => this.#started && warn(`${name}: ${message}`),
          onTools: (tools, instructions): void =>
            void Object.assign(server, { tools, guide: guideOf(name, instructions) }),
        }),
      };
      return server;
    });
  }

  /** Rejects, with the reason, if a server does not start or a flag names no tool. */
  async start(): Promise<void> {
    await Promise.all(
      this.#servers.map(({ name, connection }) =>
        connection.connect().catch((cause: unknown) => {
          throw new Error(`The MCP server "${name}" did not start: ${reasonOf(cause)}`, { cause });
        }),
      ),
    );
    const names = this.#all().map(({ name }) => name);
    for (const [flag, given] of Object.entries(this.#policy) as [string, string[]?][]) {
      const unknown = given?.find((name) => !names.includes(name));
      if (unknown)
        throw new Error(`--${flag} ${unknown}: there is no such tool. Use one of: ${names.join(', ')}`);
    }
    this.#started = true;
  }

  tools(): LocalTool[] {
    const { read, allow } = this.#policy;
    for (const { connection } of this.#servers) void connection.refresh();
    // A user's own words do not belong in the agent's instructions, so a server's go with its first tool.
    const guides = new Map(this.#servers.map(({ connection, guide }) => [connection, guide]));
    return pickTools(this.#all(), this.#policy).map(({ name, tool, connection }) => {
      const risk = read?.includes(name) ? 'read' : 'write';
      const title = head(titleOf(tool) ?? '', titleChars) || undefined;
      const description = head(
        [descriptionOf(tool), guides.get(connection)].filter(Boolean).join('\n\n'),
        descriptionChars,
      );
      guides.delete(connection);
      const lent: LentTool = { name, title, description, risk, input: tool.inputSchema };
      return { lent, asks: risk === 'write' && !allow?.includes(name), tool, connection };
    });
  }

  async close(): Promise<void> {
    await Promise.all(this.#servers.map(({ connection }) => connection.close()));
  }

  #all(): (Tool & Pick<LocalTool, 'tool' | 'connection'>)[] {
    return this.#servers.flatMap(({ name, connection, tools }) =>
      tools.map((tool) => ({
        ...tool,
        name: this.#servers.length > 1 ? `${name}__${tool.name}` : tool.name,
        tool,
        connection,
      })),
    );
  }
}
