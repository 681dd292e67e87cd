#!/usr/bin/env node
// Only what Node 20 can load is imported here, so that an old Node can fetch a new one.
import { fileURLToPath } from 'node:url';
import { inspect } from 'node:util';
import manifest from '../../../../package.json' with { type: 'json' };
import { CliError, table } from '../shared/command.ts';
import { commands } from './command-list.ts';
import { isModernNode, runWithModernNode } from './modern-node.js';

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
