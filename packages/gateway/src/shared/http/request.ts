import type { LookupContext } from '../../core/config/types.ts';
import { signClaims } from '../../core/identity/tokens.ts';
import type { Settings } from '../../core/settings/settings.ts';
import { faultOf, neverConnected } from '../../core/tools/faults.ts';
import { FaultError } from '../../core/util/errors.ts';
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
  headers?: Record<string, string>;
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

export async function send(
  { tool, secret, settings: { limits, log }, ...backend }: Backend,
  { url, method, body, ...request }: Request,
  { user, signal }: LookupContext,
  { idempotencyKey, repeatable, patienceMs = -1 }: Sending,
): Promise<{ output: unknown; headers: Headers }> {
  const headers = new Headers({ Accept: 'application/json' });
  for (const [name, value] of Object.entries({ ...request.headers, ...backend.headers }))
    headers.set(name, value);
  if (secret) {
    const { id: sub, site, roles, visitor } = user;
    // Its audience is the backend, so it is of no use at the gateway or at another backend.
    const claims = { sub, aud: url.origin, iss: 'agent-run', site, roles, visitor, tool };
    headers.set('Agent-Run-Identity', await signClaims(claims, secret, identitySeconds));
  }
  if (idempotencyKey) headers.set('Idempotency-Key', idempotencyKey);
  try {
    const response = await fetch(url, { method, headers, signal, redirect: 'manual', body });
    return { output: await outputOf(response, limits.outputBytes, patienceMs), headers: response.headers };
  } catch (error) {
    // A write that never left is known not to have happened. A read is left to be tried again.
    const known =
      !repeatable && neverConnected(error) ? new FaultError(faultOf(error), { cause: error }) : error;
    if (known instanceof FaultError)
      log('warn', 'An HTTP tool was not carried out.', { tool, origin: url.origin, error: known.cause });
    throw known;
  }
}
