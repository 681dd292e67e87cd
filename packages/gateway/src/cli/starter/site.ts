import { extensions } from '../../extensions/index.ts';
import { CliError } from '../../shared/command.ts';
import { gatewayAddress } from '../../shared/gateway-address.ts';
import { isLoopback } from '../hosts.ts';
import { plain } from '../plain.ts';
import { literal } from './model.ts';
import page from './site.html?raw';

export interface Starter {
  config: string;
  page: string;
  /** What to do once the gateway runs. */
  steps: string[];
}

/** A public assistant for a site. It rejects, before anything is written, if the site cannot be read. */
export async function siteStarter(given: string, url: string | undefined, self: string): Promise<Starter> {
  const gateway = gatewayAddress(url);
  const { hostname } = new URL(gateway);
  const locate = extensions.find((extension) => extension.locate)?.locate;
  if (!locate) throw new CliError('--site needs the knowledge extension, which this build lacks.');
  const { address, origins, findings } = await locate(given);
  const site = new URL(address);
  const scope = site.pathname === '/' ? 'the whole site' : `only the pages at or below ${site.pathname}`;
  const found = [`${address} can be read. The assistant will know ${scope}.`, ...findings.map(plain)];
  console.log(`${found.join('\n  ')}\n`);

  const instructions =
    `You help the visitors of ${site.host}. Answer briefly, in the visitor's language. ` +
    'When the site does not cover a question, say so, and offer to pass it on to the team.';
  const hosts = `
  // The gateway's public name. Behind a proxy, also set "proxies", or all visitors share one address and its limits.
  hosts: [${literal(hostname)}],`;
  const config = `import { defineConfig } from 'agent-run/gateway';

export default defineConfig({
  // The sites whose pages may show the assistant.
  origins: [${origins.map(literal).join(', ')}],
  // Where editors sign in. "agent-run invite" takes the gateway's address from it.
  consoleUrl: ${literal(`${gateway}/console`)},${isLoopback(hostname) ? '' : hosts}
  agents: {
    assistant: {
      model: 'PROVIDER:MODEL',
      // Anyone may ask, within a daily budget.
      access: 'public',
      // Editors can replace this in the console, and add a greeting, questions and short answers.
      instructions:
        ${JSON.stringify(instructions)},
      // Read at the start, and again each day.
      knowledge: { site: ${literal(address)} },
      // Visitors can leave a question for a person. It arrives in the console's inbox.
      handover: true,
    },
  },
});
`;
  const onlyHere =
    `That address works only on this computer. For visitors, put the gateway behind an https address, and write that\n` +
    '     into the snippet and into "consoleUrl", and its name into "hosts", in the config.';
  const steps = [
    `Put the assistant on the site's pages:\n` +
      `       <script src="${gateway}/agent-run.js" async></script>\n` +
      `       <agent-run agent="assistant" layout="popup"></agent-run>` +
      (isLoopback(hostname) && !isLoopback(site.hostname) ? `\n     ${onlyHere}` : ''),
    `Give each editor a link that signs them in: ${self} invite editor --user NAME`,
    `For WordPress, one code takes the place of the snippet and the links: ${self} invite wordpress`,
  ];
  return { config, page, steps };
}
