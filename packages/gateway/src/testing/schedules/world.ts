// One database, and the gateways that come and go on it.
import type { RunEvent } from '@agent-run/protocol';
import type { LanguageModelV4 } from '@ai-sdk/provider';
import type { Config } from '../../core/config/types.ts';
import type { Host } from '../../core/extension.ts';
import { noContent } from '../../core/settings/content.ts';
import { resolveConfig, type ReadyAgent } from '../../core/settings/settings.ts';
import { createQuotas } from '../../core/identity/quotas.ts';
import { createTokens } from '../../core/identity/tokens.ts';
import { localScheduler } from '../../core/runs/loop/scheduler.ts';
import { createRecords } from '../../core/audit/records.ts';
import type { Services } from '../../core/runs/services.ts';
import { createCommitter } from '../../core/store/commit.ts';
import { Outage } from '../../core/store/outage.ts';
import { openStore, type Store } from '../../core/store/store.ts';
import { PubSub } from '../../core/threads/pubsub.ts';
import { Threads } from '../../core/threads/threads.ts';
import { batch } from '../../extensions/batch/extension.ts';
import { open as addBatches } from '../../extensions/batch/tools.ts';
import { recordChange } from '../../extensions/operators/changes/index.ts';
import { page } from '../../extensions/page/extension.ts';
import { open as addPageTools } from '../../extensions/page/tools.ts';
import { uploads } from '../../extensions/uploads/extension.ts';
import { secret } from '../gateway.ts';
import { readCard } from './cards.ts';
import { sleep } from './clock.ts';
import { unreliableModel } from './model.ts';
import { Injected, thread, type Record } from './record.ts';
import type { Schedule } from './schedule.ts';
import { Backend } from './tools.ts';

/** Befalls a transaction. `lose_reply`: it is stored, but the gateway hears an error. */
export interface Mishap {
  kind: 'crash' | 'crash_after_commit' | 'lose_commit' | 'lose_reply';
  /** How many transactions go well first. */
  skip: number;
  /** A crashed gateway was only stalled, and its tasks go on after this long. */
  wakesAfterMs?: number;
  /** The error is one that the store knows as an outage, which a run waits out. */
  outage: boolean;
}

function errorOf({ kind, outage }: Mishap): Error {
  if (!outage) return new Injected();
  return Object.assign(new Outage('store_unavailable'), { wasStored: async () => kind === 'lose_reply' });
}

export const limits = {
  firstTokenMs: 400,
  idleMs: 400,
  modelRetries: 1,
  toolMs: 400,
  claimMs: 100,
  batchConcurrency: 2,
  approvalMs: 3000,
  drainMs: 100,
  queuedMessages: 3,
  runsPerMinute: 1000,
};

export interface Process {
  services: Services;
  /** Resolves when clients lose their connections to it. */
  gone: Promise<void>;
}

let emptyStore: Promise<Store> | undefined;

export class World {
  /** The gateway that takes requests. */
  current!: Process;
  readonly mishaps: Mishap[] = [];
  readonly store: Store;
  readonly backend: Backend;
  readonly #nowhere: Store;
  readonly #schedule: Schedule;
  readonly #record: Record;
  readonly #model: LanguageModelV4;
  readonly #started: Services[] = [];
  #abandon = (): void => {};
  /** Stops the gateway where it is, and starts another. */
  crash: (wakesAfterMs?: number) => void = () => {};

  static async create(schedule: Schedule, record: Record): Promise<World> {
    return new World(
      schedule,
      record,
      await openStore(':memory:'),
      await (emptyStore ??= openStore(':memory:')),
    );
  }

  private constructor(schedule: Schedule, record: Record, store: Store, nowhere: Store) {
    this.store = store;
    this.#nowhere = nowhere;
    this.#schedule = schedule;
    this.#record = record;
    this.#model = unreliableModel(schedule.replies, record);
    this.backend = new Backend(schedule, record);
    this.#start();
  }

  /** What SIGTERM and a new start do. */
  async restart(): Promise<void> {
    const { current } = this;
    await Promise.race([current.services.scheduler.drain(), current.gone]);
    if (current === this.current) this.#replace();
  }

  /** Stops the sweeps. The workers of a gateway that crashed for good never end, so nobody waits for them. */
  stop(): void {
    for (const { scheduler } of this.#started) void scheduler.drain();
  }

  #replace(): void {
    this.#abandon();
    this.#start();
  }

  #start(): void {
    const record = this.#record;
    let awake = Promise.resolve();
    let abandoned = false;
    let landing: RunEvent[] = [];

    const crash = (wakesAfterMs?: number): Promise<void> => {
      awake = wakesAfterMs === undefined ? new Promise(() => {}) : sleep<void>(wakesAfterMs);
      if (!abandoned) this.#replace();
      return awake;
    };

    const write: Store['write'] = async (durable, work) => {
      await awake;
      const [next] = this.mishaps;
      const mishap = next && !abandoned && next.skip-- === 0 ? this.mishaps.shift() : undefined;
      if (mishap?.kind === 'crash') await crash(mishap.wakesAfterMs);
      const result = await this.store.write(durable, async (db) => {
        landing = [];
        const done = await work(db);
        if (mishap?.kind === 'lose_commit') throw errorOf(mishap);
        for (const event of landing)
          if (event.type === 'approval.requested')
            record.cards.set(event.approval, await readCard(db, event));
        for (const event of landing) record.add(event);
        return done;
      });
      if (abandoned) void this.#tellOfChange();
      if (mishap?.kind === 'crash_after_commit') await crash(mishap.wakesAfterMs);
      if (mishap?.kind === 'lose_reply') throw errorOf(mishap);
      return result;
    };
    const commit = createCommitter({ ...this.store, write });
    const store: Store = {
      ...this.store,
      write,
      // A commit's statements run only if it has won.
      commit: (change) => {
        const note = async () =>
          landing.push(...change.events.map(({ json }) => JSON.parse(json) as RunEvent));
        return commit({ ...change, writes: [...change.writes, note] });
      },
    };

    const { review, maxRounds } = this.#schedule;
    const shared = this.#model;
    const model: LanguageModelV4 = {
      ...shared,
      async doStream(options) {
        await awake;
        record.senders.set(options.prompt, store);
        return shared.doStream(options);
      },
    };
    const tools = this.backend.toolsIn({ awake: () => awake, isAbandoned: () => abandoned });
    const config: Config = {
      secret,
      limits,
      agents: { main: { model, review, maxRounds, signOff: true, ...tools } },
      log(level, message, { error } = {}) {
        if (level === 'error' && error && !(error instanceof Injected || error instanceof Outage))
          record.surprises.push(message, error);
      },
    };
    const settings = resolveConfig(
      config,
      [page, batch].flatMap((extension) => extension.config ?? []),
    );
    // Neither waits for anything, or uses the host.
    for (const add of [addPageTools, addBatches])
      void add(settings.agents.get('main') as ReadyAgent, {} as Host);
    const records = createRecords(settings, store, secret, [recordChange]);
    const on = (data: Store, pubsub = new PubSub()) => ({
      store: data,
      pubsub,
      threads: new Threads(data, pubsub, records.of),
    });
    const services: Services = {
      content: async () => noContent,
      fileReader: uploads.files,
      ...on(store),
      settings,
      records,
      observations: [],
      erasures: [],
      closing: new AbortController().signal,
      tokens: createTokens(settings, secret),
      quotas: createQuotas(store.db, settings.limits),
      // An abandoned gateway keeps the tasks that it has, and finds no new ones.
      scheduler: localScheduler(() => (abandoned ? { ...services, ...on(this.#nowhere) } : services)),
    };
    const gone = Promise.withResolvers<void>();
    this.#abandon = () => {
      abandoned = true;
      gone.resolve();
    };
    this.crash = (wakesAfterMs) => void crash(wakesAfterMs);
    this.#started.push(services);
    this.current = { services, gone: gone.promise };
  }

  /** Gateways that share a database tell each other what they have stored. */
  async #tellOfChange(): Promise<void> {
    const { threads, pubsub } = this.current.services;
    await threads.forget([thread]);
    pubsub.publish(thread);
  }
}
