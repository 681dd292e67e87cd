import { join } from 'node:path';
import type { RunSnapshot } from '@agent-run/protocol';
import { inject, onTestFinished, vi } from 'vitest';
import {
  createGateway,
  signToken,
  z,
  type Agent,
  type Config,
  type Gateway,
  type Tool,
  type TokenOptions,
} from '../index.ts';
import { Chat } from './chat.ts';
import { tempFolder } from './folder.ts';

export const secret = 'a-secret-that-only-tests-use-0123456789';

/** A user of the agent `main`. */
export class Client extends Chat {
  constructor(gateway: Gateway, token?: string, thread?: string) {
    super(gateway, { token, thread, agent: 'main' });
  }

  /** The same user in a new thread. */
  fresh(): Client {
    return new Client(this.gateway, this.token);
  }

  override send(text = 'Go'): Promise<RunSnapshot> {
    return super.send(text);
  }

  start(text = 'Go'): Promise<void> {
    return this.tell({ type: 'send', agent: 'main', text });
  }

  /** The run, as soon as this holds for it. */
  until(holds: (run: RunSnapshot) => unknown): Promise<RunSnapshot> {
    return vi.waitUntil(() => this.run().then((run) => !!holds(run) && run), {
      timeout: 20_000,
      interval: 5,
    });
  }
}

export interface Setup {
  gateway: Gateway;
  user: Client;
  logs: Record<string, unknown>[];
  /** Another user. `thread` puts them in someone else's. */
  as: (options: Partial<TokenOptions>, thread?: string) => Promise<Client>;
  visitor: () => Promise<Client>;
}

/** A gateway with one agent, `main`, that closes with the test. */
export async function setUp(agent: Agent, config: Partial<Config> = {}): Promise<Setup> {
  const logs: Setup['logs'] = [];
  const gateway = createGateway({
    secret,
    log: (level, message, fields) => logs.push({ level, message, ...fields }),
    ...config,
    db: config.db ?? (inject('postgres') ? await lastingDatabase() : ':memory:'),
    agents: { main: agent, ...config.agents },
    limits: { drainMs: 0, ...config.limits },
  });
  onTestFinished(() => gateway.close());
  await gateway.ready;
  const as: Setup['as'] = async (options, thread) =>
    new Client(gateway, await signToken({ user: 'u1', secret, ...options }), thread);
  const visitor = async (): Promise<Client> =>
    new Client(gateway, (await new Client(gateway).request('POST', '/v1/visitors')).body.token);
  return { gateway, logs, as, visitor, user: await as({}) };
}

/** A database that outlasts a gateway, on the engine that this run of the tests is for. */
export async function lastingDatabase(): Promise<string> {
  return inject('postgres') ? (await import('./postgres.ts')).emptyDatabase() : tempDatabase();
}

/** A SQLite file, for tests that look inside it. */
export const tempDatabase = (): string => join(tempFolder(), 'store.db');

export type SpyTool = Tool & { inputs: unknown[] };

/** A tool that notes each input that it runs with. */
export function spyTool(tool: Partial<Tool> = {}): SpyTool {
  const inputs: unknown[] = [];
  const spied: Tool = {
    description: 'A tool.',
    input: z.looseObject({}),
    ...tool,
    run(input, context) {
      inputs.push(input);
      return tool.run ? tool.run(input, context) : { ok: true };
    },
  };
  // Not enumerable: the config refuses fields that it does not know.
  return Object.defineProperty(spied, 'inputs', { value: inputs }) as SpyTool;
}

export const readTool = (tool: Partial<Tool> = {}): SpyTool => spyTool({ risk: 'read', retries: 0, ...tool });

/** Throws on its first `times` runs. */
export function flaky(output: unknown, times = 1): () => unknown {
  let runs = 0;
  return () => {
    if (runs++ < times) throw new Error('connection to db.internal lost');
    return output;
  };
}

export const states = (run: RunSnapshot): string[] =>
  run.steps.map(({ tool, state, skipped }) => `${tool} ${skipped ?? state}`);
