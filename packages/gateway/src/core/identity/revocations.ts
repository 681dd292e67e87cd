// A revoked user's tokens are refused, unless they say that they were issued later.
import { decodeJwt } from 'jose/jwt/decode';
import type { User } from '../config/types.ts';
import type { Db } from '../store/database.ts';
import { Refusal } from '../util/errors.ts';
import { cmsUser, keyMadeAt, ownerId, ownerNamed } from './tokens.ts';

const nameOf = (site: string, owner: string): string => `revoked ${JSON.stringify([site, owner])}`;

const tokens = new WeakMap<User, string>();

/** Of a token that has been verified. One of the host's own need not be a JWT. */
function issuedAt(token = ''): number {
  try {
    return Number(decodeJwt(token).iat) * 1000;
  } catch {
    return NaN;
  }
}

async function revokedAt(db: Db, site: string, owner: string): Promise<number | undefined> {
  const row = await db
    .selectFrom('settings')
    .select('value')
    .where('name', '=', nameOf(site, owner))
    .executeTakeFirst();
  return row && Number(row.value);
}

/** Without a token, it looks again at the one with which this user came. */
export async function refuseIfRevoked(db: Db, user: User, token = tokens.get(user)): Promise<void> {
  if (token) tokens.set(user, token);
  // Whoever holds a connection code can write any `iat`, so the code's own date counts.
  const madeAt = keyMadeAt(user.editorKey);
  if (madeAt && Number(madeAt) <= ((await revokedAt(db, user.site, ownerNamed(cmsUser))) ?? 0))
    throw new Refusal(401, 'token_revoked', 'This connection code was revoked.');
  const revoked = await revokedAt(db, user.site, ownerId(user));
  if (!revoked || issuedAt(token) > revoked) return;
  throw new Refusal(
    401,
    'token_revoked',
    'This user\'s access was revoked. Get a new token, whose "iat" says when it was issued.',
  );
}

export function storeRevocation(db: Db, site: string, owner: string): Promise<unknown> {
  const value = String(Date.now());
  return db
    .insertInto('settings')
    .values({ name: nameOf(site, owner), value })
    .onConflict((on) => on.column('name').doUpdateSet({ value }))
    .execute();
}

export const liftRevocation = (db: Db, site: string, owner: string): Promise<unknown> =>
  db.deleteFrom('settings').where('name', '=', nameOf(site, owner)).execute();
