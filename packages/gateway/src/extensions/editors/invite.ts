import { editorKeyOf, signToken } from '../../core/identity/tokens.ts';
import { CliError, command, group, wholeNumber, type Values } from '../../shared/command.ts';
import { isEditorsConcern, isEditable } from '../../shared/editable.ts';
import { gatewayAddress, localGateway } from '../../shared/gateway-address.ts';
import { configFlag, loadConfig, requireConfig } from '../../shared/load-config.ts';

const flags = {
  agent: { value: 'NAME', help: 'The agent (default: the first that editors may change)' },
  site: { value: 'NAME', help: "One of the config's sites" },
  url: { value: 'URL', help: "The gateway's public address (default: from the config's consoleUrl)" },
  ...configFlag,
} as const;

async function invitation(
  given: Values<typeof flags>,
): Promise<Record<'gateway' | 'agent' | 'secret', string>> {
  const config = await loadConfig(requireConfig(given.config));
  const site = given.site ? config.sites?.[given.site] : undefined;
  if (given.site && !site?.roles?.includes('editor'))
    throw new CliError(`The config has no site "${given.site}" with "editor" among its roles.`);
  const [secret] = [site ? site.secret : (config.secret ?? process.env.AGENT_RUN_SECRET)].flat();
  if (!secret)
    throw new CliError("There is no secret to sign with. Set AGENT_RUN_SECRET, or the site's secret.");
  const [agent] =
    Object.entries(config.agents).find(
      ([id, definition]) =>
        site?.agents.includes(id) !== false &&
        (given.agent ? id === given.agent && isEditorsConcern(definition) : isEditable(definition)),
    ) ?? [];
  if (!agent)
    throw new CliError(
      `The config has no agent ${given.agent ? `"${given.agent}" ` : ''}for editors. Give a public one "knowledge", or set "editable: true".`,
    );
  const { consoleUrl } = config as { consoleUrl?: string };
  const gateway = gatewayAddress(given.url ?? consoleUrl);
  if (gateway === localGateway)
    console.error(
      `${gateway} works only on this computer. For anyone else, give its public address with --url.\n`,
    );
  return { gateway, agent, secret };
}

/** A config's own timers and connections would keep the process alive. */
const print = (text: string): void => void process.stdout.write(`${text}\n`, () => process.exit(0));

export default group('invite', {
  editor: command(
    {
      user: { value: 'NAME', help: 'The editor, as the history should name them (required)' },
      days: { value: 'N', help: 'How long the link works', default: '30' },
      ...flags,
    },
    async ({ user, days, ...given }) => {
      if (!user) throw new CliError('Say whom the link is for: agent-run invite editor --user NAME', 2);
      const expiresInSeconds = wholeNumber('days', days, 1, 365) * 24 * 60 * 60;
      const { gateway, agent, secret } = await invitation(given);
      const token = await signToken({ user, roles: ['editor'], site: given.site, secret, expiresInSeconds });
      print(
        `Send this to ${user} as you would a password. It signs them in as an editor. Days that it works: ${days}.\n\n` +
          `${gateway}/console#${new URLSearchParams({ view: 'assistant', agent, token })}`,
      );
    },
  ),
  wordpress: command(flags, async (given) => {
    const { gateway, agent, secret } = await invitation(given);
    const code = JSON.stringify({ gateway, agent, site: given.site, key: editorKeyOf(secret) });
    print(
      `Send this to the site's administrator as you would a password. The code signs in editors, and nobody else.\n\n` +
        `1. Download ${gateway}/builder/agent-run-wordpress.zip\n` +
        '2. In WordPress, open Plugins → Add New → Upload Plugin. Install the zip and activate it.\n' +
        '3. Open Assistant in the menu, and paste this code:\n\n' +
        `agentrun_${Buffer.from(code).toString('base64url')}.end`,
    );
  }),
});
