import { CliError, command, wholeNumber } from '../../shared/command.ts';
import { configFlag, findConfig, loadConfig, loadEnv } from '../../shared/load-config.ts';
import { exit } from '../exit.ts';

const year = 365 * 24 * 60 * 60;

export default command(
  {
    user: { value: 'ID', help: 'Whom the token is for (required)' },
    role: { value: 'NAME', help: 'A role, such as operator; may be repeated', multiple: true },
    site: { value: 'NAME', help: "One of the config's sites" },
    expires: { value: 'SECONDS', help: 'How long it lasts', default: '3600' },
    ...configFlag,
  },
  async ({ user, role, site, expires, config: named }) => {
    if (!user) throw new CliError('Say whom the token is for: agent-run token --user ID', 2);
    const expiresInSeconds = wholeNumber('expires', expires, 1, year);

    const file = findConfig(named);
    const config = file ? await loadConfig(file) : undefined;
    if (!file) loadEnv('.');
    const [secret] = [site ? config?.sites?.[site]?.secret : config?.secret].flat();
    if (site && !secret) throw new CliError(`The config has no site "${site}" with a secret. Check --site.`);

    const { signToken } = await import('../../core/identity/tokens.ts');
    const token = await signToken({ user, roles: role, site, secret, expiresInSeconds });
    console.log(token);
    await exit(0);
  },
);
