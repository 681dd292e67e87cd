// The one interface between the core and its extensions. docs/maintainers/architecture.md shows how to write one.
import type { Actor, Command } from '@agent-run/protocol';
import type { Context } from 'hono';
import type { BlankEnv } from 'hono/types';
import type { Records } from './audit/records.ts';
import type { ConfigFields } from './config/schema.ts';
import type { User } from './config/types.ts';
import type { FileReader } from './files/files.ts';
import type { RouteDescription, RouteKey } from './http/catalogue.ts';
import type { Format } from './http/feed.ts';
import type { Runner } from './runs/loop/runner.ts';
import type { SchedulerHost } from './runs/loop/scheduler.ts';
import type { Observation } from './runs/observers.ts';
import type { Erasure, Scheduler } from './runs/services.ts';
import type { ContentOf, ContentSource } from './settings/content.ts';
import type { ReadyAgent, Settings } from './settings/settings.ts';
import type { Database, Db, Engine } from './store/database.ts';
import type { ThreadRow } from './store/reads.ts';
import type { ThreadState } from './threads/draft.ts';
import type { ToolSource } from './tools/source.ts';

/**
 * What an extension's `extension.ts` declares. Every gateway loads that file, since a wrong config is refused at once,
 * so it holds little but schemas and `import()`s of the rest.
 */
export interface Extension {
  /** The fields that it adds to the config. */
  config?: ConfigFields;
  /** Loaded at the start, for each agent that sets one of those fields, on itself or on a tool. With no fields, for all. */
  tools?(): Promise<{ open: OpenTools }>;
  /** Each is loaded when it is first asked for. Those under `/v1` get the API's origin check, limits and headers. */
  routes?: Record<RouteKey, () => Promise<Route>>;
  /** Opens a `db` whose URL has one of its schemes. */
  database?: Engine<SharedDatabase>;
  /** Keeps what editors write. One extension at most has it. */
  content?: ContentSource;
  /** Reads what users upload. One extension at most has it, and without one they can attach nothing. */
  files?: FileReader;
  /** Called whether or not the config uses the extension, since an earlier config may have. */
  erase?: Erasure;
  /** Watches commands, changes, tasks and calls to models. */
  observe?: Observation;
  /** Runs on every instance, at the start and then once a minute or more often. It must end soon after `stop`. */
  chore?: (host: Host, stop: AbortSignal) => Promise<void>;
  /** What `agent-run doctor` tries for each agent, with no gateway running. */
  doctor?(): Promise<{ diagnose: Diagnose }>;
  /** For `init --site`: where a typed address leads, and the origins of its pages. Rejects if it cannot be read. */
  locate?: (typed: string) => Promise<{ address: string; origins: string[]; findings: string[] }>;
}

export type { Runner };

/**
 * Gives the agent tools, with `addTool`, or a `model` or `runner` in place of its model. Throws a `ConfigError` for what is wrong,
 * and waits for no server. The store opens afterwards, so until it returns only `host.settings` is there.
 */
export type OpenTools = (agent: ReadyAgent, host: Host) => ToolSource | void | Promise<ToolSource | void>;

export interface Finding {
  verdict: 'ok' | 'note' | 'failed';
  text: string;
  fix?: string;
}

/** A string heads the findings that follow it. */
export type Diagnose = (agent: ReadyAgent) => AsyncIterable<string | Finding>;

/** What an extension may use of the running gateway. It changes a thread only through commands and tools. */
export interface Host {
  readonly settings: Settings;
  readonly db: Db;
  readonly audit: Pick<Records, 'note' | 'noteThrottled'>;
  /** Aborts when the gateway has drained, and whatever waits must end. */
  readonly closing: AbortSignal;
  content: ContentOf;
  /** Repeats a query until an outage of the store is over. `db` refuses at once. */
  retryOnOutage<Result>(query: () => Promise<Result>, signal?: AbortSignal): Promise<Result>;
  /** For bulk writes, every megabyte or so. SQLite would let 32 MB pile up, and stall every stream while it syncs them. */
  flushStore(): Promise<void>;
  /** A thread's latest run and its work. Nothing, for an id that was never used. */
  loadThread(id: string): Promise<ThreadState | undefined>;
  eraseThreads(threads: ThreadRow[], actor: Actor): Promise<void>;
  /** Gives the number of threads that the user had. */
  eraseUser(site: string, owner: string, actor: Actor): Promise<number>;
  /** Ends the user's tokens and open work, and gives the number of threads that were stopped. */
  revokeUser(site: string, owner: string, by?: { user: User; staff: boolean }): Promise<number>;
}

export type RouteContext = Context<BlankEnv>;

/** The host, with what belongs to one request. A `GET` for `anyone` outside `/v1` has only `settings`. */
export interface RouteHost extends Host {
  /** The caller. Refuses a request that has no good token, or comes from a page that their site does not list. */
  user(): Promise<User>;
  /** The body, held to the limits. */
  json(): Promise<unknown>;
  /** Carries out a command as the caller, and gives the `seq` of its first event. */
  submit(thread: string, command: Command): Promise<number>;
  /** Answers with a thread's events, stored and then live. The route must have checked whose thread it is. */
  stream(thread: string, after: number, format: Format): Promise<Response>;
}

/** The description goes into `/openapi.json`. Only callers among `who` reach `handle`, which for `owner` checks whose the thing is. */
export interface Route extends RouteDescription {
  /** Default: `bodyBytes`. */
  bodyLimit?: 'bodyBytes' | 'fileBytes';
  handle(c: RouteContext, host: RouteHost): Response | Promise<Response>;
}

export interface SharedDatabase extends Database {
  /** Makes this process one of several instances. Without it, the process takes every thread for its own. */
  createScheduler?(host: SchedulerHost): Scheduler;
}
