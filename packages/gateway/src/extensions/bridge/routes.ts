import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { agentsOf } from '../../core/settings/settings.ts';
import type { User } from '../../core/config/types.ts';
import { Refusal } from '../../core/util/errors.ts';
import { agentFor } from '../../core/identity/access.ts';
import { parseWith } from '../../core/http/http.ts';
import type { Route, RouteHost } from '../../core/extension.ts';
import { leaveQuery, poll, pollMs, registration, type PollReply, type Session } from './contract.ts';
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

async function lender(host: RouteHost): Promise<User> {
  const user = await host.user();
  for (const { id, definition } of agentsOf(host.settings, user.site))
    if (definition.bridge && (await agentFor(host.settings, user, id).then(Boolean, () => false)))
      return user;
  throw new Refusal(403, 'no_bridge', 'No agent here takes tools from you. Set bridge: true on the agent.');
}

async function ownBridge(host: RouteHost, user: User, id: string): Promise<Bridge> {
  const bridge = await readBridge(host.db, user);
  if (bridge?.id === id) return bridge;
  const why = bridge ? 'Another bridge has connected as this user.' : 'The gateway has removed this bridge.';
  throw new Refusal(409, 'bridge_replaced', why);
}

export const status: Route = {
  who: 'user',
  summary: "Whether the caller's bridge is connected.",
  async handle(c, host) {
    const bridge = await readBridge(host.db, await host.user());
    return c.json({ connected: !!bridge?.connected, tools: bridge?.connected ? bridge.tools.length : 0 });
  },
};

export const register: Route = {
  who: 'member',
  summary: 'A bridge lends its tools.',
  body: registration,
  async handle(c, host) {
    const user = await lender(host);
    const given = parseWith(registration, await host.json());
    const id = given.id ? (await ownBridge(host, user, given.id)).id : randomUUID();
    await saveBridge(host.db, user, { ...given, id });
    return c.json<Session>({
      id,
      askMs: host.settings.limits.askMs,
      bodyBytes: host.settings.limits.bodyBytes,
    });
  },
};

/** Answers as soon as there is a new call, or a held one has ended. Each poll also shows that the bridge is there. */
export const waitForCalls: Route = {
  who: 'user',
  summary: 'A bridge waits for calls.',
  body: poll,
  async handle(c, host) {
    const user = await host.user();
    const { id, held } = parseWith(poll, await host.json());
    await ownBridge(host, user, id);
    await markSeen(host.db, user);

    const leaving = (): boolean => c.req.raw.signal.aborted || host.closing.aborted;
    for (const until = Date.now() + pollMs; Date.now() < until && !leaving(); await sleep(lookEveryMs)) {
      const waiting = await readClientCalls(host, user, held);
      const ended = held
        .map(({ request }) => request)
        .filter((one) => !waiting.some(({ request }) => request === one));
      const open = waiting.filter(
        ({ request, claimed }) => !claimed && !held.some((one) => one.request === request),
      );
      if (open.length === 0 && ended.length === 0) continue;
      const names = new Map(
        (await ownBridge(host, user, id)).tools.map(({ name }) => [lentName(name), name]),
      );
      const calls = open.map(({ thread, request, tool, input }) => ({
        thread,
        request,
        tool: names.get(tool) ?? tool,
        input,
      }));
      return c.json<PollReply>({ calls, ended });
    }
    return c.json<PollReply>({ calls: [], ended: [] });
  },
};

export const leave: Route = {
  who: 'user',
  summary: 'A bridge leaves.',
  query: leaveQuery,
  status: 204,
  async handle(c, host) {
    const user = await host.user();
    await ownBridge(host, user, parseWith(leaveQuery, c.req.query()).id);
    await removeBridge(host.db, user);
    return c.body(null, 204);
  },
};
