import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { agentsOf } from '../../core/settings/settings.ts';
import type { User } from '../../core/config/types.ts';
import { Refusal } from '../../core/util/errors.ts';
import { agentFor } from '../../core/identity/access.ts';
import { userOf } from '../../core/http/callers.ts';
import { jsonBody, parseWith, type ApiContext } from '../../core/http/http.ts';
import { farewell, poll, pollMs, registration, type News, type Welcome } from './contract.ts';
import {
  lentName,
  markSeen,
  readBridge,
  readClientCalls,
  removeBridge,
  saveBridge,
  type Bridge,
} from './registry.ts';

const lookEveryMs = 250;

async function lender(c: ApiContext): Promise<User> {
  const user = await userOf(c);
  const { settings } = c.var.services;
  if (user.visitor) throw new Refusal(403, 'sign_in_required', "A bridge needs a signed-in user's token.");
  for (const { id, definition } of agentsOf(settings, user.site))
    if (definition.bridge && (await agentFor(settings, user, id).then(Boolean, () => false))) return user;
  throw new Refusal(403, 'no_bridge', 'No agent here takes tools from you. Set bridge: true on the agent.');
}

async function ownBridge(c: ApiContext, user: User, id: string): Promise<Bridge> {
  const bridge = await readBridge(c.var.services.store.db, user);
  if (bridge?.id === id) return bridge;
  const why = bridge ? 'Another bridge has connected as this user.' : 'The gateway has removed this bridge.';
  throw new Refusal(409, 'bridge_replaced', why);
}

export async function status(c: ApiContext): Promise<Response> {
  const bridge = await readBridge(c.var.services.store.db, await userOf(c));
  return c.json({ connected: !!bridge?.connected, tools: bridge?.connected ? bridge.tools.length : 0 });
}

export async function register(c: ApiContext): Promise<Response> {
  const user = await lender(c);
  const { store, settings } = c.var.services;
  const given = parseWith(registration, await jsonBody(c));
  const id = given.id ? (await ownBridge(c, user, given.id)).id : randomUUID();
  await saveBridge(store.db, user, { ...given, id });
  return c.json<Welcome>({ id, askMs: settings.limits.askMs, bodyBytes: settings.limits.bodyBytes });
}

/** Answers as soon as there is a new call, or a held one has ended. Each poll also shows that the bridge is there. */
export async function news(c: ApiContext): Promise<Response> {
  const user = await userOf(c);
  const { services } = c.var;
  const { id, held } = parseWith(poll, await jsonBody(c));
  await ownBridge(c, user, id);
  await markSeen(services.store.db, user);

  const leaving = (): boolean => c.req.raw.signal.aborted || services.closing.aborted;
  for (const until = Date.now() + pollMs; Date.now() < until && !leaving(); await sleep(lookEveryMs)) {
    const waiting = await readClientCalls(services, user, held);
    const ended = held
      .map(({ request }) => request)
      .filter((one) => !waiting.some(({ request }) => request === one));
    const open = waiting.filter(
      ({ request, claimed }) => !claimed && !held.some((one) => one.request === request),
    );
    if (open.length === 0 && ended.length === 0) continue;
    const names = new Map((await ownBridge(c, user, id)).tools.map(({ name }) => [lentName(name), name]));
    const calls = open.map(({ thread, request, tool, input }) => ({
      thread,
      request,
      tool: names.get(tool) ?? tool,
      input,
    }));
    return c.json<News>({ calls, ended });
  }
  return c.json<News>({ calls: [], ended: [] });
}

export async function leave(c: ApiContext): Promise<Response> {
  const user = await userOf(c);
  await ownBridge(c, user, parseWith(farewell, c.req.query()).id);
  await removeBridge(c.var.services.store.db, user);
  return c.body(null, 204);
}
