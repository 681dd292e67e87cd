import { randomUUID } from 'node:crypto';
import { decode, sign, verify } from 'hono/jwt';
import { secretAdvice } from '../config/schema.ts';
import type { Settings } from '../config/settings.ts';
import type { User } from '../config/types.ts';
import { ConfigError, Refusal } from '../errors.ts';

const audience = 'agent-run';
const visitorIssuer = 'agent-run:visitor';
const visitorPrefix = 'visitor:';
const visitorSeconds = 30 * 24 * 60 * 60;

const secondsFromNow = (seconds: number): number => Math.floor(Date.now() / 1000) + seconds;

export interface TokenOptions {
  user: string;
  roles?: string[];
  /** Default: `AGENT_RUN_SECRET`. */
  secret?: string;
  /** One of the config's `sites`. */
  site?: string;
  /** Default: an hour. */
  expiresInSeconds?: number;
}

/** Signs a user's token, as a host's backend does. */
export async function signToken(options: TokenOptions): Promise<string> {
  const { user, roles, site, secret = process.env.AGENT_RUN_SECRET, expiresInSeconds = 3600 } = options;
  if (!secret)
    throw new ConfigError(`There is no secret to sign with. Set AGENT_RUN_SECRET. ${secretAdvice}`);
  return sign(
    { sub: user, aud: audience, exp: secondsFromNow(expiresInSeconds), iss: site, roles },
    secret,
    'HS256',
  );
}

/** The id under which a user's rows are kept. No `sub` that a host signs can equal a visitor's. */
export const ownerId = (user: Pick<User, 'id' | 'visitor'>): string =>
  user.visitor ? user.id : `user:${user.id}`;
export const userIdOf = (owner: string): string => owner.replace(/^user:/, '');

export interface Tokens {
  identify(token: string): Promise<User>;
  /** A token for a new visitor, or a fresh one for a known `id`. */
  forVisitor(site: string, id?: string): Promise<string>;
}

const invalid = (why: string): Refusal => new Refusal(401, 'token_invalid', `The token was refused: ${why}.`);

function refusalFor(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  // By name only: the messages quote the token.
  switch (error instanceof Error && error.name) {
    case 'JwtTokenExpired':
      return new Refusal(401, 'token_expired', 'The token has expired. Get a new one.');
    case 'JwtTokenAudience':
    case 'JwtPayloadRequiresAud':
      return invalid(`its "aud" must be "${audience}"`);
    case 'JwtTokenSignatureMismatched':
      return invalid('it was signed with another secret than the gateway has for its site');
    case 'JwtTokenNotBefore':
      return invalid('its "nbf" is in the future');
    default:
      return invalid('it must be a JWT signed with HS256');
  }
}

export function createTokens({ sites, defaultSite }: Settings, visitorKey: string): Tokens {
  async function identify(token: string): Promise<User> {
    const { iss } = decode(token).payload;
    const visitor = iss === visitorIssuer;
    const issuer = sites.get(String(iss)) ?? defaultSite;
    const secret = visitor ? visitorKey : issuer.secret;
    if (!secret) throw invalid('the gateway has no secret for its site. Set AGENT_RUN_SECRET');
    // `iat` is left unchecked: a host whose clock is a second ahead would have its fresh tokens refused.
    const claims = await verify(token, secret, { alg: 'HS256', aud: audience, iat: false });
    if (claims.exp === undefined) throw invalid('it needs an "exp"');

    // Many backends sign a numeric user id.
    const id = Number.isSafeInteger(claims.sub) ? String(claims.sub) : claims.sub;
    if (typeof id !== 'string' || !/^[^\p{Cc}\p{Cs}]{1,256}$/u.test(id))
      throw invalid('its "sub" must be the user\'s id');
    const site = visitor ? sites.get(String(claims.site)) : issuer;
    if (!site) throw invalid('its site is no longer served');
    const roles = [claims.roles]
      .flat()
      .filter((role): role is string => typeof role === 'string' && (site.roles?.includes(role) ?? true));
    return { id, site: site.name, roles, visitor };
  }

  return {
    identify: (token) => identify(token).catch((error: unknown) => Promise.reject(refusalFor(error))),
    forVisitor: (site, id = visitorPrefix + randomUUID()) =>
      sign(
        { sub: id, aud: audience, iss: visitorIssuer, site, exp: secondsFromNow(visitorSeconds) },
        visitorKey,
        'HS256',
      ),
  };
}
