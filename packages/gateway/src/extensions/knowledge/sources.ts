import { resolve } from 'node:path';
import type { Content } from '@agent-run/protocol';
import type { ReadyAgent, Settings } from '../../core/settings/settings.ts';
import { shortHash } from '../../core/util/json.ts';
import type { KnowledgeSource } from './config.ts';
import { defaults } from './limits.ts';

/** Something that is read, with its defaults filled in. */
export interface Source {
  /** It covers the agent, an editor's site and all that decides which pages belong, so none are ever shared. */
  id: string;
  agent: string;
  /** `page` is one address that an editor has added. */
  kind: 'site' | 'sitemap' | 'folder' | 'page';
  address: string;
  /** An editor has added it. */
  own: boolean;
  baseURL?: string;
  origins: string[];
  exclude: string[];
  maxPages: number;
  refreshMs: number;
  requestsPerSecond: number;
}

export const digestOf = (value: unknown): string => shortHash(JSON.stringify(value));

const originOf = (address: string): string => new URL(address).origin;

function withId(source: Omit<Source, 'id'>, site?: string): Source {
  const { agent, kind, address, baseURL, origins, exclude } = source;
  return { ...source, id: digestOf([agent, site, kind, address, baseURL, origins, exclude]) };
}

export function fromConfig(agent: string, given: KnowledgeSource): Source {
  const { exclude = [], maxPages = defaults.maxPages } = given;
  const common = { agent, own: false, exclude, maxPages, requestsPerSecond: defaults.requestsPerSecond };
  if ('folder' in given) {
    const { folder, baseURL, refreshMs = defaults.folderRefreshMs } = given;
    return withId({ ...common, kind: 'folder', address: resolve(folder), baseURL, origins: [], refreshMs });
  }
  const {
    origins = [],
    refreshMs = defaults.refreshMs,
    requestsPerSecond = common.requestsPerSecond,
  } = given;
  const [kind, address] =
    'site' in given ? (['site', given.site] as const) : (['sitemap', given.sitemap] as const);
  return withId({ ...common, kind, address, origins: origins.map(originOf), refreshMs, requestsPerSecond });
}

export const configuredSources = ({ id, definition }: ReadyAgent): Source[] =>
  [definition.knowledge ?? []].flat().map((given) => fromConfig(id, given));

export const originsOf = ({ kind, address, origins }: Source): string[] =>
  kind === 'folder' ? [] : [originOf(address), ...origins];

/** Where an editor's sources may lie. An origin with any port is not among them: that would open every local service. */
const editorOrigins = ({ sites }: Settings, agent: ReadyAgent, site: string): string[] => [
  ...new Set([
    ...configuredSources(agent).flatMap(originsOf),
    ...(sites.get(site)?.origins.filter((origin) => !origin.includes('*')) ?? []),
  ]),
];

function kindOf({ pathname, search }: URL): Source['kind'] {
  if (/\.xml(\.gz)?$/.test(pathname) || search.startsWith('?sitemap=')) return 'sitemap';
  return search || /(?<!\/index)\.[a-z]{2,5}$/i.test(pathname) ? 'page' : 'site';
}

/** The config's sources and those of this site's editors, to which the config's exclusions and rate apply too. */
export function sourcesOf(settings: Settings, agent: ReadyAgent, site: string, content: Content): Source[] {
  const configured = configuredSources(agent);
  const allowed = editorOrigins(settings, agent, site);
  const added = content.sources.flatMap((address) => {
    const url = URL.parse(address);
    if (!url || !allowed.includes(url.origin) || url.username || url.password) return [];
    const alike = configured.filter((source) => originsOf(source).includes(url.origin));
    const source = fromConfig(agent.id, {
      site: url.href,
      exclude: alike.flatMap(({ exclude }) => exclude),
      requestsPerSecond: alike[0]?.requestsPerSecond,
      refreshMs: alike[0]?.refreshMs,
    });
    return withId({ ...source, kind: kindOf(url), own: true }, site);
  });
  return [...configured, ...added];
}

export const distinct = (sources: Source[]): Source[] => [
  ...new Map(sources.map((source) => [source.id, source])).values(),
];
