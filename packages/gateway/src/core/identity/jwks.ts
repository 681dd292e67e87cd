import type { JWTPayload } from 'jose';
import * as errors from 'jose/errors';
import { createRemoteJWKSet } from 'jose/jwks/remote';
import { jwtVerify } from 'jose/jwt/verify';
import type { Jwks } from '../config/types.ts';
import type { Log } from '../util/log.ts';
import { signInUnavailable, tokenExpired, tokenInvalid } from './refusals.ts';

/** A token with an unknown key id makes us fetch the set again, which is how a new key is found; but no more often than this. */
const cooldownDuration = 5000;

export function jwksVerifier(
  { url, issuer, audience = 'agent-run', algorithms = ['RS256', 'ES256'] }: Jwks,
  log: Log,
): (token: string) => Promise<JWTPayload> {
  const keys = createRemoteJWKSet(new URL(url), { cooldownDuration });
  return async (token) => {
    try {
      return (
        await jwtVerify(token, keys, {
          issuer,
          audience,
          algorithms,
          requiredClaims: ['exp'],
          clockTolerance: 5,
        })
      ).payload;
    } catch (error) {
      if (error instanceof errors.JWTExpired) throw tokenExpired();
      const tokensFault =
        error instanceof errors.JOSEError &&
        !['ERR_JOSE_GENERIC', 'ERR_JWKS_TIMEOUT', 'ERR_JWKS_INVALID'].includes(error.code);
      if (tokensFault) throw tokenInvalid(error.message);
      log('error', 'The JWKS could not be read.', { url, error });
      throw signInUnavailable();
    }
  };
}
