import type { View, AgentList, InboxItem } from '@agent-run/protocol';
import { ConfigError } from '../util/errors.ts';
import { addressReader, type AddressOf } from '../util/addresses.ts';
import { isRecord } from '../util/json.ts';
import { stderrLog, type Log } from '../util/log.ts';
import { createModel } from '../models/index.ts';
import type { Model } from '../models/types.ts';
import { readyTool, type ReadyTool, type Traits } from '../tools/tool.ts';
import { defaultDb, defaultLimits, type Limits } from '../config/limits.ts';
import { checkConfig, secretAdvice, shortestSecret, type ConfigFields } from '../config/schema.ts';
import type { Agent, Config, Jwks, Tool } from '../config/types.ts';
import type { Write } from '../tools/context.ts';
import type { ToolSource } from '../tools/source.ts';

export interface ReadyAgent {
  id: string;
  definition: Agent;
  /** For an agent without one, its extension supplies a stand-in. */
  model?: Model;
  /** It passes the user's text to one tool, and answers with the result. So it takes no files, and has no evidence. */
  relaysAnswers?: boolean;
  toolSources: ToolSource[];
  /** What extensions add to its entry in `GET /v1/agents`. */
  listing?: Partial<AgentList['agents'][number]>;
  /** Checks properties against a component's spec. Never rejects: what does not fit is shown as plain data. */
  view?: (component: string, props: unknown) => Promise<View>;
  tools: Map<string, ReadyTool>;
  /** Gives a write for the transaction that puts an approval into staff's inbox. */
  onStaffRequest?: (item: InboxItem, site: string) => Write;
  /** Sees each tool, from any source, before each use. An evaluation puts its stubs in with it. */
  adapt?: (tool: ReadyTool) => void;
}

export interface ReadySite {
  name: string;
  secrets: string[];
  jwks?: Jwks;
  origins: string[];
  /** Absent for the default site, which may grant any. */
  agents?: string[];
  roles?: string[];
}

/** A config that has been checked, with its defaults filled in. */
export interface Settings {
  /** As it was given, for the fields that extensions add. */
  config: Config;
  agents: Map<string, ReadyAgent>;
  sites: Map<string, ReadySite>;
  defaultSite: ReadySite;
  authenticate?: Config['authenticate'];
  addressOf: AddressOf;
  limits: Limits;
  db: string;
  log: Log;
}

export const toOrigins = (origins: string[] = []): string[] =>
  origins.map((text) => URL.parse(text)?.origin ?? text);

/** A list may hold `*`, for any origin, and `http://localhost:*`, for any port of this machine. */
export const listsOrigin = (origins: string[], origin: string): boolean =>
  [origin, '*', origin.replace(/(:\d+)?$/, ':*')].some((form) => origins.includes(form));

export function agentsOf({ agents, sites }: Settings, site: string): ReadyAgent[] {
  return [...agents.values()].filter(({ id }) => sites.get(site)?.agents?.includes(id) !== false);
}

export const publicAgents = (settings: Settings, site: string): ReadyAgent[] =>
  agentsOf(settings, site).filter(({ definition }) => definition.access === 'public');

/** Checks a tool and gives it to the agent. `field` is its place in the agent's config. */
export function addTool(
  agent: ReadyAgent,
  name: string,
  tool: Tool,
  traits: Traits = {},
  field = `tools.${name}`,
): ReadyTool {
  const path = `agents.${agent.id}.${field}`;
  if (agent.tools.has(name))
    throw new ConfigError(`${path}: the agent already has a tool named "${name}". Rename one of them`);
  let ready: ReadyTool;
  try {
    ready = readyTool(name, tool, traits);
  } catch (cause) {
    throw new ConfigError(`${path}.input: is not a usable zod 4 schema or JSON Schema (${String(cause)})`, {
      cause,
    });
  }
  const { type, properties } = ready.schema.json;
  if (type !== 'object') {
    throw new ConfigError(
      `${path}.input: must describe an object, such as z.object({ id: z.string() }) or { type: "object" }`,
    );
  }
  const stray = tool.audit?.find((audited) => isRecord(properties) && !Object.hasOwn(properties, audited));
  if (stray !== undefined)
    throw new ConfigError(`${path}.audit: the input has no field "${stray}". List only fields of the input`);
  if (tool.approver && tool.approval === 'never') {
    throw new ConfigError(
      `${path}.approver: nobody is asked while approval is "never". Remove one of the two`,
    );
  }
  agent.tools.set(name, ready);
  return ready;
}

function readyAgent(id: string, definition: Agent): ReadyAgent {
  const agent: ReadyAgent = {
    id,
    definition,
    tools: new Map(),
    toolSources: [],
  };
  for (const [name, tool] of Object.entries(definition.tools ?? {}))
    if ('run' in tool) addTool(agent, name, tool);
  if (definition.model) agent.model = createModel(definition.model, `agents.${id}.model`);
  return agent;
}

function readySites(config: Config, defaultSite: ReadySite): Map<string, ReadySite> {
  const sites = new Map([[defaultSite.name, defaultSite]]);
  for (const [name, site] of Object.entries(config.sites ?? {})) {
    const unknown = site.agents.find((agent) => !Object.hasOwn(config.agents, agent));
    if (unknown !== undefined) {
      throw new ConfigError(
        `sites.${name}.agents: there is no agent "${unknown}". Use: ${Object.keys(config.agents).join(', ')}`,
      );
    }
    const secrets = [site.secret ?? []].flat();
    if (secrets.length === 0 && !site.jwks && !config.authenticate) {
      throw new ConfigError(
        `sites.${name}.secret: is missing; is its environment variable set? ${secretAdvice}`,
      );
    }
    if (site.jwks && [...sites.values()].some(({ jwks }) => jwks?.issuer === site.jwks?.issuer)) {
      throw new ConfigError(
        `sites.${name}.jwks.issuer: another site has the same one, and the issuer is what tells sites apart`,
      );
    }
    const twin = [...sites.values()].find((other) =>
      other.secrets.some((secret) => secrets.includes(secret)),
    );
    if (twin) {
      throw new ConfigError(
        `sites.${name}.secret: the site "${twin.name}" has the same one, so each could sign in as the other. ${secretAdvice}`,
      );
    }
    sites.set(name, { ...site, name, secrets, origins: toOrigins(site.origins), roles: site.roles ?? [] });
  }
  return sites;
}

export function resolveConfig(config: Config, added: ConfigFields[] = []): Settings {
  checkConfig(config, added);
  const agents = new Map(Object.entries(config.agents).map(([id, agent]) => [id, readyAgent(id, agent)]));

  const fromEnvironment = ['AGENT_RUN_SECRET', 'AGENT_RUN_PREVIOUS_SECRET'].flatMap((variable) => {
    const secret = config.secret ? undefined : process.env[variable];
    if (secret && secret.length < shortestSecret)
      throw new ConfigError(`${variable} is short enough to guess. ${secretAdvice}`);
    return secret || [];
  });
  const { secret = fromEnvironment, jwks, authenticate, log = stderrLog } = config;
  const defaultSite: ReadySite = {
    name: 'default',
    secrets: [secret].flat(),
    jwks,
    origins: toOrigins(config.origins),
  };
  const sites = readySites(config, defaultSite);

  for (const { id, definition } of agents.values()) {
    const reachable =
      definition.access === 'public' ||
      secret.length > 0 ||
      jwks ||
      authenticate ||
      [...sites.values()].some((site) => site.agents?.includes(id));
    if (!reachable) {
      throw new ConfigError(
        `agents.${id}: is for signed-in users, and there is no secret to check their tokens with. ` +
          `Set AGENT_RUN_SECRET, or set access: "public". ${secretAdvice}`,
      );
    }
  }

  const given = Object.entries(config.limits ?? {}).filter(([, value]) => value !== undefined);
  // Whoever allows more runs wants the streams and commands that go with them.
  const scale = Math.max(1, (config.limits?.runsPerMinute ?? 0) / defaultLimits.runsPerMinute);
  const scaled = {
    streamsPerUser: scale * defaultLimits.streamsPerUser,
    commandsPerMinute: scale * defaultLimits.commandsPerMinute,
  };
  const limits = { ...defaultLimits, ...scaled, ...Object.fromEntries(given) };
  return {
    config,
    agents,
    sites,
    defaultSite,
    limits,
    db: config.db ?? defaultDb,
    authenticate,
    addressOf: addressReader(config.proxies ?? [], log),
    log,
  };
}
