import { z } from 'zod';
import type { ToolContext } from '../../core/config/types.ts';
import type { OpenTools } from '../../core/extension.ts';
import { addTool } from '../../core/settings/settings.ts';
import { extended } from '../../core/tools/context.ts';
import { page } from '../../shared/tools/page.ts';

/** What a browser or a server would read as leaving the segment that a value was meant to fill. */
const escapes = /^\/\/|\/(\.|%2e){1,2}(\/|$)|%2f|%5c/i;

function matcherOf(pattern: string): RegExp {
  const fixed = pattern.split(/\{\w+\}/).map((text) => text.replace(/[$()*+.?[\]^{|}]/g, '\\$&'));
  return new RegExp(`^${fixed.join(String.raw`[^/\\?#&{}\s\p{Cc}]{1,200}`)}$`, 'u');
}

export const open: OpenTools = (agent) => {
  const pages = Object.entries(agent.definition.navigate ?? {}).map(([pattern, title]) => ({
    pattern,
    title,
    matcher: matcherOf(pattern),
  }));
  if (pages.length === 0) return;
  const pageAt = (path: string) =>
    escapes.test(path.replace(/[?#].*/, ''))
      ? undefined
      : (pages.find(({ pattern }) => pattern === path && !pattern.includes('{')) ??
        pages.find(({ matcher }) => matcher.test(path)));
  const list = pages.map(({ pattern, title }) => `${pattern}: ${title}`).join('\n');

  addTool(
    agent,
    'open_page',
    {
      description: `Take the user to a page of the site. They leave the one that they are on, so do it only when they ask to go there. Fill in each {name}, URL-encoded. The pages:\n${list}`,
      input: z.object({ path: z.string().refine(pageAt, 'is not one of the listed pages') }),
      risk: 'read',
      retries: 0,
      label: ({ path }: { path: string }) => pageAt(path)?.title ?? path,
      async run({ path }: { path: string }, context: ToolContext) {
        await extended(context).runOnClient(page);
        return { opened: path };
      },
    },
    { source: 'navigation', repeatable: false, provesNothing: true },
    'navigate',
  );
};
