import { z } from 'zod';
import type { Authenticated } from '../config/types.ts';
import type { Settings } from '../settings/settings.ts';
import { within } from '../util/deadline.ts';
import { hider } from '../util/hide.ts';
import { toJson } from '../util/json.ts';
import { signInUnavailable, tokenInvalid } from './refusals.ts';

const extras = z.object({
  claims: z.record(z.string(), z.unknown()).nullish(),
  credential: z.string().nullish(),
  credentialExpiresAt: z
    .union([z.date(), z.number().min(1e11, 'must be in milliseconds, not seconds')])
    .nullish(),
});

/** Asks the config's `authenticate` whose a token is. */
export async function byFunction(
  { authenticate, limits, log }: Settings,
  token: string,
): Promise<Authenticated> {
  const known = await within(limits.toolMs, undefined, async () => {
    const given = await authenticate?.(token);
    if (!given) return undefined;
    const { data, error } = extras.safeParse({
      ...given,
      claims: JSON.parse(toJson(given.claims)) as unknown,
    });
    if (error) throw new Error(z.prettifyError(error));
    const { id, roles, site, visitor } = given;
    const credential = data.credential || undefined;
    // Claims are stored as they are, and a whole session may have been passed for them.
    const claims = hider(credential ?? '')(data.claims ?? {});
    return {
      id,
      roles,
      site,
      visitor,
      claims,
      credential,
      credentialExpiresAt: data.credentialExpiresAt ?? undefined,
    };
  }).catch((error: unknown) => {
    log('error', "The config's authenticate() failed.", { error: hider(token)(error) });
    throw signInUnavailable();
  });
  if (!known) throw tokenInvalid("the config's authenticate() does not know it");
  return known;
}
