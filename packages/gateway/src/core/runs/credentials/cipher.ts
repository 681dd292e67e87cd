import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import type { User } from '../../config/types.ts';
import { ownerId } from '../../identity/tokens.ts';
import type { Settings } from '../../settings/settings.ts';

export interface Cipher {
  encrypt(user: User, credential: string): string;
  /** Nothing, if it is another user's or no key fits. */
  decrypt(user: User, encrypted: string): string | undefined;
}

const [ivBytes, tagBytes] = [12, 16];

const ownerOf = (user: User): Buffer => Buffer.from(JSON.stringify([user.site, ownerId(user)]));

/** AES-256-GCM, with the user as associated data. No key is in the database. */
export function createCipher({ config, defaultSite, sites, log }: Settings): Cipher {
  let ownSecret: string | undefined;

  function madeUpSecret(): string {
    if (!ownSecret)
      log(
        'warn',
        'There is no secret to encrypt credentials with, so after a restart each step waits for its user. Set AGENT_RUN_SECRET or "credentialKey".',
      );
    return (ownSecret ??= randomBytes(32).toString('base64'));
  }

  /** Newest first. */
  function keysOf({ site }: User): Buffer[] {
    const given = [[config.credentialKey ?? []].flat(), defaultSite.secrets, sites.get(site)?.secrets ?? []];
    return (given.find((secrets) => secrets.length > 0) ?? [madeUpSecret()]).map((secret) =>
      Buffer.from(hkdfSync('sha256', secret, '', 'agent-run credential', 32)),
    );
  }

  return {
    encrypt(user, credential) {
      const iv = randomBytes(ivBytes);
      const cipher = createCipheriv('aes-256-gcm', keysOf(user)[0] as Buffer, iv).setAAD(ownerOf(user));
      const body = [cipher.update(credential, 'utf8'), cipher.final()];
      return Buffer.concat([iv, cipher.getAuthTag(), ...body]).toString('base64url');
    },
    decrypt(user, encrypted) {
      const bytes = Buffer.from(encrypted, 'base64url');
      for (const key of keysOf(user)) {
        try {
          const decipher = createDecipheriv('aes-256-gcm', key, bytes.subarray(0, ivBytes), {
            authTagLength: tagBytes,
          });
          decipher.setAAD(ownerOf(user)).setAuthTag(bytes.subarray(ivBytes, ivBytes + tagBytes));
          return Buffer.concat([
            decipher.update(bytes.subarray(ivBytes + tagBytes)),
            decipher.final(),
          ]).toString();
        } catch {
          // An older key may fit.
        }
      }
      return undefined;
    },
  };
}
