import { threadIdPattern } from '@agent-run/protocol';
import type { MiddlewareHandler } from 'hono';
import { matchedRoutes } from 'hono/route';
import { Refusal } from '../util/errors.ts';
import { actorOf } from '../audit/audit.ts';
import type { Api } from './http.ts';

const perMinute = { user: 120, visitors: 20 };

/** Puts on record what a known caller tried and was refused. Malformed requests and reads of nothing are not attempts. */
export const recordRefusals: MiddlewareHandler<Api> = async (c, next) => {
  await next();
  const { error } = c;
  const { user, command, services } = c.var;
  if (!user || !(error instanceof Refusal) || ![403, 404, 409, 422, 429].includes(error.status)) return;
  const named = /\/threads\/([^/]+)/.exec(c.req.path)?.[1];
  const thread = named && threadIdPattern.test(named) ? named : undefined;
  // The route's pattern: the path itself is the caller's text.
  const route = matchedRoutes(c).find(({ method }) => method === c.req.method)?.path ?? '';
  const request = command ?? `${c.req.method} ${route.replace(/^.*(?=\/v1\/|\/metrics$)/, '')}`;
  try {
    const exists =
      thread &&
      (await services.store.db
        .selectFrom('threads')
        .select('id')
        .where('id', '=', thread)
        .where('erased', '=', 0)
        .executeTakeFirst());
    if (error.status === 404 && c.req.method === 'GET' && !exists) return;
    await services.records.noteThrottled(
      user.site,
      { action: 'request.refused', actor: actorOf(user), thread, request, outcome: error.code },
      user.visitor ? perMinute.visitors : perMinute.user,
    );
  } catch (cause) {
    services.settings.log('error', 'A refusal could not be recorded.', { thread, error: cause });
  }
};
