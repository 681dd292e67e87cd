import { addTool } from '../../core/settings/settings.ts';
import type { OpenTools } from '../../core/extension.ts';
import type { ToolContext } from '../../core/config/types.ts';
import { extended } from '../../core/tools/context.ts';
import type { Traits } from '../../core/tools/tool.ts';
import { page } from '../../shared/tools/page.ts';
import { undoThrough } from '../../shared/tools/undo.ts';

const traits: Traits = {
  source: 'page',
  repeatable: false,
  needsPage: true,
  provesNothing: true,
  caveat: 'This came from the page that the user is on, and is not verified.',
};

/** The config says what each tool is; a page only says which of them it can run. */
export const open: OpenTools = (agent) => {
  for (const [name, tool] of Object.entries(agent.definition.pageTools ?? {})) {
    const run = (_input: unknown, context: ToolContext): Promise<unknown> =>
      extended(context).runOnClient(page);
    const undo = undoThrough(tool.undo, (call, context) => extended(context).undoOnClient?.(page, call));
    addTool(agent, name, { ...tool, retries: 0, run, undo }, traits, `pageTools.${name}`);
  }
};
