import { isAsVisitor } from '../identity/access.ts';
import type { ReadyAgent } from '../settings/settings.ts';
import type { Work } from '../threads/work.ts';
import type { ReadyTool } from '../tools/tool.ts';

/** Of these tools, those that the thread's user has. A visitor's model never hears of the others. */
export function toolsFor(
  tools: Iterable<ReadyTool> | undefined,
  { user, pageTools }: Pick<Work, 'user' | 'pageTools'>,
  asVisitor = user.visitor,
): Map<string, ReadyTool> {
  const usable = [...(tools ?? [])].filter(
    ({ name, risk, needsPage, needsSignIn, definition }) =>
      // A trial asks nothing of staff.
      !(user.trial && definition.approver) &&
      (!asVisitor || (definition.visitors ?? (risk === 'read' && !needsSignIn))) &&
      (!needsPage || pageTools.includes(name)),
  );
  return new Map(usable.map((tool) => [tool.name, tool]));
}

/** The user's tools, with those that come and go. */
export async function currentTools(
  agent: ReadyAgent,
  work: Pick<Work, 'user' | 'pageTools'>,
  credential?: string,
  wanted?: string,
): Promise<Map<string, ReadyTool>> {
  await Promise.all(agent.toolSources.map(async (source) => source.refresh?.()));
  const lent = await Promise.all(
    agent.toolSources.map(async (source) => (await source.toolsOf?.(work.user, credential, wanted)) ?? []),
  );
  const all = [...agent.tools.values(), ...lent.flat().filter(({ name }) => !agent.tools.has(name))];
  if (agent.adapt) all.forEach(agent.adapt);
  return toolsFor(all, work, isAsVisitor(work.user, agent));
}
