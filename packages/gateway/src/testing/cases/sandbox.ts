import { format } from 'node:util';
import type { ModelCall, RunSnapshot, ThreadSnapshot } from '@agent-run/protocol';
import type { Config, User } from '../../core/config/types.ts';
import type { Host } from '../../core/extension.ts';
import { currentTools } from '../../core/runs/sources.ts';
import { noContent } from '../../core/settings/content.ts';
import type { ReadyAgent } from '../../core/settings/settings.ts';
import { readHistory } from '../../core/store/reads.ts';
import { admit } from '../../core/tools/schema.ts';
import type { ReadyTool } from '../../core/tools/tool.ts';
import type { Log } from '../../core/util/log.ts';
import type { Chat } from '../chat.ts';
import { openTestGateway, type TestOptions, type TestUser } from '../test-gateway.ts';
import type { SeenCall } from './judge.ts';
import type { Case, CaseFile } from './schema.ts';
import { stubber, type Script } from './stubs.ts';

interface Trace {
  /** The model or the backend could not be reached, so the attempt says nothing about the agent. */
  outage?: string;
  /** What the gateway logged, such as a tool's exception. */
  logs: string[];
}

export interface Ending extends Trace {
  modelCalls: Pick<ModelCall, 'usage' | 'cost'>[];
  runs: RunSnapshot[];
}

export interface CaseThread {
  chat: Chat;
  pageTools: string[];
  staff(role: string): Chat;
  /** The calls that were made since this was last asked. */
  newCalls(): Promise<SeenCall[]>;
  close(): Promise<Ending>;
}

/** One gateway for many cases, so that its servers start and its sites are read once. */
export interface Sandbox {
  agents: Map<string, ReadyAgent>;
  sites: string[];
  /** Nothing, if the case names none and there are several. */
  agentOf(given: Case): ReadyAgent | undefined;
  /** The tools of the case's agent, with those that its user may not use. */
  toolsOf(given: Case): Promise<Map<string, ReadyTool>>;
  open(given: Case, script: Script): Promise<CaseThread>;
  close(): Promise<void>;
}

/** These say that the provider, the key or the way there has failed. A model's other faults are the case's. */
const outages =
  /^(model_(timeout|unreachable|cut_off|rate_limited|quota|unavailable|loading|unreadable|key_refused|not_found)|backend_unreachable)$/;

/** All cases come from one address and mostly one user, whom the quotas would soon stop. */
const lifted = Object.fromEntries(
  [
    'runsPerMinute',
    'runsPerMinutePerAddress',
    'commandsPerMinute',
    'streamsPerUser',
    'tokensPerDay',
    'visitorTokensPerDay',
    'publicTokensPerDay',
    'visitorBytes',
    'publicBytesPerDay',
    'uploadBytesPerDay',
  ].map((limit) => [limit, 1e12]),
);

function userOf({ user: { credentialEnv, ...user } = {} }: Case): TestUser {
  return { ...user, credential: credentialEnv && process.env[credentialEnv] };
}

function lineOf(
  message: string,
  { tool, server, model, code, detail, error, fix }: Record<string, unknown> = {},
): string {
  const cause =
    error instanceof Error ? [error.message, error.cause instanceof Error && error.cause.message] : [error];
  return [message.replace(/\.$/, ''), tool, server, model, code, detail, ...cause, fix]
    .flatMap((part) => (part ? format('%s', part) : []))
    .join(': ');
}

/** `warn` gets what the gateway logs about no case in particular. */
export async function openSandbox(
  config: Config,
  { published, ...options }: TestOptions & Pick<CaseFile, 'published'>,
  warn: (line: string) => void,
): Promise<Sandbox> {
  const threads = new Map<unknown, Trace & { script: Script }>();
  const log: Log = (level, message, fields = {}) => {
    if (level === 'info') return;
    const line = lineOf(message, fields);
    const trace = threads.get(fields.thread);
    if (!trace) return warn(line);
    if (!trace.logs.includes(line)) trace.logs.push(line);
    // Also where the run goes on, as when only the second look at an unproven answer failed.
    if (level === 'error' && outages.test(String(fields.code))) trace.outage ??= line;
  };
  const adapt = stubber((thread) => {
    const script = threads.get(thread)?.script;
    if (!script) throw new Error('A tool was called after its case had ended.');
    return script;
  });
  const answers = published?.answers?.map((one, index) => ({ ...one, id: String(index + 1) })) ?? [];
  const content = { ...noContent, ...published, answers, revision: published ? 1 : 0 };
  let host!: Host;
  const gateway = await openTestGateway(
    { ...config, log, limits: { ...config.limits, ...lifted } },
    options,
    {
      content: async () => content,
      tools: async () => ({
        open(agent, given) {
          host = given;
          agent.adapt = adapt;
        },
      }),
    },
  );
  const { agents, sites, defaultSite } = host.settings;
  const agentOf: Sandbox['agentOf'] = ({ agent }) =>
    agent ? agents.get(agent) : agents.size === 1 ? agents.values().next().value : undefined;

  const pageToolsOf = ({ tools }: ReadyAgent): string[] =>
    [...tools.values()].flatMap(({ name, needsPage }) => (needsPage ? name : []));

  function toolsOf(given: Case, visitor: boolean): Promise<Map<string, ReadyTool>> {
    const agent = agentOf(given) as ReadyAgent;
    const { id = 'tester', site = defaultSite.name, roles = [], claims = {}, credential } = userOf(given);
    const user: User = { id, site, roles, claims, visitor };
    return currentTools(agent, { user, pageTools: pageToolsOf(agent) }, credential);
  }

  async function open(given: Case, script: Script): Promise<CaseThread> {
    const agent = agentOf(given) as ReadyAgent;
    const user = userOf(given);
    const chat = gateway.chat({ agent: agent.id, user });
    const trace: Trace = { logs: [] };
    threads.set(chat.thread, Object.assign(trace, { script }));

    /** From the model's history, since the events tell a visitor no input, and nobody of a call that was refused. */
    async function allCalls(): Promise<SeenCall[]> {
      if (agent.runner) {
        const steps = (await chat.snapshot()).runs.flatMap((run) => run.steps);
        return steps.map(({ tool, input }) => ({ tool, input }));
      }
      const tools = await toolsOf(given, !!user.visitor);
      const made = (await readHistory(host.db, chat.thread))
        .flatMap((message) => (message.role === 'assistant' ? message.content : []))
        .flatMap((part) => (part.type === 'tool-call' ? part : []));
      const calls = made.map(async ({ toolName: tool, input }): Promise<SeenCall | []> => {
        const schema = tools.get(tool)?.proposal ?? tools.get(tool)?.schema;
        if (!schema && tool === 'ask') return { tool, input };
        if (!schema && ['plan', 'compute', 'find_tools'].includes(tool)) return [];
        if (!schema) return { tool, input, refused: 'this user has no such tool' };
        const admitted = await admit(schema, input);
        return 'problem' in admitted
          ? { tool, input, refused: admitted.problem }
          : { tool, input: admitted.input };
      });
      return (await Promise.all(calls)).flat();
    }

    let told = 0;
    return {
      chat,
      pageTools: pageToolsOf(agent),
      staff: (role) => gateway.chat({ user: { id: `staff of ${role}`, roles: [role], site: user.site } }),
      async newCalls() {
        const calls = (await allCalls()).slice(told);
        told += calls.length;
        return calls;
      },
      async close() {
        // There is no thread if its first message was refused.
        const { runs = [] } = (await chat.snapshot()) as Partial<ThreadSnapshot>;
        const last = runs.at(-1);
        if (last && !last.ended) await chat.do({ type: 'stop' });
        threads.delete(chat.thread);
        const { code = '', message } = last?.ended?.error ?? {};
        const { logs, outage = outages.test(code) ? message : undefined } = trace;
        const rows = await host.db
          .selectFrom('model_calls')
          .select('json')
          .where('thread', '=', chat.thread)
          .execute();
        const modelCalls = rows
          .map(({ json }) => JSON.parse(json) as ModelCall)
          .map(({ usage, cost }) => ({ usage, cost }));
        // What another server spends is not known here.
        if (!agent.definition.model)
          modelCalls.push({
            usage: { model: agent.id, input: 0, cachedInput: 0, output: 0, reasoning: 0 },
            cost: null,
          });
        return { outage, logs, modelCalls, runs };
      },
    };
  }

  return {
    agents,
    sites: [...sites.keys()],
    agentOf,
    toolsOf: (given) => toolsOf(given, false),
    open,
    close: () => gateway.close(),
  };
}
