import type { Fault } from '@agent-run/protocol';
import { httpHeaders } from './service-config.ts';
import type { LookupContext, RequestHeaders } from '../core/config/types.ts';
import { faultOf, notAllowed } from '../core/tools/faults.ts';
import { FaultError } from '../core/util/errors.ts';
import { hider, type Hide } from '../core/util/hide.ts';
import { isRecord } from '../core/util/json.ts';

const refusal = (fault: Fault, why: string): FaultError =>
  new FaultError(fault, { cause: new Error(`The config's headers() ${why}.`) });

/**
 * The headers for one user's call. Rejects with a `FaultError`, since nothing has been sent yet. Its `cause` is for
 * the log, and quotes no value.
 */
export async function headersFor(
  headers: RequestHeaders | undefined,
  { user, credential, signal }: LookupContext,
): Promise<Record<string, string>> {
  if (typeof headers !== 'function') return headers ?? {};
  let given: unknown;
  try {
    given = await headers({ user, credential, signal });
  } catch (error) {
    const cause = credential ? hider(credential)(error) : error;
    throw new FaultError(faultOf(cause), { cause });
  }
  const set = isRecord(given) && Object.entries(given).filter(([, value]) => (value ?? false) !== false);
  const { data } = httpHeaders.safeParse(set && Object.fromEntries(set));
  if (!data) throw refusal(faultOf(undefined), 'must give an object of strings, with no line break in them');
  // What a template makes of a credential or a claim that this user does not have.
  const [lacking] = Object.entries(data).find(([, value]) => /(^|[ =])undefined($|[;,])/.test(value)) ?? [];
  if (lacking)
    throw refusal(notAllowed, `put "undefined" into ${lacking}: the user has no such credential or claim`);
  return data;
}

/** A server may quote a key that it was sent. That can be the site's own, or one that was made from the user's credential. */
export function keyHider(headers: Headers | Record<string, string> = {}): Hide {
  const hiders = [...new Headers(headers)]
    .filter(([name]) => /authorization|api-?key|token|secret/.test(name))
    .flatMap(([, value]) => /\S{16,}$/.exec(value)?.map(hider) ?? []);
  return (value) => hiders.reduce((rest, hide) => hide(rest), value);
}
