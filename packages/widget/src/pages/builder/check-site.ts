import { mistake, type Finding } from './findings.ts';
import { gateway, siteAt } from './gateway.ts';

/** Whether the agent will work on a site, and if not, why. */
export async function checkSite(address: string, agent: string): Promise<Finding[]> {
  const given = address.trim();
  const url = URL.parse(given.includes('://') ? given : `https://${given}`);
  if (!url || /\s/.test(given) || !/^https?:$/.test(url.protocol)) {
    return [mistake('That is not a web address. Open your site, and copy what the address bar shows.')];
  }
  const { origin } = url;
  const { listed, agents } =
    origin === location.origin ? { listed: true, agents: [agent] } : await siteAt(origin);
  const intro = `Hello, I would like to put the agent "${agent}" from ${gateway} on ${origin}.`;
  if (!listed) {
    return [
      mistake(
        `The gateway does not list ${origin}, so the agent will not work there yet. The address must match exactly, with or without “www”.`,
        `${intro} Please add "${origin}" to "origins" in the gateway's config, and restart it.`,
      ),
    ];
  }
  if (!agents.includes(agent)) {
    return [
      mistake(
        `${origin} is listed, but may not use “${agent}”.`,
        `${intro} Please add "${agent}" to that site's "agents" in the gateway's config, and restart it.`,
      ),
    ];
  }
  if (url.protocol === 'https:' && !isSecureContext) {
    return [
      mistake(
        'Your site uses https and the gateway does not, so browsers will block it.',
        `${intro} Our pages use https, so please send me the gateway's https address.`,
      ),
    ];
  }
  return [{ level: 'ok', text: `${origin} may use “${agent}”.` }];
}
