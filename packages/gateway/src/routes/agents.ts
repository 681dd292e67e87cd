import type { AgentList } from '@agent-run/protocol';
import { Hono } from 'hono';
import type { ReadySite } from '../config/settings.ts';
import { Refusal } from '../errors.ts';
import { agentFor } from '../identity/access.ts';
import { optionalUser, sitesOf } from './callers.ts';
import { addressOf, type Api, type ApiContext } from './http.ts';

function publicAgents(c: ApiContext, site: ReadySite): string[] {
  const agents = [...c.var.services.settings.agents.values()];
  return agents
    .filter(({ id, definition }) => definition.access === 'public' && site.agents?.includes(id) !== false)
    .map(({ id }) => id);
}

/** A visitor belongs to the site whose page they are on. */
const visitorSite = (c: ApiContext): ReadySite | undefined =>
  sitesOf(c).find((site) => publicAgents(c, site).length > 0);

export const agentRoutes = new Hono<Api>()
  .post('/visitors', async (c) => {
    const { tokens, quotas } = c.var.services;
    const known = await optionalUser(c).catch(() => undefined);
    if (known?.visitor) return c.json({ token: await tokens.forVisitor(known.site, known.id) });
    const site = visitorSite(c);
    if (!site) {
      throw new Refusal(
        403,
        'sign_in_required',
        'No agent here admits visitors. Give the widget a token-url, or set access: "public" on an agent.',
      );
    }
    await quotas.admitVisitor(addressOf(c));
    return c.json({ token: await tokens.forVisitor(site.name) });
  })

  .get('/agents', async (c) => {
    const { settings } = c.var.services;
    const user = await optionalUser(c);
    const site = visitorSite(c);
    const usable = async (id: string): Promise<boolean> =>
      user
        ? agentFor(settings, user, id).then(Boolean, () => false)
        : !!site && publicAgents(c, site).includes(id);

    const agents: AgentList['agents'] = [];
    for (const { id, definition } of settings.agents.values()) {
      if (await usable(id))
        agents.push({ id, title: definition.title, access: definition.access ?? 'signed-in' });
    }
    return c.json<AgentList>({ agents });
  });
