// Reads an uploaded file, decides its type, and stores it.
import { randomUUID } from 'node:crypto';
import type { AttachedFile } from '@agent-run/protocol';
import type { Limits } from '../config/limits.ts';
import type { User } from '../config/types.ts';
import { Refusal } from '../util/errors.ts';
import { ownerId } from '../identity/tokens.ts';
import type { Db } from '../store/database.ts';
import { titled } from '../threads/titles.ts';
import type { Outline } from './files.ts';
import { binaryTypes, endings, tableEndings, textEndings, textType } from './types.ts';
import { day } from '../util/durations.ts';

/** An upload that is never sent is removed after this. */
const unsentMs = day;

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
