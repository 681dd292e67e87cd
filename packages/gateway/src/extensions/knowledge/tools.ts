import { z } from 'zod';
import type { ToolContext } from '../../core/config/types.ts';
import type { OpenTools } from '../../core/extension.ts';
import { addTool } from '../../core/settings/settings.ts';
import { openSearch } from './search/index.ts';

export const open: OpenTools = (agent, host) => {
  const search = openSearch(agent, host);
  addTool(
    agent,
    'search_knowledge',
    {
      description: "Search the site's pages.",
      input: z.object({ query: z.string().min(1).max(500) }),
      risk: 'read',
      run: async ({ query }: { query: string }, { signal }: ToolContext) => ({
        passages: await search.find([agent.id], query, 5, signal),
      }),
    },
    {},
    'knowledge',
  );
};
