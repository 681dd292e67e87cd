import type { AgentList } from '@agent-run/protocol';

export type Agent = AgentList['agents'][number];

/** The page is `/builder` under the gateway's mount path. */
export const gateway = new URL('.', location.href).href.slice(0, -1);

async function get<Reply>(path: string): Promise<Reply> {
  const response = await fetch(`${gateway}/${path}`);
  if (!response.ok) throw new Error(`${path} answered ${response.status}.`);
  return response.json();
}

export const publicAgents = async (): Promise<Agent[]> => (await get<AgentList>('v1/agents')).agents;

/** Whether the gateway lists an origin, and which agents a visitor there may use. */
export const siteAt = (origin: string): Promise<{ listed: boolean; agents: string[] }> =>
  get(`builder/site?${new URLSearchParams({ origin })}`);
