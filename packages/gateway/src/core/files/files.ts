import { randomUUID } from 'node:crypto';
import type { AttachedFile, AttachmentRules } from '@agent-run/protocol';
import { sql } from 'kysely';
import type { Limits } from '../config/limits.ts';
import type { ReadyAgent } from '../settings/settings.ts';
import type { User } from '../config/types.ts';
import { Refusal } from '../util/errors.ts';
import { ownerId } from '../identity/tokens.ts';
import type { Db } from '../store/database.ts';
import { titled } from '../threads/titles.ts';
import { tableEndings, tableTypes } from './types.ts';

/** What every provider takes as it is. SVG is not among them: it is a document that can hold scripts. */
const binaryTypes = ['image/png', 'image/jpeg', 'image/gif', 'image/webp', 'application/pdf'];
const textEndings = ['.txt', '.md', '.json', '.log'];
export const textType = 'text/plain';
const endings = [...textEndings, ...Object.keys(tableEndings)];

/** A table is stored as this, a line break and its bytes in base64, so that a model call reads only the start. */
export interface Outline {
  /** Tells a corrected file from the earlier one of the same name. */
  uploadedAt: number;
  sheets: unknown[];
}
const outlineChars = 64 * 1024;

/** An upload that is never sent is removed after this. */
const unsentMs = 24 * 3_600_000;

/** What the user may attach for this agent, if anything. */
export function attachmentRules(
  { definition }: ReadyAgent,
  limits: Limits,
  visitor: boolean,
): AttachmentRules | undefined {
  if (!definition.model || !(definition.attachments ?? !visitor)) return undefined;
  return {
    maxFiles: limits.filesPerMessage,
    maxBytes: limits.fileBytes,
    types: [...binaryTypes, ...endings],
  };
}

const unsupported = (name: string, why: string, code = 'file_type'): Refusal =>
  new Refusal(422, code, `"${name}" cannot be attached: ${why}`);

async function readContent(
  name: string,
  bytes: Uint8Array,
  limits: Limits,
): Promise<{ type: string; data: string }> {
  const ending = name.slice(name.lastIndexOf('.')).toLowerCase();
  let tableType = tableEndings[ending as keyof typeof tableEndings] as string | undefined;
  if (textEndings.includes(ending)) {
    const { text, encoding } = (await import('./text.ts')).decodeText(bytes);
    if (text.includes('\0')) throw unsupported(name, 'it is not text.');
    // Excel gives its "Unicode Text" and "Text (Tab delimited)" this ending.
    const isExcels = ending === '.txt' && !/^(ascii|utf-8)/.test(encoding) && /^.*\t/.test(text);
    // As JSON, so that any store can hold any character.
    if (!isExcels) return { type: textType, data: JSON.stringify(text) };
    tableType = tableEndings['.tsv'];
  }
  const base64 = Buffer.from(bytes).toString('base64');
  if (tableType) {
    const { outlineOf, readTable } = await import('./tables/read.ts');
    const sheets = outlineOf(await readTable(tableType, bytes, limits));
    return {
      type: tableType,
      data: `${JSON.stringify({ uploadedAt: Date.now(), sheets } satisfies Outline)}\n${base64}`,
    };
  }
  // The content decides the type, since a provider refuses a whole request over one mislabelled image.
  const { fileTypeFromBuffer } = await import('file-type');
  const type = (await fileTypeFromBuffer(bytes.subarray(0, 4100)).catch(() => undefined))?.mime;
  if (type && binaryTypes.includes(type)) return { type, data: base64 };
  throw unsupported(name, `use a PNG, JPEG, GIF, WebP or PDF, or text or a table (${endings.join(', ')}).`);
}

async function readUpload(name: string, bytes: Uint8Array, limits: Limits): ReturnType<typeof readContent> {
  if (bytes.length === 0) throw unsupported(name, 'it is empty.');
  return readContent(name, bytes, limits).catch((error: Error) => {
    throw error.name === 'TableError' ? unsupported(name, error.message, 'file_table') : error;
  });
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

export async function storeUpload(
  db: Db,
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
  const { type, data } = await readUpload(name, bytes, limits);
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
