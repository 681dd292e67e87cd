import type { Limits } from '../../config/limits.ts';
import type { ToolSpec } from '../../models/types.ts';
import type { ReadyAgent } from '../../settings/settings.ts';
import type { Work } from '../../threads/work.ts';
import type { ToolSearch } from '../../tools/search.ts';
import type { ReadyTool } from '../../tools/tool.ts';
import { toolSpecs } from './builtins.ts';

/** OpenAI refuses a request with more than 128 tools. This leaves room for those that are found, and the built-in ones. */
const mostListed = 100;

/** What the model is told of its tools, in one turn. It can also call one that is not among the `specs`. */
export interface Offer {
  specs: ToolSpec[];
  search?: ToolSearch;
}

export async function offerOf(
  agent: ReadyAgent,
  tools: Map<string, ReadyTool>,
  { found = [] }: Work,
  { listedTools }: Limits,
): Promise<Offer> {
  const catalogued = [...tools.values()].filter(({ catalogue }) => catalogue);
  if (catalogued.length <= listedTools && tools.size <= mostListed) return { specs: toolSpecs(agent, tools) };
  const { ToolSearch } = await import('../../tools/search.ts');
  const search = new ToolSearch(tools, found, { catalogued: listedTools, all: mostListed });
  return { specs: toolSpecs(agent, tools, search), search };
}
