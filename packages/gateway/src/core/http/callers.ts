import type { MiddlewareHandler } from 'hono';
import { cors } from 'hono/cors';
import { listsOrigin, type ReadySite } from '../settings/settings.ts';
import type { User } from '../config/types.ts';
import { refuseIfRevoked } from '../identity/revocations.ts';
import { Refusal } from '../util/errors.ts';
import type { Api, ApiContext } from './http.ts';

export const seqHeader = 'Agent-Run-Seq';

/**
 * Any page may read the reply, so that one which is not listed can read why it was refused. That gives nothing away:
 * there are no cookies, and `checkOrigin` turns such a page down before anything else happens.
 */
export const crossOrigin = (): MiddlewareHandler =>
  cors({
    origin: (origin) => origin || null,
    allowMethods: ['GET', 'POST', 'PATCH', 'DELETE'],
    allowHeaders: ['Authorization', 'Content-Type', 'Last-Event-ID', 'traceparent', 'tracestate'],
    exposeHeaders: ['Retry-After', seqHeader],
    maxAge: 7200,
  });

function admits(c: ApiContext, { origins }: ReadySite): boolean {
  const origin = c.req.header('Origin');
  if (origin === undefined || listsOrigin(origins, origin)) return true;
  // The gateway's own pages. A proxy may have changed the scheme and the host, and then only the browser knows.
  // Next.js puts its own address into the URL, and leaves the header as it came.
  const hosts = [new URL(c.req.url).host, c.req.header('Host')];
  return (
    c.req.header('Sec-Fetch-Site') === 'same-origin' ||
    hosts.some((host) => host && host === URL.parse(origin)?.host)
  );
}

function originRefusal(c: ApiContext, site?: string): Refusal {
  const origin = c.req.header('Origin');
  const field = site && site !== 'default' ? `sites.${site}.origins` : 'origins';
  const fix =
    origin === 'null'
      ? 'Serve the page over http(s), not from a file or a sandboxed frame.'
      : `Add it to "${field}" in the gateway's config.`;
  return new Refusal(403, 'origin_not_allowed', `${origin} may not embed this gateway. ${fix}`);
}

/** The sites that list the calling page. */
export const sitesOf = (c: ApiContext): ReadySite[] =>
  [...c.var.services.settings.sites.values()].filter((site) => admits(c, site));

export const checkOrigin: MiddlewareHandler<Api> = (c, next) => {
  if (sitesOf(c).length === 0) throw originRefusal(c);
  return next();
};

export async function optionalUser(c: ApiContext): Promise<User | undefined> {
  const header = c.req.header('Authorization');
  if (header === undefined) return undefined;
  const token = header.replace(/^Bearer +/i, '');
  const user = await c.var.services.tokens.identify(token);
  c.set('user', user);
  await refuseIfRevoked(c.var.services.store.db, user, token);
  if (!sitesOf(c).some(({ name }) => name === user.site)) throw originRefusal(c, user.site);
  return user;
}

export async function userOf(c: ApiContext): Promise<User> {
  const user = await optionalUser(c);
  if (user) return user;
  throw new Refusal(
    401,
    'unauthenticated',
    'Send "Authorization: Bearer" with a token from your backend, or from POST /v1/visitors.',
  );
}
