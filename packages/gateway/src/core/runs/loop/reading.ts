// What the model reads of a result.
import type { ReadyTool } from '../../tools/tool.ts';
import type { ToolResult } from '../../trust/types.ts';
import { clip } from '../../util/clip.ts';
import { writeResult } from '../../util/packed.ts';
import { offersCompute } from './builtins.ts';
import type { TaskContext } from './task.ts';
import { tooLargeToRead } from './wording.ts';

/** No list gets this much shorter by naming its columns once. */
const mostSaved = 10;

export type Reading = Pick<ToolResult, 'outline' | 'excerpt'> & { text: string };

export async function readingOf(
  { agent, services }: TaskContext,
  tool: ReadyTool,
  cite: number,
  { json, plain }: { json: string; plain: unknown },
): Promise<Reading> {
  const room = services.settings.limits.toolResultChars;
  const whole = json.length <= room * mostSaved ? writeResult(plain) : json;
  if (whole.length > room && offersCompute(agent, agent.tools) && !tool.provesNothing) {
    const outline = await (await import('../../trust/index.ts')).outline(plain, room);
    if (outline) return { text: `[^${cite}] ${writeResult(outline)}\n${tooLargeToRead(cite)}`, outline };
  }
  const read = clip(whole, room);
  // Another server's model has had all of it.
  const excerpt = read !== whole && agent.definition.model ? read : undefined;
  return { text: `[^${cite}] ${read}`, excerpt };
}
