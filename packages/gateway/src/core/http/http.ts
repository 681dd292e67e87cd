// What all API routes share: who is calling, reading a request, and answering with an error.
import type { IncomingMessage } from 'node:http';
import type { ApiError } from '@agent-run/protocol';
import type { Context, ErrorHandler, MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { safeParse, type z } from 'zod';
import type { User } from '../config/types.ts';
import { Refusal } from '../util/errors.ts';
import { nestsDeeperThan } from '../util/json.ts';
import type { Log } from '../util/log.ts';
import type { Services } from '../runs/services.ts';

export interface Api {
  Variables: {
    services: Services;
    peer?: string;
    /** Set once they are known, for the record of a refusal. */
    user?: User;
    command?: string;
  };
}
export type ApiContext = Context<Api>;

export function errorHandler(log: Log): ErrorHandler {
  return (error, c) => {
    if (!(error instanceof Refusal)) {
      log('error', 'A request failed.', { method: c.req.method, path: c.req.path, error });
      const message = "The gateway ran into a problem. Try again; the cause is in the gateway's log.";
      return c.json<ApiError>({ error: { code: 'internal', message } }, 500);
    }
    if (error.retryAfterMs !== undefined)
      c.header('Retry-After', String(Math.max(1, Math.ceil(error.retryAfterMs / 1000))));
    if (error.status === 401) c.header('WWW-Authenticate', 'Bearer');
    return c.json<ApiError>({ error: { code: error.code, message: error.message } }, error.status);
  };
}

const incomingOf = (c: ApiContext) =>
  (c.env as { incoming?: IncomingMessage & { body?: unknown; rawBody?: unknown } } | undefined)?.incoming;

/** As the host tells it: by `address`, with Node's request, or with Bun's server. Bun knows only the request that it made itself. */
export function peerOf(c: ApiContext): string | undefined {
  const env = c.env as
    | { address?: unknown; requestIP?(request: Request): { address: string } | null }
    | undefined;
  if (env?.requestIP) return env.requestIP(c.req.raw)?.address;
  return typeof env?.address === 'string' ? env.address : incomingOf(c)?.socket.remoteAddress;
}

/** Limits by address are for visitors only. */
export function addressOf(c: ApiContext): string {
  if (c.var.user?.visitor === false) return '';
  return c.var.services.settings.addressOf(c.var.peer, c.req.header('X-Forwarded-For'));
}

/** Checks a part of a request, and names each field that is wrong. */
export function parseWith<Value>(
  schema: z.core.$ZodType<Value>,
  input: unknown,
  code = 'invalid_request',
): Value {
  const result = safeParse(schema, input);
  if (result.success) return result.data;
  const problems = result.error.issues
    .slice(0, 5)
    .map(({ path, message }) => `${path.join('.') || 'body'}: ${message}`);
  throw new Refusal(400, code, problems.join('; '));
}

/** The body, if a host's parser such as `express.json()` has read it. A file must not be written out anew. */
function takenBody(c: ApiContext, isFile: boolean): string | undefined {
  const incoming = incomingOf(c);
  // The Node adapter itself falls back on `rawBody`.
  if (!incoming?.readableDidRead || incoming.body === undefined || Buffer.isBuffer(incoming.rawBody))
    return undefined;
  if (!isFile && incoming.headers['content-type']?.includes('json') && !Buffer.isBuffer(incoming.body))
    return JSON.stringify(shallow(c, incoming.body));
  throw new Refusal(
    400,
    'body_already_read',
    "The host's body parser has used up this request's body. Mount the gateway before the parser.",
  );
}

export const limitBody =
  (name: 'bodyBytes' | 'fileBytes', { isFile = false } = {}): MiddlewareHandler<Api> =>
  (c, next) => {
    const maxSize = c.var.services.settings.limits[name];
    const onError = (): never => {
      throw new Refusal(
        413,
        'too_large',
        `The request is larger than ${maxSize} bytes. Send less (limits.${name}).`,
      );
    };
    const { url, method, headers } = c.req.raw;
    if (method !== 'POST' && method !== 'PATCH') return next();
    const taken = takenBody(c, isFile);
    const length = headers.get('Content-Length');
    // Hono's own check touches the body, which makes Node's adapter build a whole `Request` with a web stream.
    if (taken === undefined && length && !headers.has('Transfer-Encoding'))
      return Number(length) > maxSize ? onError() : next();
    const { signal } = c.req.raw;
    if (taken !== undefined) {
      if (Buffer.byteLength(taken) > maxSize) onError();
      c.req.raw = new Request(url, { method, headers, signal, body: taken });
      return next();
    }
    // Hono copies a request of unknown length, which fails on the stand-in that a Node host may have given it.
    c.req.raw = new Request(url, {
      method,
      headers,
      signal,
      body: c.req.raw.body,
      duplex: 'half',
    } as RequestInit);
    return bodyLimit({ maxSize, onError })(c, next);
  };

export async function jsonBody(c: ApiContext): Promise<unknown> {
  const body: unknown = await c.req.json().catch(() => {
    throw new Refusal(400, 'invalid_json', 'The body is not JSON. Send one JSON object.');
  });
  return shallow(c, body);
}

function shallow(c: ApiContext, body: unknown): unknown {
  const { jsonDepth } = c.var.services.settings.limits;
  if (nestsDeeperThan(body, jsonDepth)) {
    throw new Refusal(
      400,
      'too_deep',
      `The body is nested more than ${jsonDepth} levels deep. Flatten it (limits.jsonDepth).`,
    );
  }
  return body;
}
