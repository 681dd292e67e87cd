// The core's side of the extension interface.
import { Hono, type MiddlewareHandler } from 'hono';
import { setsAnyOf } from './config/schema.ts';
import type { User } from './config/types.ts';
import type { Extension, Host, Route, RouteContext, RouteHost, SharedDatabase } from './extension.ts';
import { userOf } from './http/callers.ts';
import { jsonBody, limitBody, type Api, type ApiContext } from './http/http.ts';
import { stream, submitFrom } from './http/threads.ts';
import { staffRoles } from './identity/access.ts';
import type { Services } from './runs/services.ts';
import type { Settings } from './settings/settings.ts';
import type { Engine } from './store/database.ts';
import { Refusal } from './util/errors.ts';

export function createHost(settings: Settings, closing: AbortSignal, services: () => Services): Host {
  return {
    settings,
    closing,
    get db() {
      return services().store.db;
    },
    get audit() {
      return services().records;
    },
    content: (...asked) => services().content(...asked),
    retryOnOutage: (query, signal) => services().threads.retryOnOutage(query, signal),
    flushStore: async () => services().store.flush?.(),
    loadThread: (id) => services().threads.read(id),
    eraseThreads: async (threads, actor) =>
      (await import('./runs/erase.ts')).eraseThreads(services(), threads, actor),
    eraseUser: async (site, owner, actor) =>
      (await import('./runs/erase.ts')).eraseUser(services(), site, owner, actor),
    revokeUser: async (site, owner, by) =>
      (await import('./runs/revoke.ts')).revokeUser(services(), site, owner, by),
  };
}

/** Loads the extensions that each agent uses, and no others. */
export async function openTools(extensions: Extension[], host: Host): Promise<void> {
  for (const agent of host.settings.agents.values()) {
    for (const extension of extensions) {
      if (!extension.tools || (extension.config && !setsAnyOf(agent.definition, extension.config))) continue;
      const source = await (await extension.tools()).open(agent, host);
      if (source) agent.toolSources.push(source);
    }
  }
}

export async function closeTools({ agents }: Settings): Promise<void> {
  const sources = [...agents.values()].flatMap(({ toolSources }) => toolSources.splice(0));
  await Promise.allSettled(sources.map(async (source) => source.close?.()));
}

export const enginesOf = (extensions: Extension[]): Engine<SharedDatabase>[] =>
  extensions.flatMap(({ database }) => database ?? []);

/** Refuses a caller who is not among `who`. Whose a thing is, only its route can tell. */
function admit(settings: Settings, user: User, who: Exclude<Route['who'], 'anyone'>): User {
  if (who === 'user' || who === 'owner' || (who === 'member' && !user.visitor)) return user;
  if (who === 'member') throw new Refusal(403, 'sign_in_required', 'Only a signed-in user can do this.');
  const wanted = who === 'staff' ? undefined : [who].flat();
  if (staffRoles(settings, user).some((role) => wanted?.includes(role) ?? true)) return user;
  const [role = 'operator'] = wanted ?? [];
  throw new Refusal(
    403,
    `${role}s_only`,
    `This needs a token with the role "${role}". Try: agent-run token --user ID --role ${role}`,
  );
}

function routeHost(host: Host, c: ApiContext, admitted?: User): RouteHost {
  const own: Omit<RouteHost, keyof Host> = {
    user: async () => admitted ?? userOf(c),
    json: () => jsonBody(c),
    submit: async (thread, command) =>
      (await submitFrom(c, c.var.user ?? (await userOf(c)), thread, command)).seq,
    stream: (thread, after, format) => stream(c, thread, after, format),
  };
  // Not a copy, which would read the host's getters before the store is open.
  return Object.setPrototypeOf(own, host);
}

export const routesOf = (extensions: Extension[]): [key: string, load: () => Promise<Route>][] =>
  extensions.flatMap(({ routes = {} }) => Object.entries(routes));

/** The extensions' routes under `/v1`, and the others. Of those, a page that anyone may get does not wait for the store. */
export function extensionRoutes(
  extensions: Extension[],
  host: Host,
  withServices: MiddlewareHandler<Api>,
): { api: Hono<Api>; others: Hono<Api> } {
  const [api, others] = [new Hono<Api>(), new Hono<Api>()];
  for (const [key, load] of routesOf(extensions)) {
    const [method = '', path = ''] = key.replace(/\{(\w+)\}/g, ':$1').split(' ');
    const limit: MiddlewareHandler<Api> = async (c, next) =>
      limitBody((await load()).bodyLimit ?? 'bodyBytes')(c, next);
    const handle = async (c: ApiContext): Promise<Response> => {
      const route = await load();
      const user = route.who === 'anyone' ? undefined : admit(host.settings, await userOf(c), route.who);
      return route.handle(c as unknown as RouteContext, routeHost(host, c, user));
    };
    const prepare: MiddlewareHandler<Api> = async (c, next) =>
      (await load()).who === 'anyone' ? next() : withServices(c, next);
    if (path.startsWith('/v1/')) api.on(method, path.slice('/v1'.length), limit, handle);
    else if (method === 'GET') others.get(path, prepare, handle);
    else others.on(method, path, withServices, limit, handle);
  }
  return { api, others };
}
