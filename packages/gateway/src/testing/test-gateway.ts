import { randomUUID } from 'node:crypto';
import { longestTimer } from '../core/config/fields.ts';
import type { Agent, Authenticated, Config } from '../core/config/types.ts';
import type { Extension } from '../core/extension.ts';
import { createGatewayWith } from '../core/gateway.ts';
import { extensions } from '../extensions/index.ts';
import { loadConfig } from '../shared/load-config.ts';
import { Chat } from './chat.ts';

/** As `authenticate` would give them. Default: `tester`, signed in and with no roles. */
export type TestUser = Partial<Authenticated>;

export interface TestOptions {
  /** Takes the place of each agent's own model. No model's key is then needed, and `knowledge` is searched by words alone. */
  model?: Agent['model'];
}

export interface TestGateway {
  /** A new thread. `agent` may be left out if the config has only one. */
  chat(options?: { agent?: string; user?: TestUser }): Chat;
  close(): Promise<void>;
  [Symbol.asyncDispose](): Promise<void>;
}

/** Chores are what sends webhooks and reads sites, and a test must do neither by the way. */
const withoutChores = extensions.map((extension) => ({ ...extension, chore: undefined }));

/** So an agent's sources are read when it first searches them, which may take longer than a tool is given. */
const readingOnDemand: Extension = {
  tools: async () => ({
    open({ tools, toolSources }) {
      const tool = tools.get('search_knowledge');
      if (!tool || !toolSources.some((source) => source.prepare)) return;
      const real = tool.definition;
      let prepared: Promise<unknown> | undefined;
      tool.definition = {
        ...real,
        timeoutMs: longestTimer,
        async run(input, context) {
          await (prepared ??= Promise.all(toolSources.map(async (source) => source.prepare?.())));
          return real.run(input, context);
        },
      };
    },
  }),
};

const withAgents = (config: Config, change: (agent: Agent) => Agent): Config => ({
  ...config,
  agents: Object.fromEntries(Object.entries(config.agents ?? {}).map(([id, agent]) => [id, change(agent)])),
});

/** It would need a key, and cost money. The agent then searches by words. */
function withoutEmbedding(agent: Agent & { embeddingModel?: unknown }): Agent {
  const copy = { ...agent };
  delete copy.embeddingModel;
  return copy;
}

function isolated(config: Config, { model }: TestOptions): Config {
  return {
    ...withAgents(config, (agent) => ({ ...agent, ...(model && agent.model && { model }) })),
    db: ':memory:',
    secret: randomUUID(),
    credentialKey: undefined,
    jwks: undefined,
    limits: { ...config.limits, drainMs: 0 },
  };
}

export async function openTestGateway(
  config: Config,
  options: TestOptions,
  ...added: Extension[]
): Promise<TestGateway> {
  const users = new Map<string, Authenticated>();
  const gateway = createGatewayWith([...added, ...withoutChores, readingOnDemand], {
    ...isolated(config, options),
    authenticate: (token) => users.get(token),
  });
  await gateway.ready;
  const agents = Object.keys(config.agents);
  const close = (): Promise<void> => gateway.close();
  return {
    chat({ agent = agents.length === 1 ? agents[0] : undefined, user } = {}) {
      const token = randomUUID();
      users.set(token, { id: 'tester', ...user });
      return new Chat(gateway, { token, agent });
    },
    close,
    [Symbol.asyncDispose]: close,
  };
}

/**
 * Runs a config inside a test, with no port, key or file. Its tools really run. A path is loaded as the command line
 * does it, with the `.env` beside it.
 */
export async function testGateway(config: Config | string, options: TestOptions = {}): Promise<TestGateway> {
  const loaded = typeof config === 'string' ? await loadConfig(config) : config;
  return openTestGateway(options.model ? withAgents(loaded, withoutEmbedding) : loaded, options);
}
