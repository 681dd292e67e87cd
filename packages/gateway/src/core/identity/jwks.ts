import type { JWTPayload } from 'jose';
import * as errors from 'jose/errors';
import { createRemoteJWKSet } from 'jose/jwks/remote';
import { jwtVerify } from 'jose/jwt/verify';
import type { Authenticated, Jwks } from '../config/types.ts';
import { isRecord } from '../util/json.ts';
import type { Log } from '../util/log.ts';
import { otherClaims } from './claims.ts';
import { signInUnavailable, tokenExpired, tokenInvalid } from './refusals.ts';

/** A token with an unknown key id makes us fetch the set again, which is how a new key is found; but no more often than this. */
const cooldownDuration = 5000;

/** A name may hold dots itself, as Auth0's `https://app.example/roles` and a Keycloak client's id do. */
function claimAt(claims: unknown, path: string): unknown {
  if (!isRecord(claims)) return undefined;
  if (Object.hasOwn(claims, path)) return claims[path];
  return Object.keys(claims)
    .filter((name) => path.startsWith(`${name}.`))
    .map((name) => claimAt(claims[name], path.slice(name.length + 1)))
    .find((found) => found !== undefined);
}

/** Supabase and Firebase give a token to anyone who asks, once anonymous sign-in is on. */
const isAnonymous = (claims: JWTPayload): boolean =>
  claims.is_anonymous === true ||
  (isRecord(claims.firebase) && claims.firebase.sign_in_provider === 'anonymous');

export function jwksVerifier(jwks: Jwks, log: Log): (token: string) => Promise<Authenticated> {
  const { url, issuer, clients, algorithms = ['RS256', 'ES256'], rolesClaim = 'roles', credential } = jwks;
  // One of the two always applies: a provider also issues tokens to other apps.
  const audience = jwks.audience ?? (clients ? undefined : 'agent-run');
  const keys = createRemoteJWKSet(new URL(url), { cooldownDuration });

  async function verify(token: string): Promise<JWTPayload> {
    try {
      const rules = { issuer, audience, algorithms, requiredClaims: ['exp'], clockTolerance: 5 };
      return (await jwtVerify(token, keys, rules)).payload;
    } catch (error) {
      if (error instanceof errors.JWTExpired) throw tokenExpired();
      if (error instanceof errors.JWTClaimValidationFailed && error.claim === 'aud')
        throw tokenInvalid(
          'its "aud" is not jwks.audience. For a token that has none, set jwks.clients instead',
        );
      const tokensFault =
        error instanceof errors.JOSEError &&
        !['ERR_JOSE_GENERIC', 'ERR_JWKS_TIMEOUT', 'ERR_JWKS_INVALID'].includes(error.code);
      if (tokensFault) throw tokenInvalid(error.message);
      log('error', 'The JWKS could not be read.', { url, error });
      throw signInUnavailable();
    }
  }

  return async (token) => {
    const claims = await verify(token);
    if (clients && !clients.includes((claims.azp ?? claims.client_id ?? claims.appid) as string))
      throw tokenInvalid('its "azp", "client_id" or "appid" is not one of jwks.clients');
    // Clerk's mark for someone who has a step of the sign-in left, such as setting up a second factor.
    if (claims.sts === 'pending') throw tokenInvalid('its sign-in is not complete');
    const expiresAt = Number(claims.exp) * 1000;
    // No tolerance, or the client would not fetch the new token that its steps wait for.
    if (credential && expiresAt <= Date.now()) throw tokenExpired();
    return {
      id: claims.sub as string,
      roles: claimAt(claims, rolesClaim) as string[],
      visitor: isAnonymous(claims),
      claims: otherClaims(claims),
      ...(credential && { credential: token, credentialExpiresAt: expiresAt }),
    };
  };
}
