import { registerHooks } from 'node:module';
import { commands } from '../../../packages/gateway/src/cli/command-list.ts';
import { code, sentence, table } from './table.ts';

// `init` imports its templates as text, which only the bundler can do. Its flags do not need them.
registerHooks({
  load: (url, context, next) =>
    url.endsWith('?raw')
      ? { format: 'module', source: "export default ''", shortCircuit: true }
      : next(url, context),
});

/** Each command's `--help`, with its aligned columns as a table. */
export async function commandTables(): Promise<string> {
  const sections = Object.entries(commands).map(async ([name, entry]) => {
    const { flags, operands } = (await entry.load()).default;
    const help = flags
      .replaceAll(/^agent-run .+/gm, (action) => `${code(action)}:`)
      .replaceAll(/^ +(agent-run .+)/gm, '\n```sh\n$1\n```')
      .replaceAll(/(^ {2}--.+\n?)+/gm, (lines) => {
        const rows = lines
          .trimEnd()
          .split('\n')
          .map((line) => {
            const [flag, text] = line.trim().split(/ {2,}/);
            return [code(flag), sentence(`agent-run ${name} ${flag}`, text)];
          });
        return `\n${table(['Flag', 'Meaning'], rows)}\n`;
      });
    return `## ${name}\n\n${operands ? code(`agent-run ${name} ${operands}`) : ''}\n\n${help}`;
  });
  const rows = Object.entries(commands).map(([name, { summary }]) => [`[${code(name)}](#${name})`, summary]);
  return [table(['Command', 'Use it to'], rows), ...(await Promise.all(sections))].join('\n\n');
}
