import type { ReadyAgent, Settings } from '../settings/settings.ts';
import type { Agent, User } from '../config/types.ts';
import type { Services } from './services.ts';
import type { Work } from '../threads/work.ts';
import type { ReadyTool } from '../tools/tool.ts';

/** Where some of an agent's tools come from. It puts them into `agent.tools`, and keeps them up to date. */
export interface Source {
  /** Called before the tools are used. Never rejects, and waits only briefly for a server that is away. */
  refresh?(): Promise<void>;
  /** Tools that only this user has, just now. */
  lend?(services: Services, user: User): Promise<ReadyTool[]>;
  close?(): Promise<void>;
}

/** Throws a `ConfigError` for what is wrong, and does not wait for any server. */
export type OpenSource = (agent: ReadyAgent, settings: Settings) => Source | void | Promise<Source | void>;

const anyTool = (agent: Agent, field: 'http' | 'a2a' | 'batch' | 'component'): boolean =>
  Object.values(agent.tools ?? {}).some((tool) => field in tool && !!tool[field as keyof typeof tool]);

/** In order: a batch wraps tools from the sources before it, and those that can find a name taken come last. */
const kinds: [isUsed: (agent: Agent) => unknown, load: () => Promise<{ open: OpenSource }>][] = [
  [(agent) => anyTool(agent, 'http'), () => import('../../extensions/http/index.ts')],
  [(agent) => agent.a2a ?? anyTool(agent, 'a2a'), () => import('../../extensions/a2a/index.ts')],
  [(agent) => agent.pageTools, () => import('../../extensions/page/index.ts')],
  [
    (agent) => agent.components || anyTool(agent, 'component'),
    () => import('../../extensions/components/index.ts'),
  ],
  [(agent) => anyTool(agent, 'batch'), () => import('../../extensions/batch/index.ts')],
  [(agent) => agent.mcp, () => import('../../extensions/mcp/index.ts')],
  [(agent) => agent.bridge, () => import('../../extensions/bridge/index.ts')],
];

/** Loads the modules that the config needs, and no others. */
export async function openSources(settings: Settings): Promise<void> {
  try {
    for (const agent of settings.agents.values()) {
      for (const [isUsed, load] of kinds) {
        const source = isUsed(agent.definition) ? await (await load()).open(agent, settings) : undefined;
        if (source) agent.sources.push(source);
      }
    }
  } catch (error) {
    await closeSources(settings);
    throw error;
  }
}

export async function closeSources({ agents }: Settings): Promise<void> {
  await Promise.allSettled(
    [...agents.values()].flatMap(({ sources }) => sources.splice(0).map(async (source) => source.close?.())),
  );
}

/** Of these tools, those that the thread's user has. Visitors cannot use writes, so their model never hears of them. */
export function toolsFor(
  tools: Iterable<ReadyTool> | undefined,
  { user, pageTools }: Work,
): Map<string, ReadyTool> {
  const usable = [...(tools ?? [])].filter(
    ({ name, risk, source }) =>
      (!user.visitor || risk === 'read') && (source !== 'page' || pageTools.includes(name)),
  );
  return new Map(usable.map((tool) => [tool.name, tool]));
}

/** The user's tools, with those that come and go. */
export async function currentTools(
  services: Services,
  agent: ReadyAgent,
  work: Work,
): Promise<Map<string, ReadyTool>> {
  await Promise.all(agent.sources.map(async (source) => source.refresh?.()));
  const lent = await Promise.all(
    agent.sources.map(async (source) => (await source.lend?.(services, work.user)) ?? []),
  );
  return toolsFor(
    [...agent.tools.values(), ...lent.flat().filter(({ name }) => !agent.tools.has(name))],
    work,
  );
}
