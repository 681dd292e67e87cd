import { createHmac, randomUUID } from 'node:crypto';
import { trialPrefix } from '@agent-run/protocol';
// By these paths, since the whole of jose takes three times as long to load.
import { decodeProtectedHeader } from 'jose/decode/protected_header';
import { JWSSignatureVerificationFailed, JWTClaimValidationFailed, JWTExpired } from 'jose/errors';
import { decodeJwt } from 'jose/jwt/decode';
import { SignJWT } from 'jose/jwt/sign';
import { jwtVerify } from 'jose/jwt/verify';
import { secretAdvice } from '../config/schema.ts';
import type { ReadySite, Settings } from '../settings/settings.ts';
import type { Authenticated, Jwks, User } from '../config/types.ts';
import { ConfigError, Refusal } from '../util/errors.ts';
import { otherClaims } from './claims.ts';
import { tokenExpired, tokenInvalid } from './refusals.ts';

type Claims = Record<string, unknown>;

const audience = 'agent-run';
const visitorIssuer = 'agent-run:visitor';
const visitorPrefix = 'visitor:';
const visitorSeconds = 30 * 24 * 60 * 60;

const keys = new Map<string, Promise<CryptoKey>>();

/** Given bytes, jose imports them anew for every token. */
function keyOf(secret: string): Promise<CryptoKey> {
  const key =
    keys.get(secret) ??
    crypto.subtle.importKey('raw', Buffer.from(secret), { name: 'HMAC', hash: 'SHA-256' }, false, ['verify']);
  // A token's `kid` picks an editors' key before anything is verified, so strangers could fill this.
  if (keys.size >= 1000) keys.clear();
  keys.set(secret, key);
  return key;
}

/** An HS256 token that is good for so many seconds. */
export const signClaims = (claims: Claims, secret: string, seconds: number, kid?: string): Promise<string> =>
  new SignJWT({ ...claims, exp: Math.floor(Date.now() / 1000) + seconds })
    .setProtectedHeader({ alg: 'HS256', typ: 'JWT', kid })
    .sign(Buffer.from(secret));

/** The `kid` of a key that signs only editors, with ids that none of the site's users has. */
export const editorsKid = 'agent-run:editors';
/** The editors of all connection codes have ids below this one, and revoking it ends the codes. */
export const cmsUser = 'editor:cms';

/** A connection code's key is its own, and its `kid` ends with when it was made. */
export const keyMadeAt = (kid = ''): string | undefined => /^agent-run:editors:(\d+)$/.exec(kid)?.[1];

export function editorKeyOf(secret: string, kid = editorsKid): string {
  const madeAt = keyMadeAt(kid);
  const key = createHmac('sha256', secret)
    .update(`editors${madeAt ?? ''}`)
    .digest('base64url');
  return madeAt ? `${madeAt}.${key}` : key;
}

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
  return signClaims(
    { sub: user, aud: audience, iss: site, roles, iat: Math.floor(Date.now() / 1000) },
    secret,
    expiresInSeconds,
  );
}

/** The id under which a user's rows are kept. No `sub` that a host signs can equal a visitor's. */
export const ownerId = (user: Pick<User, 'id' | 'visitor'>): string =>
  user.visitor ? user.id : `user:${user.id}`;
export const ownerNamed = (id: string): string => ownerId({ id, visitor: id.startsWith(visitorPrefix) });
export const userIdOf = (owner: string): string => owner.replace(/^user:/, '');

export interface Credential {
  value: string;
  expiresAt?: number;
}

export interface Tokens {
  identify(token: string): Promise<User>;
  /** Of the very object that `identify` gave. */
  credentialOf(user: User): Credential | undefined;
  /** A token for a new visitor, or a fresh one for a known `id`. */
  forVisitor(site: string, id?: string): Promise<string>;
  /** Tells addresses apart without naming them. */
  digestOf(address: string): string;
}

const claimRules: Record<string, string> = {
  aud: `its "aud" must be "${audience}"`,
  exp: 'it needs an "exp", in seconds',
  nbf: 'its "nbf" is in the future',
};

function refusalFor(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  if (error instanceof JWTExpired) return tokenExpired();
  if (error instanceof JWTClaimValidationFailed)
    return tokenInvalid(claimRules[error.claim] ?? error.message);
  if (error instanceof JWSSignatureVerificationFailed)
    return tokenInvalid('it was signed with another secret than the gateway has for its site');
  return tokenInvalid('it must be a JWT signed with HS256');
}

/** The first secret that fits, so that an old and a new one can both be in use. */
async function verifySigned(token: string, [secret, ...older]: string[]): Promise<Claims> {
  if (!secret) throw tokenInvalid('the gateway has no secret for its site. Set AGENT_RUN_SECRET');
  try {
    const rules = { algorithms: ['HS256'], audience, requiredClaims: ['exp'] };
    return (await jwtVerify(token, await keyOf(secret), rules)).payload;
  } catch (error) {
    if (older.length > 0 && error instanceof JWSSignatureVerificationFailed)
      return verifySigned(token, older);
    throw error;
  }
}

function userOf(site: ReadySite | undefined, known: Authenticated): User {
  // Many backends sign a numeric user id.
  const id: unknown = Number.isSafeInteger(known.id) ? String(known.id) : known.id;
  if (typeof id !== 'string' || !/^[^\p{Cc}\p{Cs}]{1,256}$/u.test(id))
    throw tokenInvalid('its "sub" must be the user\'s id');
  if (!site) throw tokenInvalid('its site is not served');
  const { visitor, claims = {} } = known;
  if (visitor) return { id: visitorPrefix + id, site: site.name, roles: [], visitor: true, claims };
  const roles = [known.roles]
    .flat()
    .filter((role): role is string => typeof role === 'string' && (site.roles?.includes(role) ?? true));
  return { id, site: site.name, roles, visitor: false, claims };
}

/** Nothing, for a token that is no JWT. */
function unverified(token: string): { alg?: string; kid?: string; iss?: unknown } {
  try {
    const { alg, kid } = decodeProtectedHeader(token);
    return { alg, kid: typeof kid === 'string' ? kid : undefined, iss: decodeJwt(token).iss };
  } catch {
    return {};
  }
}

export function createTokens(settings: Settings, visitorKey: string): Tokens {
  const { sites, defaultSite, authenticate, log } = settings;
  const verifiers = new Map<ReadySite, Promise<(token: string) => Promise<Authenticated>>>();
  // Beside the user and not on them, since users are stored, logged and handed to the config's functions.
  const credentials = new WeakMap<User, Credential>();

  function admit(site: ReadySite | undefined, known: Authenticated): User {
    const user = userOf(site, known);
    const { credential: value, credentialExpiresAt: end } = known;
    if (value) credentials.set(user, { value, expiresAt: end === undefined ? end : Number(end) });
    return user;
  }

  async function byJwks(site: ReadySite, jwks: Jwks, token: string): Promise<User> {
    const verifier =
      verifiers.get(site) ?? import('./jwks.ts').then(({ jwksVerifier }) => jwksVerifier(jwks, log));
    verifiers.set(site, verifier);
    return admit(site, await (await verifier)(token));
  }

  async function byFunction(token: string): Promise<User> {
    const known = await (await import('./authenticate.ts')).byFunction(settings, token);
    return admit(sites.get(known.site ?? defaultSite.name), known);
  }

  async function identify(token: string): Promise<User> {
    const { alg, kid, iss } = unverified(token);
    if (iss === visitorIssuer) {
      const claims = await verifySigned(token, [visitorKey]);
      return userOf(sites.get(String(claims.site)), {
        id: String(claims.sub).slice(visitorPrefix.length),
        visitor: true,
      });
    }
    const site =
      [...sites.values()].find(({ name, jwks }) => iss === name || (jwks && iss === jwks.issuer)) ??
      defaultSite;
    if (kid === editorsKid || keyMadeAt(kid)) {
      const editorKeys = site.secrets.map((secret) => editorKeyOf(secret, kid));
      const { sub, name, console_session } = await verifySigned(token, editorKeys);
      const { id, ...editor } = userOf(site, { id: sub as string, roles: ['editor'] });
      const group = keyMadeAt(kid) ? cmsUser : 'editor';
      return { ...editor, id: `${group}:${id}`, claims: { name, console_session }, editorKey: kid };
    }
    // The token's algorithm only picks between two checks, each with its own keys and its own fixed list.
    try {
      if (site.jwks && alg && (alg !== 'HS256' || site.secrets.length === 0))
        return await byJwks(site, site.jwks, token);
      const claims = await verifySigned(token, site.secrets);
      return userOf(site, {
        id: claims.sub as string,
        roles: claims.roles as string[],
        claims: otherClaims(claims),
      });
    } catch (error) {
      if (authenticate && refusalFor(error).status === 401) return byFunction(token);
      throw error;
    }
  }

  /** A trial is the editor's own token with fewer rights, so it expires and is revoked with that. */
  async function withTrial(token: string): Promise<User> {
    const trial = (['live', 'draft'] as const).find((stage) => token.startsWith(trialPrefix(stage)));
    if (!trial) return identify(token);
    const user = await identify(token.slice(trialPrefix(trial).length));
    if (!user.roles.includes('editor')) throw tokenInvalid('a trial needs the role "editor"');
    return Object.assign(user, { trial });
  }

  return {
    identify: (token) => withTrial(token).catch((error: unknown) => Promise.reject(refusalFor(error))),
    credentialOf: (user) => credentials.get(user),
    digestOf: (address) => createHmac('sha256', visitorKey).update(`address ${address}`).digest('base64url'),
    forVisitor: (site, id = visitorPrefix + randomUUID()) =>
      signClaims({ sub: id, aud: audience, iss: visitorIssuer, site }, visitorKey, visitorSeconds),
  };
}
