import { setTimeout as sleep } from 'node:timers/promises';
import type { Content, Stage } from '@agent-run/protocol';
import type { Host } from '../../core/extension.ts';
import type { ReadyAgent, Settings } from '../../core/settings/settings.ts';
import { logUnlessOutage } from '../../core/store/outage.ts';
import { hour, minute } from '../../core/util/durations.ts';
import { storeAnswers } from './answers.ts';
import { Reader } from './reading/index.ts';
import { isDue, register, rowsOf } from './reading/lease.ts';
import { openSearch, type Search } from './search/index.ts';
import { digestOf, distinct, sourcesOf, type Source } from './sources.ts';

/** Each has a process that parses for it. */
const mostAtOnce = 4;

/** What one site's users of one agent search, as published or in the draft. */
export interface Scope {
  sources: Source[];
  /** Those of `sources`, and that of the short answers. */
  ids: string[];
  content: Content & { revision: number };
}

/** One gateway's sources: which there are, and the work that keeps them read and ready to search. */
export class Library {
  readonly reader: Reader;
  readonly searches = new Map<ReadyAgent, Search>();
  /** Ends the background work. None is started without it. */
  stop?: AbortSignal;
  readonly #host: Host;
  readonly #scopes = new Map<string, { revision: number; at: number; scope: Promise<Scope> }>();
  /** By the source that is being read, or the agent whose search is being prepared. */
  readonly #readings = new Map<string, Promise<void>>();
  readonly #preparations = new Map<ReadyAgent, Promise<void>>();
  readonly #prepared = new Map<ReadyAgent, { versions: string; at: number }>();

  constructor(host: Host) {
    this.#host = host;
    this.reader = new Reader(host);
  }

  add(agent: ReadyAgent): Search {
    const search = openSearch(agent, this.#host);
    this.searches.set(agent, search);
    return search;
  }

  async #open(agent: ReadyAgent, site: string, stage: Stage, content: Scope['content']): Promise<Scope> {
    const sources = distinct(sourcesOf(this.#host.settings, agent, site, content));
    for (const { id } of sources) await register(this.#host.db, id);
    const answers = content.answers.length > 0 ? [digestOf([agent.id, site, stage])] : [];
    for (const id of answers) await storeAnswers(this.#host, id, content.answers, content.revision);
    return { sources, content, ids: [...sources.map(({ id }) => id), ...answers] };
  }

  /** Opened again each hour, which marks its sources as still wanted. */
  async scope(agent: ReadyAgent, site: string, stage: Stage = 'live'): Promise<Scope> {
    const content = await this.#host.content(agent.id, site, stage);
    const key = JSON.stringify([agent.id, site, stage]);
    const known = this.#scopes.get(key);
    if (known?.revision === content.revision && known.at > Date.now() - hour) return known.scope;
    const scope = this.#open(agent, site, stage, content);
    this.#scopes.set(key, { revision: content.revision, at: Date.now(), scope });
    scope.catch(() => this.#scopes.delete(key));
    return scope;
  }

  /** A draft's sources are read too, so that it can be tried. */
  async bothScopes(agent: ReadyAgent, site: string): Promise<Scope[]> {
    return [await this.scope(agent, site), await this.scope(agent, site, 'draft')];
  }

  async #allScopes(agent: ReadyAgent): Promise<Scope[]> {
    const scopes: Scope[] = [];
    for (const { name, agents } of this.#host.settings.sites.values())
      if (agents?.includes(agent.id) !== false) scopes.push(...(await this.bothScopes(agent, name)));
    return scopes;
  }

  #inBackground<Key>(running: Map<Key, Promise<void>>, key: Key, work: Promise<void>, failure: string): void {
    const onError = (error: unknown): unknown =>
      this.stop?.aborted || logUnlessOutage(this.#host.settings.log, failure)(error);
    running.set(
      key,
      work.catch(onError).then(() => void running.delete(key)),
    );
  }

  /** Starts to read those of these sources that are due. */
  async startReading(sources: Source[], stop = this.stop): Promise<void> {
    const rows = await rowsOf(
      this.#host.db,
      sources.map(({ id }) => id),
    );
    for (const source of sources) {
      const row = rows.get(source.id);
      if (!stop || stop.aborted || this.#readings.size >= mostAtOnce) return;
      if (!row || !isDue(row, source) || this.#readings.has(source.id)) continue;
      this.#inBackground(
        this.#readings,
        source.id,
        this.reader.read(source, row, stop),
        'A source of knowledge could not be read.',
      );
    }
  }

  /** Gives those of these sources that have never been read to their end, after a moment for a small one to get there. */
  async unread(sources: Source[], waitMs: number, signal: AbortSignal): Promise<Source[]> {
    for (const until = Date.now() + waitMs; ; await sleep(100, undefined, { signal })) {
      const rows = await rowsOf(
        this.#host.db,
        sources.map(({ id }) => id),
      );
      const unread = sources.filter(({ id }) => !rows.get(id)?.read_at);
      const isNew = ({ id }: Source): boolean =>
        !rows.get(id)?.problem &&
        (rows.get(id)?.started_at ?? rows.get(id)?.wanted_at ?? 0) > Date.now() - waitMs;
      if (Date.now() >= until || !unread.some(isNew)) return unread;
      await this.startReading(unread);
    }
  }

  /** Starts whatever is due, and waits for none of it. */
  async tend(stop: AbortSignal): Promise<void> {
    for (const [agent, search] of this.searches) {
      const scopes = await this.#allScopes(agent);
      await this.startReading(distinct(scopes.flatMap(({ sources }) => sources)), stop);
      const rows = await rowsOf(this.#host.db, [...new Set(scopes.flatMap(({ ids }) => ids))]);
      const versions = [...rows.values()]
        .map(({ id, version }) => `${id} ${version}`)
        .sort()
        .join();
      const last = this.#prepared.get(agent);
      if (this.#preparations.has(agent) || (last?.versions === versions && last.at > Date.now() - minute))
        continue;
      this.#prepared.set(agent, { versions, at: Date.now() });
      this.#inBackground(
        this.#preparations,
        agent,
        search.prepare([...rows.keys()], stop),
        'The search of knowledge could not be prepared.',
      );
    }
  }

  /** Reads an agent's sources now, and resolves when they can be searched. */
  async readNow(agent: ReadyAgent): Promise<void> {
    const { closing } = this.#host;
    const scopes = await this.#allScopes(agent);
    for (const source of distinct(scopes.flatMap(({ sources }) => sources))) {
      await this.startReading([source], closing);
      await this.#readings.get(source.id);
    }
    await this.searches.get(agent)?.prepare(
      scopes.flatMap(({ ids }) => ids),
      closing,
    );
  }

  async settled(): Promise<void> {
    await Promise.all([...this.#readings.values(), ...this.#preparations.values()]);
  }
}

/** By the settings, which a route's host shares with the gateway's. */
const libraries = new WeakMap<Settings, Library>();

export function libraryOf(host: Host): Library {
  const library = libraries.get(host.settings) ?? new Library(host);
  libraries.set(host.settings, library);
  return library;
}
