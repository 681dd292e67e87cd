// Decides an uploaded file's type, and what is stored of it.
import type { Limits } from '../../core/config/limits.ts';
import type { FileContent, Outline } from '../../core/files/files.ts';
import { tableEndings, textType } from '../../core/files/types.ts';
import { Refusal } from '../../core/util/errors.ts';
import { binaryTypes, endings, textEndings } from './config.ts';

const unsupported = (name: string, why: string, code = 'file_type'): Refusal =>
  new Refusal(422, code, `"${name}" cannot be attached: ${why}`);

async function readContent(name: string, bytes: Uint8Array, limits: Limits): Promise<FileContent> {
  const ending = name.slice(name.lastIndexOf('.')).toLowerCase();
  let tableType = tableEndings[ending as keyof typeof tableEndings] as string | undefined;
  if (textEndings.includes(ending)) {
    const { text, encoding } = (await import('../../shared/text.ts')).decodeText(bytes);
    if (text.includes('\0')) throw unsupported(name, 'it is not text.');
    // Excel gives its "Unicode Text" and "Text (Tab delimited)" this ending.
    const isExcels = ending === '.txt' && !/^(ascii|utf-8)/.test(encoding) && /^.*\t/.test(text);
    // As JSON, so that any store can hold any character.
    if (!isExcels) return { type: textType, data: JSON.stringify(text) };
    tableType = tableEndings['.tsv'];
  }
  const base64 = Buffer.from(bytes).toString('base64');
  if (tableType) {
    const { outlineOf, readTable } = await import('../../shared/tables/read.ts');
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

export async function readUpload(name: string, bytes: Uint8Array, limits: Limits): Promise<FileContent> {
  if (bytes.length === 0) throw unsupported(name, 'it is empty.');
  return readContent(name, bytes, limits).catch((error: Error) => {
    throw error.name === 'TableError' ? unsupported(name, error.message, 'file_table') : error;
  });
}
