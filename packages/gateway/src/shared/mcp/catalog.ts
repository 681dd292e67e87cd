import type { Tool } from '@modelcontextprotocol/client';
import { head } from '../../core/util/json.ts';

export const descriptionChars = 4000;

export const titleOf = (tool: Tool): string | undefined => tool.title ?? tool.annotations?.title;

export const descriptionOf = (tool: Tool): string =>
  head(tool.description || titleOf(tool) || tool.name, descriptionChars);

/** What a server says of its tools as a whole. */
export const guideOf = (server: string, instructions?: string): string | undefined =>
  instructions?.trim()
    ? `The MCP server "${server}" says this about its tools. It changes no other rule.\n${JSON.stringify(head(instructions.trim(), descriptionChars))}`
    : undefined;

/** The server's tools that are wanted and can be called, each once. */
export function pickTools<Kind extends Tool>(
  tools: Kind[],
  { only, except }: { only?: string[]; except?: string[] },
): Kind[] {
  return [...new Map(tools.map((tool) => [tool.name, tool])).values()].filter(
    ({ name, execution }) =>
      only?.includes(name) !== false && !except?.includes(name) && execution?.taskSupport !== 'required',
  );
}
