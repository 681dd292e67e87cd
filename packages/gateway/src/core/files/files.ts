import type { AttachedFile, AttachmentRules } from '@agent-run/protocol';
import { sql } from 'kysely';
import type { Limits } from '../config/limits.ts';
import type { ReadyAgent, Settings } from '../settings/settings.ts';
import type { User } from '../config/types.ts';
import { Refusal } from '../util/errors.ts';
import { ownerId } from '../identity/tokens.ts';
import type { Db } from '../store/database.ts';
import { tableTypes } from './types.ts';

/** A table is stored as this, a line break and its bytes in base64, so that a model call reads only the start. */
export interface Outline {
  /** Tells a corrected file from the earlier one of the same name. */
  uploadedAt: number;
  sheets: unknown[];
}
const outlineChars = 64 * 1024;

/** Text is stored as JSON, a table as its `Outline` says, and all else in base64. */
export interface FileContent {
  type: string;
  data: string;
}

export interface FileReader {
  /** Media types and endings, as a file input's `accept` takes them. */
  types: string[];
  /** Throws a `Refusal` for a file that cannot be attached. */
  read(name: string, bytes: Uint8Array, limits: Limits): Promise<FileContent>;
}

/** What the user may attach for this agent, if anything. */
export function attachmentRules(
  { settings: { limits }, fileReader }: { settings: Settings; fileReader?: FileReader },
  { definition, relaysAnswers }: ReadyAgent,
  visitor: boolean,
): AttachmentRules | undefined {
  if (!fileReader || relaysAnswers || !(definition.attachments ?? !visitor)) return undefined;
  return { maxFiles: limits.filesPerMessage, maxBytes: limits.fileBytes, types: fileReader.types };
}

/** One table, or those of a thread, newest first. */
export async function findTables(
  db: Db,
  by: 'id' | 'thread',
  value: string,
): Promise<(Outline & Omit<AttachedFile, 'size'>)[]> {
  const rows = await db
    .selectFrom('files')
    .select(['id', 'name', 'type', sql<string>`substr(data, 1, ${sql.lit(outlineChars)})`.as('start')])
    .where(by, '=', value)
    .where('type', 'in', tableTypes)
    .execute();
  return rows
    .map(({ start, ...file }) => ({
      ...file,
      ...(JSON.parse(start.slice(0, start.indexOf('\n'))) as Outline),
    }))
    .toSorted((a, b) => b.uploadedAt - a.uploadedAt);
}

export async function tableBytes(db: Db, id: string): Promise<Uint8Array> {
  const { data } = await db.selectFrom('files').select('data').where('id', '=', id).executeTakeFirstOrThrow();
  return Buffer.from(data.slice(data.indexOf('\n') + 1), 'base64');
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
