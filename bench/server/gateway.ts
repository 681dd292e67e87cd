import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { signToken } from 'agent-run/gateway';
import { launch, serving } from '../launch.ts';
import type { Usage } from './probe.ts';
import { secret } from './shop.config.ts';

const shopConfig = join(import.meta.dirname, 'shop.config.ts');

/** One user's requests. A refusal is an exception. */
export class Client {
  readonly url: string;
  readonly token: string;

  constructor(url: string, token: string) {
    this.url = url;
    this.token = token;
  }

  async request(path: string, init?: RequestInit): Promise<Response> {
    const headers = { Authorization: `Bearer ${this.token}`, Accept: 'application/x-ndjson' };
    const response = await fetch(`${this.url}${path}`, { headers, ...init });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response;
  }

  async json<Body>(path: string, init?: RequestInit): Promise<Body> {
    return (await this.request(path, init)).json() as Promise<Body>;
  }

  async text(path: string, init?: RequestInit): Promise<string> {
    return (await this.request(path, init)).text();
  }

  /** Gives the thread's events past `after`, as a stream that ends when nothing is at work any more. */
  post(thread: string, intent: object, after = 0): Promise<Response> {
    const body = JSON.stringify({ id: randomUUID(), ...intent });
    return this.request(`/v1/threads/${thread}/commands?after=${after}`, { method: 'POST', body });
  }

  async command(thread: string, intent: object, after?: number): Promise<string> {
    return (await this.post(thread, intent, after)).text();
  }
}

export interface Served extends AsyncDisposable {
  /** Every user has each role of the console. */
  signIn(user?: string): Promise<Client>;
  /** With `collect`, after a full garbage collection. */
  usage(collect?: boolean): Promise<Usage>;
  /** Its CPU time in milliseconds for each of five rounds, after three that warm the code up. */
  cpuOf(work: () => Promise<unknown>): Promise<number[]>;
}

/** The built `agent-run serve`, in a process of its own. */
export async function serve(db: string, config = shopConfig, env: object = {}): Promise<Served> {
  const flags = ['--expose-gc', '--import', join(import.meta.dirname, 'probe.ts')];
  const server = await launch([process.execPath, ...process.execArgv, ...flags, ...serving(config, db)], env);
  const usage = (collect = false): Promise<Usage> => server.ask(collect);
  return {
    signIn: async (user = 'bench') =>
      new Client(
        server.url,
        await signToken({
          user,
          roles: ['operator', 'debugger', 'editor'],
          secret,
          expiresInSeconds: 86_400,
        }),
      ),
    usage,
    async cpuOf(work) {
      const times: number[] = [];
      for (let round = 0; round < 8; round++) {
        const before = await usage();
        await work();
        times.push((await usage()).cpuMs - before.cpuMs);
      }
      return times.slice(3);
    },
    [Symbol.asyncDispose]: () => server.stop(),
  };
}
