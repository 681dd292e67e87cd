#!/usr/bin/env node
// Only what Node 20 can load is imported here, so that an old Node can fetch a new one.
import { fileURLToPath } from 'node:url';
import { inspect } from 'node:util';
import manifest from '../../../../package.json' with { type: 'json' };
import { CliError, type Command, table } from '../shared/command.ts';
import { isModernNode, runWithModernNode } from './modern-node.js';

interface Entry {
  summary: string;
  load(): Promise<{ default: Command }>;
}

const commands: Record<string, Entry> = {
  init: {
    summary: 'Write a small working config and page',
    load: () => import('./commands/init.ts'),
  },
  doctor: {
    summary: "Try a config's models, and say what to fix",
    load: () => import('./commands/doctor.ts'),
  },
  eval: { summary: "Run files of cases against a config's agents", load: () => import('./commands/eval.ts') },
  serve: { summary: 'Run a gateway', load: () => import('./commands/serve.ts') },
  demo: {
    summary: 'Run the demo shop, with no key',
    load: () => import('./commands/demo.ts'),
  },
  token: { summary: "Sign a user's token, for trying things out", load: () => import('./commands/token.ts') },
  invite: {
    summary: "Print an editor's sign-in link, or the code that connects a WordPress",
    load: () => import('../extensions/editors/invite.ts'),
  },
  'webhook-secret': {
    summary: "Print the secret by which a webhook's receiver checks it",
    load: () => import('../extensions/handover/command.ts'),
  },
  components: {
    summary: 'Turn a custom elements manifest into component specs',
    load: () => import('../extensions/components/command.ts'),
  },
  bridge: {
    summary: 'Lend MCP tools on this computer to your runs',
    load: () => import('../extensions/bridge/command.ts'),
  },
  audit: { summary: 'Export or verify the audit trail', load: () => import('./commands/audit.ts') },
  db: { summary: 'Back up a SQLite store, or copy it to PostgreSQL', load: () => import('./commands/db.ts') },
};

const usage = `Usage: agent-run COMMAND [flags]

${table(Object.entries(commands).map(([name, { summary }]) => [name, summary]))}

"agent-run COMMAND --help" lists a command's flags; "agent-run --version" prints the version.`;

async function main([name, ...args]: string[]): Promise<void> {
  if (name === undefined || ['--help', '-h', 'help'].includes(name)) return console.log(usage);
  if (['--version', '-v'].includes(name)) return console.log(manifest.version);

  const entry = Object.hasOwn(commands, name) ? commands[name] : undefined;
  if (!entry) throw new CliError(`"${name}" is not a command.\n\n${usage}`, 2);
  if (args.includes('--help') || args.includes('-h')) {
    const { flags, operands } = (await entry.load()).default;
    return console.log(
      `Usage: agent-run ${name} ${operands ? `${operands} ` : ''}[flags]\n\n${entry.summary}.\n\n${flags}`,
    );
  }

  if (!isModernNode()) {
    const folder = fileURLToPath(new URL('.node', import.meta.resolve('agent-run/package.json')));
    return runWithModernNode(folder, process.argv.slice(1));
  }
  await (await entry.load()).default.run(args);
}

/** Users can do nothing about the experimental status of node:sqlite and type stripping. Other warnings still show. */
function hideExperimentalWarnings(): void {
  const printers = process.listeners('warning');
  process.removeAllListeners('warning').on('warning', (warning) => {
    if (warning.name === 'ExperimentalWarning' && /SQLite|Type Stripping/.test(warning.message)) return;
    for (const print of printers) print(warning);
  });
}

hideExperimentalWarnings();
main(process.argv.slice(2)).catch((error: unknown) => {
  // By name, because a config may import another copy of the package.
  const expected = error instanceof Error && ['CliError', 'ConfigError'].includes(error.name);
  console.error(expected ? error.message : inspect(error));
  process.exit(error instanceof CliError ? error.exitCode : 1);
});
