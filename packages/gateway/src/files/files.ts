import { randomUUID } from 'node:crypto';
import type { AttachedFile, AttachmentRules } from '@agent-run/protocol';
import type { Limits } from '../config/limits.ts';
import type { ReadyAgent } from '../config/settings.ts';
import type { User } from '../config/types.ts';
import { Refusal } from '../errors.ts';
import { ownerId } from '../identity/tokens.ts';
import type { Services } from '../services.ts';
import type { Db } from '../store/database.ts';
import { titled } from '../threads/titles.ts';

/** What every provider takes as it is. SVG is not among them: it is a document that can hold scripts. */
const binaryTypes = ['image/png', 'image/jpeg', 'image/gif', 'image/webp', 'application/pdf'];
const textEndings = ['.txt', '.md', '.csv', '.tsv', '.json', '.log'];
export const textType = 'text/plain';

/** An upload that is never sent is removed after this. */
const unsentMs = 24 * 3_600_000;

/** What the user may attach for this agent, if anything. */
export function attachmentRules(
  { definition }: ReadyAgent,
  limits: Limits,
  visitor: boolean,
): AttachmentRules | undefined {
  if (!(definition.attachments ?? !visitor)) return undefined;
  return {
    maxFiles: limits.filesPerMessage,
    maxBytes: limits.fileBytes,
    types: [...binaryTypes, ...textEndings],
  };
}

const unsupported = (name: string, why: string): Refusal =>
  new Refusal(422, 'file_type', `"${name}" cannot be attached: ${why}`);

/** The content decides the type, since a provider refuses a whole request over one mislabelled image. */
async function readUpload(name: string, bytes: Uint8Array): Promise<{ type: string; data: string }> {
  if (bytes.length === 0) throw unsupported(name, 'it is empty.');
  if (textEndings.some((ending) => name.toLowerCase().endsWith(ending))) {
    try {
      // As JSON, so that any store can hold any character.
      return {
        type: textType,
        data: JSON.stringify(new TextDecoder('utf-8', { fatal: true }).decode(bytes)),
      };
    } catch {
      throw unsupported(name, 'it is not UTF-8 text. Save it as UTF-8 and attach it again.');
    }
  }
  const { fileTypeFromBuffer } = await import('file-type');
  const type = (await fileTypeFromBuffer(bytes.subarray(0, 4100)).catch(() => undefined))?.mime;
  if (type && binaryTypes.includes(type)) return { type, data: Buffer.from(bytes).toString('base64') };
  throw unsupported(name, `use a PNG, JPEG, GIF, WebP or PDF, or text (${textEndings.join(', ')}).`);
}

export async function storeUpload(
  { store }: Services,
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
  const { type, data } = await readUpload(name, bytes);
  const file = { id: randomUUID(), name, type, size: bytes.length };
  await store.db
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

/** The user's own uploads, in the order given. A file belongs to the first thread that it is sent in. */
export async function findUploads(
  db: Db,
  user: User,
  thread: string,
  ids: string[],
): Promise<AttachedFile[]> {
  const rows = await db
    .selectFrom('files')
    .select(['id', 'name', 'type', 'size', 'thread'])
    .where('site', '=', user.site)
    .where('user_id', '=', ownerId(user))
    .where('id', 'in', ids)
    .execute();
  return ids.map((id) => {
    const row = rows.find((candidate) => candidate.id === id && (candidate.thread ?? thread) === thread);
    if (!row)
      throw new Refusal(422, 'file_not_found', 'An attached file is no longer there. Attach it again.');
    return { id, name: row.name, type: row.type, size: row.size };
  });
}
