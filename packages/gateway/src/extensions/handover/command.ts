import { CliError, command } from '../../shared/command.ts';
import { derivedWebhookSecret } from './secret.ts';
import { configFlag, findConfig, loadConfig, loadEnv } from '../../shared/load-config.ts';

export default command(
  { url: { value: 'URL', help: "The webhook's url, as the config has it (required)" }, ...configFlag },
  async ({ url = '', config: named }) => {
    if (!URL.canParse(url)) throw new CliError('Name the receiver: agent-run webhook-secret --url URL', 2);
    const file = findConfig(named);
    const config = file ? await loadConfig(file) : undefined;
    if (!file) loadEnv('.');
    const [secret] = [config?.secret ?? process.env.AGENT_RUN_SECRET].flat();
    if (!secret) throw new CliError('The gateway has no secret to derive one from. Set AGENT_RUN_SECRET.');
    // A config's own timers and connections would keep the process alive.
    process.stdout.write(`${derivedWebhookSecret(secret, url)}\n`, () => process.exit(0));
  },
);
