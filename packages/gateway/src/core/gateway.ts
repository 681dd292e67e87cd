import { Hono, type Handler, type MiddlewareHandler } from 'hono';
import { noContent } from './settings/content.ts';
import { resolveConfig, type Settings } from './settings/settings.ts';
import type { Config } from './config/types.ts';
import { Refusal } from './util/errors.ts';
import { createQuotas } from './identity/quotas.ts';
import { createTokens, ownerNamed } from './identity/tokens.ts';
import { localScheduler } from './runs/loop/scheduler.ts';
import { createRecords } from './audit/records.ts';
import { repeat } from './util/repeat.ts';
import { removeExpired } from './runs/retention.ts';
import { agentRoutes } from './http/agents.ts';
import { checkOrigin, crossOrigin } from './http/callers.ts';
import { fileRoutes } from './http/files.ts';
import { errorHandler, limitBody, peerOf, type Api } from './http/http.ts';
import { recordRefusals } from './http/refusals.ts';
import { threadRoutes } from './http/threads.ts';
import { widgetRoutes } from './http/widget.ts';
import type { Services } from './runs/services.ts';
import { logUnlessOutage } from './store/outage.ts';
import { openDatabase, storeOn } from './store/store.ts';
import { PubSub } from './threads/pubsub.ts';
import { Threads } from './threads/threads.ts';
import type { Extension, SharedDatabase } from './extension.ts';
import { closeTools, createHost, enginesOf, extensionRoutes, openTools, routesOf } from './host.ts';
import { WorkerPool } from './runs/loop/worker-pool.ts';

export type Gateway = Hono & {
  /** Resolves once the store is open. Requests that come earlier wait for it. */
  ready: Promise<void>;
  /** Ends a user's tokens, and stops their runs and requests. Gives the number of threads that were stopped. */
  revokeUser(user: string | number, site?: string): Promise<number>;
  /** Lets running steps end, leaves the rest of each run for the next start, and closes the store. */
  close(): Promise<void>;
};

const shuttingDown = (): Refusal =>
  new Refusal(503, 'shutting_down', 'The gateway is restarting. Try again in a moment.', 1000);

async function openServices(
  settings: Settings,
  extensions: Extension[],
  closing: AbortSignal,
): Promise<Services> {
  const database: SharedDatabase = await openDatabase(settings.db, enginesOf(extensions), {
    log: settings.log,
  });
  const store = storeOn(database);
  const pubsub = new PubSub();
  const observations = extensions.flatMap(({ observe }) => observe ?? []);
  const changeObservers = await Promise.all(observations.flatMap((each) => each.changes?.() ?? []));
  const records = createRecords(settings, store, await store.key('audit'), changeObservers);
  const threads = new Threads(store, pubsub, records.of);
  const hasCredentials =
    settings.authenticate || [...settings.sites.values()].some(({ jwks }) => jwks?.credential);
  const contentSource = extensions.find(({ content }) => content)?.content;
  const services: Services = {
    records,
    content: async (agent, site, stage = 'live') =>
      contentSource?.({ settings, db: store.db }, agent, site, stage) ?? noContent,
    fileReader: extensions.find(({ files }) => files)?.files,
    settings,
    store,
    pubsub,
    closing,
    threads,
    tokens: createTokens(settings, await store.key('visitors')),
    credentials: hasCredentials
      ? (await import('./runs/credentials/index.ts')).createCredentials(settings, () => services)
      : undefined,
    quotas: createQuotas(store.db, settings.limits),
    observations,
    erasures: extensions.flatMap(({ erase }) => erase ?? []),
    scheduler:
      database.createScheduler?.({
        settings,
        db: store.db,
        threads,
        pubsub,
        createWorkers: (lease) => new WorkerPool(() => services, lease),
      }) ?? localScheduler(() => services),
  };
  return services;
}

export function createGatewayWith(extensions: Extension[], config: Config): Gateway {
  const settings = resolveConfig(
    config,
    extensions.flatMap((extension) => extension.config ?? []),
  );
  const { limits, log } = settings;
  const closing = new AbortController();
  let running: Services | undefined;
  const host = createHost(settings, closing.signal, () => {
    if (!running) throw new Error('An extension used the store before it was open.');
    return running;
  });

  async function start(): Promise<Services> {
    try {
      await openTools(extensions, host);
      running = await openServices(settings, extensions, closing.signal);
    } catch (error) {
      await closeTools(settings);
      throw error;
    }
    await running.scheduler.ready;
    return running;
  }
  const started = start();

  const withServices: MiddlewareHandler<Api> = async (c, next) => {
    if (closing.signal.aborted) throw shuttingDown();
    c.set('peer', peerOf(c));
    c.set('services', await started);
    if (c.var.services.store.isOverloaded?.())
      throw new Refusal(503, 'overloaded', 'The gateway is too busy. Try again in a moment.', 2000);
    c.header('Cache-Control', 'no-store');
    c.header('X-Content-Type-Options', 'nosniff');
    return recordRefusals(c, next);
  };

  // A draining gateway still serves its streams and commands, but a balancer should send it no more.
  const readiness: Handler<Api> = async (c) => {
    if (closed) throw shuttingDown();
    await c.var.services.store.db.selectFrom('audit_head').select('id').execute();
    return c.json({ ok: true });
  };

  // Retention is looked at about as often as its shortest period needs, and once a minute at least.
  const choreMs = Math.max(200, Math.min(60_000, limits.undoMs, limits.threadMs, limits.auditMs));
  const chores = new AbortController();
  const keepDoing = (chore: () => Promise<void>, failure: string): Promise<void> =>
    repeat(choreMs, chores.signal, chore, logUnlessOutage(log, failure));
  const tidying = started.then(
    (services) =>
      Promise.all([
        keepDoing(() => removeExpired(services, chores.signal), 'Expired data could not be removed.'),
        ...extensions.flatMap(({ chore }) =>
          chore ? keepDoing(() => chore(host, chores.signal), "An extension's chore failed.") : [],
        ),
      ]),
    () => {},
  );

  const added = extensionRoutes(extensions, host, withServices);
  const api = new Hono<Api>()
    .use(crossOrigin(), withServices, checkOrigin)
    // These limit their own bodies.
    .route('/files', fileRoutes)
    .route('/', added.api)
    .use(limitBody('bodyBytes'))
    .route('/', agentRoutes)
    .route('/threads', threadRoutes)
    .all('*', (c) => {
      throw new Refusal(404, 'unknown_route', `The gateway has no route ${c.req.method} ${c.req.path}.`);
    });

  let description: Promise<object> | undefined;
  const describe = async (): Promise<object> =>
    (await import('./http/openapi.ts')).describe(routesOf(extensions));

  // The errors are handled one level down, so that the host's own handler may replace the app's.
  const routes = new Hono<Api>()
    .onError(errorHandler(log))
    .route('/v1', api)
    .route('/', added.others)
    .get('/readyz', withServices, readiness);
  const app = new Hono()
    .route('/', widgetRoutes())
    .get('/openapi.json', async (c) => c.json(await (description ??= describe())))
    .route('/', routes)
    .get('/healthz', (c) => c.json({ ok: true }));

  async function close(): Promise<void> {
    const services = await started.catch(() => undefined);
    chores.abort();
    await Promise.all([services?.scheduler.drain(), tidying]);
    closing.abort();
    services?.pubsub.publishAll();
    await services?.store.close();
    await closeTools(settings);
  }
  async function revokeUser(user: string | number, site = settings.defaultSite.name): Promise<number> {
    if (!settings.sites.has(site)) throw new Error(`The gateway's config has no site "${site}".`);
    await started;
    // As in a token, the id may be a number.
    return host.revokeUser(site, ownerNamed(String(user)));
  }
  let closed: Promise<void> | undefined;
  return Object.assign(app, { ready: started.then(() => {}), revokeUser, close: () => (closed ??= close()) });
}
