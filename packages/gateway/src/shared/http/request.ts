import type { LookupContext, RequestHeaders } from '../../core/config/types.ts';
import { signClaims } from '../../core/identity/tokens.ts';
import type { Settings } from '../../core/settings/settings.ts';
import { faultOf } from '../../core/tools/faults.ts';
import { neverConnected } from '../faults.ts';
import { FaultError } from '../../core/util/errors.ts';
import { asItIs } from '../../core/tools/context.ts';
import { keyHider, headersFor } from '../headers.ts';
import { toJson } from '../../core/util/json.ts';
import { outputOf } from './reply.ts';

const identitySeconds = 60;

export interface Request {
  url: URL;
  method: string;
  /** The config's own take their place. */
  headers?: Record<string, string>;
  body?: string | URLSearchParams | FormData;
}

export const jsonBody = (value: unknown, type = 'application/json'): Pick<Request, 'headers' | 'body'> => ({
  headers: { 'Content-Type': type },
  body: toJson(value),
});

/** Where one tool's requests go, and as whom. */
export interface Backend {
  tool: string;
  headers?: RequestHeaders;
  /** Signs the user's identity. Without it, none is sent. */
  secret?: string;
  settings: Settings;
}

export interface Sending {
  idempotencyKey?: string;
  /** A passing fault is worth another try. */
  repeatable?: boolean;
  /** How long a 429 may ask it to wait. Default: not at all. */
  patienceMs?: number;
}

async function headersOf(
  { tool, secret, headers: own }: Backend,
  request: Request,
  context: LookupContext,
): Promise<Headers> {
  const headers = new Headers({ Accept: 'application/json' });
  for (const given of [request.headers ?? {}, await headersFor(own, context)])
    for (const [name, value] of Object.entries(given)) headers.set(name, value);
  if (secret) {
    const { id: sub, site, roles, visitor } = context.user;
    // Its audience is the backend, so it is of no use at the gateway or at another backend.
    const claims = { sub, aud: request.url.origin, iss: 'agent-run', site, roles, visitor, tool };
    headers.set('Agent-Run-Identity', await signClaims(claims, secret, identitySeconds));
  }
  return headers;
}

export async function send(
  backend: Backend,
  request: Request,
  context: LookupContext,
  { idempotencyKey, repeatable, patienceMs = -1 }: Sending,
): Promise<{ output: unknown; headers: Headers }> {
  const { url, method, body } = request;
  const { limits, log } = backend.settings;
  let hide = asItIs;
  try {
    const headers = await headersOf(backend, request, context);
    hide = keyHider(headers);
    if (idempotencyKey) headers.set('Idempotency-Key', idempotencyKey);
    const response = await fetch(url, { method, headers, signal: context.signal, redirect: 'manual', body });
    const output = await outputOf(response, limits.outputBytes, patienceMs);
    return { output: hide(output), headers: response.headers };
  } catch (error) {
    // A write that never left is known not to have happened. A read is left to be tried again.
    const known = hide(
      !repeatable && neverConnected(error) ? new FaultError(faultOf(error), { cause: error }) : error,
    );
    if (known instanceof FaultError)
      log('warn', 'An HTTP tool was not carried out.', {
        tool: backend.tool,
        origin: url.origin,
        error: known.cause,
      });
    throw known;
  }
}
