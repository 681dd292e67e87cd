import { Hono, type Handler, type MiddlewareHandler } from 'hono';
import { resolveConfig, type Settings } from './core/settings/settings.ts';
import type { Config } from './core/config/types.ts';
import { Refusal } from './core/util/errors.ts';
import { createQuotas } from './core/identity/quotas.ts';
import { createTokens } from './core/identity/tokens.ts';
import { localScheduler } from './core/runs/loop/scheduler.ts';
import { consoleRoutes } from './extensions/operators/console.ts';
import { editorRoutes } from './extensions/editors/editors.ts';
import { createRecords } from './core/audit/records.ts';
import { repeat } from './core/util/repeat.ts';
import { removeExpired } from './core/runs/retention.ts';
import { adminRoutes, metrics } from './extensions/operators/routes/index.ts';
import { agentRoutes } from './core/http/agents.ts';
import { checkOrigin, crossOrigin } from './core/http/callers.ts';
import { fileRoutes } from './core/http/files.ts';
import { errorHandler, limitBody, type Api } from './core/http/http.ts';
import { recordRefusals } from './core/http/refusals.ts';
import { threadRoutes } from './core/http/threads.ts';
import { widgetRoutes } from './core/http/widget.ts';
import type { Services } from './core/runs/services.ts';
import { closeSources, openSources } from './core/runs/sources.ts';
import { logUnlessOutage } from './core/store/outage.ts';
import { openStore } from './core/store/store.ts';
import { Hub } from './core/threads/hub.ts';
import { Threads } from './core/threads/threads.ts';

export type Gateway = Hono & {
  /** Resolves once the store is open. Requests that come earlier wait for it. */
  ready: Promise<void>;
  /** Lets running steps end, leaves the rest of each run for the next start, and closes the store. */
  close(): Promise<void>;
};

const batches = () => import('./extensions/batch/routes.ts');
const bridge = () => import('./extensions/bridge/routes.ts');

const shuttingDown = (): Refusal =>
  new Refusal(503, 'shutting_down', 'The gateway is restarting. Try again in a moment.', 1000);

async function start(settings: Settings, closing: AbortSignal): Promise<Services> {
  await openSources(settings);
  const store = await openStore(settings.db, settings.log);
  const hub = new Hub();
  const records = createRecords(settings, store, await store.key('audit'));
  const services: Services = {
    records,
    settings,
    store,
    hub,
    closing,
    threads: new Threads(store, hub, records.of),
    tokens: createTokens(settings, await store.key('visitors')),
    quotas: createQuotas(store.db, settings.limits),
    scheduler: (store.peers?.join ?? localScheduler)(() => services),
  };
  await services.scheduler.ready;
  return services;
}

/** A Hono app, to serve or to mount under any path. Throws a `ConfigError` that names each wrong field. */
export function createGateway(config: Config): Gateway {
  const settings = resolveConfig(config);
  const { limits, log } = settings;
  const closing = new AbortController();
  const started = start(settings, closing.signal);

  const withServices: MiddlewareHandler<Api> = async (c, next) => {
    if (closing.signal.aborted) throw shuttingDown();
    c.set('services', await started);
    if (c.var.services.store.isSwamped?.())
      throw new Refusal(503, 'overloaded', 'The gateway is too busy. Try again in a moment.', 2000);
    c.header('Cache-Control', 'no-store');
    c.header('X-Content-Type-Options', 'nosniff');
    return next();
  };

  // A draining gateway still serves its streams and commands, but a balancer should send it no more.
  const readiness: Handler<Api> = async (c) => {
    if (closed) throw shuttingDown();
    await c.var.services.store.db.selectFrom('audit_head').select('id').execute();
    return c.json({ ok: true });
  };

  // Retention is looked at about as often as its shortest period needs, and once a minute at least.
  const chores = new AbortController();
  const choreMs = Math.max(200, Math.min(60_000, limits.undoMs, limits.threadMs, limits.auditMs));
  const tidying = started.then(
    (services) =>
      repeat(
        choreMs,
        chores.signal,
        () => removeExpired(services, chores.signal),
        logUnlessOutage(log, 'Expired data could not be removed.'),
      ),
    () => {},
  );

  const api = new Hono<Api>()
    .onError(errorHandler(log))
    .use(crossOrigin())
    .use(withServices, recordRefusals)
    .use(checkOrigin)
    .route('/files', fileRoutes)
    // AG-UI clients send their whole history each time.
    .post('/agents/:agent/ag-ui', limitBody('fileBytes'), async (c) =>
      (await import('./extensions/ag-ui/route.ts')).runAgUi(c),
    )
    .use(limitBody('bodyBytes'))
    .route('/', agentRoutes)
    .route('/threads', threadRoutes)
    .get('/threads/:thread/batches/:step', async (c) => (await batches()).page(c))
    .get('/threads/:thread/batches/:step/result.csv', async (c) => (await batches()).result(c))
    .route('/admin', adminRoutes)
    .get('/bridge', async (c) => (await bridge()).status(c))
    .post('/bridge', async (c) => (await bridge()).register(c))
    .post('/bridge/poll', async (c) => (await bridge()).news(c))
    .delete('/bridge', async (c) => (await bridge()).leave(c))
    .all('*', (c) => {
      throw new Refusal(404, 'unknown_route', `The gateway has no route ${c.req.method} ${c.req.path}.`);
    });

  const app = new Hono()
    .route('/', widgetRoutes())
    .route('/', consoleRoutes())
    .route('/', editorRoutes(settings))
    .get('/openapi.json', async (c) => c.json((await import('./core/http/openapi.ts')).description))
    .route('/v1', api)
    .route(
      '/metrics',
      new Hono<Api>().onError(errorHandler(log)).get('/', withServices, recordRefusals, metrics),
    )
    .route('/readyz', new Hono<Api>().onError(errorHandler(log)).get('/', withServices, readiness))
    .get('/healthz', (c) => c.json({ ok: true }));

  async function close(): Promise<void> {
    const services = await started.catch(() => undefined);
    chores.abort();
    await Promise.all([services?.scheduler.drain(), tidying]);
    closing.abort();
    services?.hub.publishAll();
    await services?.store.close();
    await closeSources(settings);
  }
  let closed: Promise<void> | undefined;
  return Object.assign(app, { ready: started.then(() => {}), close: () => (closed ??= close()) });
}
