import { cmsUser, editorKeyOf, editorsKid, signClaims, signToken } from '../../core/identity/tokens.ts';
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
  isForOthers = true,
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
  if (isForOthers && gateway === localGateway)
    console.error(
      `${gateway} works only on this computer. For anyone else, give its public address with --url.\n`,
    );
  return { gateway, agent, secret };
}

/** A config's own timers and connections would keep the process alive. */
const print = (text: string): void => void process.stdout.write(`${text}\n`, () => process.exit(0));

/** Through the running gateway, which writes it into the trail. */
async function revoke(given: Values<typeof flags>, user: string, what: string): Promise<void> {
  const { gateway, secret } = await invitation(given, false);
  const headers = { Authorization: `Bearer ${await signToken({ user, site: given.site, secret })}` };
  const reply = await fetch(`${gateway}/v1/me/revocation`, { method: 'POST', headers }).catch(
    () => undefined,
  );
  if (reply?.ok) return print(`${what} that were made before now no longer work. New ones will.`);
  const cause = reply ? `answered ${reply.status}` : 'cannot be reached';
  throw new CliError(
    `Nothing was revoked: ${gateway} ${cause}. It must be running, with this config's secret.`,
  );
}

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
      // Not with the secret: the site may have a user of that name, whose conversations and tools the link would open.
      const claims = {
        sub: user,
        name: user,
        aud: 'agent-run',
        iss: given.site,
        iat: Math.floor(Date.now() / 1000),
      };
      const token = await signClaims(claims, editorKeyOf(secret), expiresInSeconds, editorsKid);
      print(
        `Send this to ${user} as you would a password. It signs them in as an editor. Days that it works: ${days}.\n\n` +
          `${gateway}/console#${new URLSearchParams({ view: 'assistant', agent, token })}`,
      );
    },
  ),
  wordpress: command(flags, async (given) => {
    const { gateway, agent, secret } = await invitation(given);
    const key = editorKeyOf(secret, `${editorsKid}:${Date.now()}`);
    const code = JSON.stringify({ gateway, agent, site: given.site, key });
    print(
      `Send this to the site's administrator as you would a password. The code signs in editors, and nobody else.\n\n` +
        `1. Download ${gateway}/builder/agent-run-wordpress.zip\n` +
        '2. In WordPress, open Plugins → Add New → Upload Plugin. Install the zip and activate it.\n' +
        '3. Open Assistant in the menu, and paste this code:\n\n' +
        `agentrun_${Buffer.from(code).toString('base64url')}.end`,
    );
  }),
  'revoke-editor': command(
    { user: { value: 'NAME', help: 'The editor, as named in their link (required)' }, ...flags },
    async ({ user, ...given }) => {
      if (!user) throw new CliError('Say whose links to end: agent-run invite revoke-editor --user NAME', 2);
      await revoke(given, `editor:${user}`, `Links for "${user}"`);
    },
  ),
  'revoke-wordpress': command(flags, (given) => revoke(given, cmsUser, 'Connection codes')),
});
