import { randomUUID } from 'node:crypto';
import type { AttachedFile } from '@agent-run/protocol';
import type { Limits } from '../config/limits.ts';
import type { User } from '../config/types.ts';
import { ownerId } from '../identity/tokens.ts';
import type { Db } from '../store/database.ts';
import { titled } from '../threads/titles.ts';
import { day } from '../util/durations.ts';
import type { FileReader } from './files.ts';

/** An upload that is never sent is removed after this. */
const unsentMs = day;

export async function storeUpload(
  db: Db,
  reader: FileReader,
  limits: Limits,
  user: User,
  givenName: string,
  bytes: Uint8Array,
): Promise<AttachedFile> {
  const name =
    titled(
      givenName
        .replace(/^.*[/\\]/, '')
        .replace(/\p{Cf}/gu, '')
        .slice(-100),
    ).title || 'file';
  const { type, data } = await reader.read(name, bytes, limits);
  const file = { id: randomUUID(), name, type, size: bytes.length };
  await db
    .insertInto('files')
    .values({
      ...file,
      data,
      site: user.site,
      user_id: ownerId(user),
      thread: null,
      expires_at: Date.now() + unsentMs,
    })
    .execute();
  return file;
}
