import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { bin } from '../scripts/lib/paths.ts';

export interface Launched {
  url: string;
  /** Asks a probe that was loaded into the process. */
  ask<Reply>(question: string | boolean): Promise<Reply>;
  stop(): Promise<void>;
}

/** Node's arguments for the built `agent-run serve`. */
export const serving = (config: string, db: string): string[] => [
  bin,
  'serve',
  '--port=0',
  `--config=${config}`,
  `--db=${db}`,
];

/** Starts a server in a process of its own, and waits for it to print where it listens. */
export async function launch([program = '', ...args]: string[], env: object = {}): Promise<Launched> {
  const child = spawn(program, args, {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
  });
  const exit = once(child, 'exit');
  const [line] = await Promise.race([once(child.stdout!, 'data'), exit]);
  const url = /listening on (\S+)/.exec(String(line))?.[1];
  if (!url) throw new Error('The server did not start.');
  return {
    url,
    async ask(question) {
      child.send(question);
      return (await once(child, 'message'))[0];
    },
    async stop() {
      child.kill();
      await exit;
    },
  };
}
