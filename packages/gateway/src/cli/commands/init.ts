import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { CliError, command, table } from '../../shared/command.ts';
import { configNames, findConfig } from '../../shared/load-config.ts';
import { localGateway } from '../../shared/gateway-address.ts';
import { providerNames, starterModel } from '../starter/model.ts';
import type { Starter } from '../starter/site.ts';
import config from '../starter/agent-run.config.ts?raw';
import page from '../starter/index.html?raw';

const kept = 'already there, left as it is';

function create(file: string, text: string): [string, string] {
  if (existsSync(file)) return [file, kept];
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text, { flag: 'wx' });
  return [file, 'written'];
}

/** Adds the lines whose names the file lacks. What it has is never changed. */
function complete(file: string, lines: string[], mode?: number): [string, string] {
  const nameOf = (line: string) =>
    line
      .replace(/^\s*export\s/, '')
      .split('=', 1)[0]
      ?.trim();
  const text = existsSync(file) ? readFileSync(file, 'utf8') : '';
  const present = new Set(text.split('\n').map(nameOf));
  const missing = lines.filter((line) => !present.has(nameOf(line)));
  if (missing.length === 0) return [file, kept];
  appendFileSync(file, `${/[^\n]$/.test(text) ? '\n' : ''}${missing.join('\n')}\n`, { mode });
  return [file, `added ${missing.map(nameOf).join(', ')}`];
}

function writeEnv(variables: string[] = []): [string, string] {
  // .gitignore does not hold for a file that git already tracks.
  if (spawnSync('git', ['ls-files', '--error-unmatch', '.env']).status === 0) {
    return ['.env', 'tracked by git, so left as it is: set AGENT_RUN_SECRET and any key in the environment'];
  }
  const secret = `AGENT_RUN_SECRET=${randomBytes(32).toString('base64url')}`;
  return complete('.env', [secret, ...variables.map((name) => `${name}=`)], 0o600);
}

const general = (self: string): Starter => ({
  config,
  page,
  steps: [
    `Visitors can only read. To try the tool that writes, paste a token into the page: ${self} token --user me`,
  ],
});

export default command(
  {
    site: { value: 'URL', help: 'Make a public assistant that answers from this site' },
    url: { value: 'URL', help: `With --site, the gateway's public address (default: ${localGateway})` },
    model: { value: 'PROVIDER:MODEL', help: `The model, from ${providerNames}` },
    'base-url': { value: 'URL', help: 'An OpenAI-compatible API; --model is then its name for the model' },
  },
  async (flags) => {
    const model = starterModel(flags.model, flags['base-url']);
    const existing = findConfig();
    if (flags.url && !flags.site) throw new CliError('--url goes with --site.', 2);
    if (flags.site && existing)
      throw new CliError(
        `${existing} is already there, and init changes no config. Run this in an empty folder, or give one of its ` +
          'agents "knowledge: { site }" and "handover: true".',
      );
    // Where the package is not installed, npx would fetch whatever the registry has under this name.
    const self = existsSync('node_modules/.bin/agent-run') ? 'npx agent-run' : process.argv[1]!;
    const starter = flags.site
      ? await (await import('../starter/site.ts')).siteStarter(flags.site, flags.url, self)
      : general(self);
    const report = [
      create(
        existing ?? configNames[0],
        starter.config.replace(/(?<=^ +model: ).*(?=,$)/m, () => model.source),
      ),
      create('public/index.html', starter.page),
      complete('.gitignore', ['.env', '.agent-run']),
      writeEnv(model.variables),
    ];
    const steps = [
      existing && flags.model && `To change the model, edit ${existing}: model: ${model.source}`,
      (!existing || flags.model) && model.step,
      `Check that the model answers and can use a tool: ${self} doctor`,
      `Start the gateway, and open the address that it prints: ${self} serve`,
      ...starter.steps,
    ].filter((step) => typeof step === 'string');
    console.log(`${table(report)}\n\nNext:\n${steps.map((step, i) => `  ${i + 1}. ${step}`).join('\n')}`);
  },
);
