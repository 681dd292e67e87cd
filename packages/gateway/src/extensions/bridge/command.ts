import { readFileSync } from 'node:fs';
import { Api } from './client/api.ts';
import { lend } from './client/lend.ts';
import { readServers } from './client/servers.ts';
import { Terminal, visible } from './client/terminal.ts';
import { Toolbox } from './client/toolbox.ts';
import { longestCallMs } from './contract.ts';
import { CliError, command, wholeNumber, type Command, type Values } from '../../shared/command.ts';

const tool = { value: 'TOOL', multiple: true } as const;

const flags = {
  gateway: { value: 'URL', help: 'The gateway to lend to (required)' },
  token: { value: 'TOKEN', help: 'Your token (default: AGENT_RUN_TOKEN)' },
  'token-file': { value: 'FILE', help: 'A file that holds it; write a new one there at any time' },
  servers: { value: 'FILE', help: 'A JSON file with "mcpServers"' },
  read: { ...tool, help: 'A tool that only reads, and so runs unasked' },
  allow: { ...tool, help: 'A write that runs without a question here' },
  only: { ...tool, help: 'Lend only the tools named so' },
  except: { ...tool, help: 'Do not lend this tool' },
  timeout: { value: 'SECONDS', help: 'How long a tool may run', default: '60' },
} as const;

type Flags = Values<typeof flags>;

function gatewayOf({ gateway }: Flags): URL {
  const url = URL.parse(gateway ?? '');
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.search || url.hash)
    throw new CliError('Name the gateway: agent-run bridge --gateway https://gateway.example', 2);
  if (url.protocol === 'http:' && !/^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname))
    throw new CliError(
      'Over plain http, anyone on the way could run your tools. Use https for --gateway.',
      2,
    );
  return url;
}

function tokenOf({ token = process.env.AGENT_RUN_TOKEN, 'token-file': file }: Flags): () => string {
  const read = (): string => {
    const text = (file ? readFileSync(file, 'utf8') : (token ?? '')).trim();
    if (/^[!-~]+$/.test(text)) return text;
    throw new Error(
      file ? `${file} holds no token.` : 'Give your token with --token, --token-file or AGENT_RUN_TOKEN.',
    );
  };
  try {
    read();
  } catch (error) {
    throw new CliError((error as Error).message, 2);
  }
  return read;
}

async function run(values: Flags, [program, ...args]: string[]): Promise<void> {
  const { servers: file, only, except, read, allow } = values;
  const gateway = gatewayOf(values);
  const token = tokenOf(values);
  const timeoutMs = 1000 * wholeNumber('timeout', values.timeout, 1, longestCallMs / 1000);
  if (!file === !program)
    throw new CliError(
      'Name one MCP server after "--", as in "-- npx SOME-SERVER", or else several with --servers FILE.',
      2,
    );
  const servers = file ? readServers(file) : { server: { command: program as string, args } };

  const quitting = new AbortController();
  const quit = (): void => quitting.abort();
  const terminal = new Terminal(quit);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, quit);
  let trouble: string | undefined;
  const onTrouble = (problem?: string): void => {
    if (problem !== trouble) terminal.say(problem ?? 'The gateway answers again.');
    trouble = problem;
  };
  const api = new Api({ gateway, token, renewable: !!values['token-file'], onTrouble });
  const toolbox = new Toolbox(servers, { only, except, read, allow }, (text) => terminal.say(text));
  // A server that is slow to start must not hold up Ctrl-C.
  const interrupt = (): void => void toolbox.close();
  quitting.signal.addEventListener('abort', interrupt);
  try {
    await toolbox.start();
    quitting.signal.removeEventListener('abort', interrupt);
    await lend({ api, toolbox, terminal, timeoutMs, quit: quitting.signal });
  } catch (error) {
    if (!quitting.signal.aborted)
      throw new CliError((error as Error).message.split('\n').map(visible).join('\n'));
  } finally {
    terminal.close();
    await toolbox.close();
  }
  process.exit(0);
}

export default {
  flags: `${command(flags, () => {}).flags}

The flags that name a tool may be repeated. In place of --servers, one server's command may follow "--":
  agent-run bridge --gateway URL --read read_text_file -- npx @modelcontextprotocol/server-filesystem ~/notes`,
  run(args) {
    const end = args.includes('--') ? args.indexOf('--') : args.length;
    return command(flags, (values) => run(values, args.slice(end + 1))).run(args.slice(0, end));
  },
} satisfies Command;
