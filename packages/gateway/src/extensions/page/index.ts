import { addTool } from '../../core/settings/settings.ts';
import type { InnerContext } from '../../core/tools/inner.ts';
import type { OpenTools } from '../../core/extension.ts';

/** The config says what each tool is; a page only says which of them it can run. */
export const open: OpenTools = (agent) => {
  for (const [name, tool] of Object.entries(agent.definition.pageTools ?? {})) {
    const run = (_input: unknown, { runOnClient }: InnerContext): Promise<unknown> => runOnClient('page');
    addTool(
      agent,
      name,
      { ...tool, retries: 0, run },
      { source: 'page', repeatable: false },
      `pageTools.${name}`,
    );
  }
};
