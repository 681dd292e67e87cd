import { randomUUID } from 'node:crypto';
import type { AttachedFile } from '@agent-run/protocol';
import type { Limits } from '../config/limits.ts';
import type { Image } from '../config/types.ts';
import { countBytes } from '../identity/quotas.ts';
import type { Draft } from '../threads/draft.ts';

/** Stores a tool's image with its thread, in place of `replaces`. One that is too large, or no plain picture, is left out. */
export function keepImage(
  draft: Draft,
  { data, mediaType }: Image,
  limits: Limits,
  replaces?: string,
): AttachedFile | undefined {
  const bytes = typeof data === 'string' ? Buffer.from(data, 'base64') : Buffer.from(data);
  if (
    !/^image\/(png|jpeg|gif|webp)$/.test(mediaType) ||
    bytes.length === 0 ||
    bytes.length > limits.fileBytes
  )
    return undefined;
  const { id: thread, site, user_id } = draft.base.row;
  const file = { id: randomUUID(), name: `image.${mediaType.slice(6)}`, type: mediaType, size: bytes.length };
  const { user } = draft.peek;
  draft.writes.push(async (db) => {
    if (user.visitor && !replaces) await countBytes(db, limits, user, bytes.length);
    if (replaces) await db.deleteFrom('files').where('id', '=', replaces).execute();
    await db
      .insertInto('files')
      .values({ ...file, thread, site, user_id, expires_at: null, data: bytes.toString('base64') })
      .execute();
  });
  return file;
}
