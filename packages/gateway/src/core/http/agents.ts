import type { AgentList } from '@agent-run/protocol';
import { Hono } from 'hono';
import { publicAgents, type ReadyAgent, type ReadySite } from '../settings/settings.ts';
import { Refusal } from '../util/errors.ts';
import { attachmentRules } from '../files/files.ts';
import { agentFor, isAsVisitor } from '../identity/access.ts';
import { ownerId } from '../identity/tokens.ts';
import { digest } from '../util/json.ts';
import { actorOf } from '../audit/audit.ts';
import { optionalUser, sitesOf, userOf } from './callers.ts';
import { addressOf, type Api, type ApiContext } from './http.ts';

/** A visitor belongs to the site whose page they are on. */
const visitorSite = (c: ApiContext): ReadySite | undefined =>
  sitesOf(c).find((site) => publicAgents(c.var.services.settings, site.name).length > 0);

const onlyHelps = ({ tools, toolSources }: ReadyAgent): boolean =>
  tools.size > 0 &&
  [...tools.values()].every(({ isHelp }) => isHelp) &&
  !toolSources.some((source) => 'refresh' in source || 'toolsOf' in source);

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
    // Whoever asks, even with a user's token, becomes a visitor here.
    c.set('user', undefined);
    await quotas.admitVisitor(addressOf(c));
    return c.json({ token: await tokens.forVisitor(site.name) });
  })

  .delete('/me', async (c) => {
    const user = await userOf(c);
    await c.var.services.quotas.admitErasure(user, addressOf(c));
    const { eraseUser } = await import('../runs/erase.ts');
    return c.json({ threads: await eraseUser(c.var.services, user.site, ownerId(user), actorOf(user)) });
  })

  .get('/agents', async (c) => {
    const { settings, content } = c.var.services;
    const user = await optionalUser(c);
    const site = visitorSite(c);
    const usable = async (id: string): Promise<boolean> =>
      user
        ? agentFor(settings, user, id).then(Boolean, () => false)
        : !!site && publicAgents(settings, site.name).some((agent) => agent.id === id);

    const agents: AgentList['agents'] = [];
    for (const agent of settings.agents.values()) {
      const {
        id,
        definition: { title, access = 'signed-in' },
      } = agent;
      const attachments = attachmentRules(c.var.services, agent, !user || isAsVisitor(user, agent));
      if (!(await usable(id))) continue;
      const { greeting, starters, everywhere } = await content(
        id,
        user?.site ?? site?.name ?? '',
        user?.trial,
      );
      const welcome = { greeting, ...(starters.length > 0 && { starters, everywhere }) };
      agents.push({
        id,
        title,
        access,
        attachments,
        helpOnly: onlyHelps(agent) || undefined,
        ...welcome,
        ...agent.listing,
      });
    }
    return c.json<AgentList>({ agents, user: user && digest([user.site, ownerId(user)]).slice(0, 22) });
  });
