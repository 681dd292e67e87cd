import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createInterface, type Interface } from 'node:readline';
import { fromRoot } from '../../../scripts/lib/paths.ts';

export const secret = 'a-secret-that-only-the-cluster-uses-0123';
export const cli = fromRoot('packages/gateway/src/cli/main.ts');
const shopConfig = fromRoot('e2e/support/cluster/shop.config.ts');

export interface InstanceOptions {
  db: string;
  port?: number;
  paceMs?: number;
  pingMs?: number;
  /** The file that gets a line for each payment. */
  ledger?: string;
  /** Goes before the command. */
  wrapper?: string[];
}

/** A gateway with the shop's agent, in a process of its own. */
export class Instance {
  url = '';
  readonly logs: { level: string; message: string; error?: unknown }[] = [];
  /** Times that it ended without being told to. */
  deaths = 0;
  readonly #options: InstanceOptions;
  #child?: ChildProcess;
  #output?: Interface;

  constructor(options: InstanceOptions) {
    this.#options = options;
  }

  get pid(): number | undefined {
    return this.#child?.pid;
  }

  start(): Promise<this> {
    const { db, port = 0, paceMs = 0, pingMs = 5000, ledger = '', wrapper = [] } = this.#options;
    const [command, ...args] = [
      ...wrapper,
      process.execPath,
      '--expose-gc',
      cli,
      'serve',
      '--config',
      shopConfig,
      '--db',
      db,
      '--port',
      `${port}`,
    ];
    const env = {
      PATH: process.env.PATH,
      AGENT_RUN_SECRET: secret,
      SHOP_PACE_MS: `${paceMs}`,
      SHOP_PING_MS: `${pingMs}`,
      SHOP_LEDGER: ledger,
    };
    const child = spawn(command, args, { env, stdio: ['ignore', 'pipe', 'pipe'] });
    this.#child = child;
    const onExit = (): void => void child.kill('SIGKILL');
    process.on('exit', onExit);
    createInterface(child.stderr).on('line', (line) =>
      this.logs.push(line.startsWith('{"time"') ? JSON.parse(line) : { level: 'error', message: line }),
    );
    return new Promise((resolve, reject) => {
      this.#output = createInterface(child.stdout).once('line', (line) => {
        this.url = /listening on (\S+)/.exec(line)?.[1] ?? this.url;
        resolve(this);
      });
      child.on('close', () => {
        process.off('exit', onExit);
        if (this.#child === child) this.deaths++;
        reject(new Error(`The gateway ended:\n${this.logs.map(({ message }) => message).join('\n')}`));
      });
    });
  }

  /** Its memory after a garbage collection, and the processor time that it has used. If it `releases`, V8 also hands back its free pages. */
  async usage(releases = false): Promise<NodeJS.MemoryUsage & Record<'young' | 'cpuMs', number>> {
    this.#child?.kill(releases ? 'SIGWINCH' : 'SIGUSR2');
    return JSON.parse((await once(this.#output as Interface, 'line'))[0]);
  }

  freeze(): void {
    this.#child?.kill('SIGSTOP');
  }

  thaw(): void {
    this.#child?.kill('SIGCONT');
  }

  async stop(signal: 'SIGKILL' | 'SIGTERM' = 'SIGKILL'): Promise<void> {
    const child = this.#child;
    this.#child = undefined;
    if (child?.kill(signal)) await once(child, 'close');
  }
}

/** When each order was paid. */
export function readLedger(file: string): Map<string, number[]> {
  const paid = new Map<string, number[]>();
  for (const [, order = '', at] of readFileSync(file, 'utf8').matchAll(/(\S+) (\d+)\n/g))
    paid.set(order, [...(paid.get(order) ?? []), Number(at)]);
  return paid;
}
