import { constants } from 'node:fs';
import { lstat, readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { formatOfName } from '../extract/formats.ts';
import { Unreadable, type Format } from '../extract/types.ts';
import { bytesFor, limits, tooLarge } from '../limits.ts';
import type { Source } from '../sources.ts';
import { exclusionsOf } from './addresses.ts';
import { leftOut, visitOf, type Known, type Visit } from './pages.ts';
import { isFull, overLimit, type Reading } from './reading.ts';

export interface File {
  file: string;
  url: string;
  format: Format;
}

/** The system's own words would show an editor the server's paths. */
const refused =
  (what: string) =>
  (error: NodeJS.ErrnoException): never => {
    throw new Unreadable(
      `${what} ${error.code === 'ENOENT' ? 'is not there' : `could not be opened (${error.code})`}.`,
    );
  };

/** Site generators publish `guide/setup.md` as `guide/setup`, and `guide/index.md` as `guide/`. */
function addressOf({ baseURL }: Source, path: string): string {
  if (!baseURL) return path;
  return `${baseURL.replace(/\/*$/, '/')}${path.replace(/((?<=^|\/)index)?\.(mdx?|markdown)$/i, '')}`;
}

/** One more than `maxPages` at most. It enters no hidden folder and no link, which could lead anywhere. */
export async function filesOf(source: Source): Promise<File[]> {
  const isExcluded = exclusionsOf(source);
  const files = new Map<string, File>();
  const folders = [{ folder: source.address, prefix: '' }];
  for (const { folder, prefix } of folders) {
    const entries = await readdir(folder, { withFileTypes: true }).catch(
      refused(`The folder ${prefix}`.trim()),
    );
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const [file, path] = [join(folder, entry.name), prefix + encodeURIComponent(entry.name)];
      const [format, url] = [formatOfName(entry.name), addressOf(source, path)];
      if (/^\.|^node_modules$/.test(entry.name) || path.length > limits.addressChars) continue;
      if (isExcluded(entry.isDirectory() ? `/${path}/` : `/${path}`)) continue;
      if (entry.isDirectory()) folders.push({ folder: file, prefix: `${path}/` });
      else if (format) files.set(url, { file, url, format });
      if (files.size > source.maxPages) return [...files.values()];
    }
  }
  return [...files.values()];
}

/** Nothing, if the file is as it was. */
async function look(
  { parser, isAsked }: Reading,
  { file, url, format }: File,
  known?: Known,
): Promise<Visit | undefined> {
  let modified: string | undefined;
  try {
    const stats = await lstat(file).catch(refused('The file'));
    modified = `${stats.ctimeMs} ${stats.size}`;
    if (modified === known?.memo.modified && !(isAsked && known.state === 'failed')) return undefined;
    if (!stats.isFile()) return leftOut('It is a link, or not a plain file.', { modified });
    if (stats.size > bytesFor(format)) throw new Unreadable(tooLarge(format));
    const bytes = await readFile(file, { flag: constants.O_RDONLY | constants.O_NOFOLLOW }).catch(
      refused('The file'),
    );
    return visitOf(await parser.page({ bytes, format, url }), { modified });
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return { state: 'failed', cause: error.message, memo: { modified } };
  }
}

/** Gives what kept it from being whole, if anything did. Rejects if the folder could not be listed. */
export async function readFolder(reading: Reading): Promise<string | undefined> {
  const { source, pages, progress, startedAt, signal } = reading;
  const files = await filesOf(source);
  const read = new Set<string>();
  let passages = 0;
  progress.total = Math.min(files.length, source.maxPages);
  for (const file of files) {
    if (isFull(source, read.size, passages)) break;
    signal.throwIfAborted();
    const known = await pages.get(file.url);
    const seen = await look(reading, file, known);
    if (seen) await pages.save(file.url, seen, Date.now());
    passages += (seen ?? known)?.memo.passages ?? 0;
    progress.done = read.add(file.url).size;
  }
  await pages.sweep(read, startedAt, signal);
  if (files.length === 0) return 'The folder has no HTML, Markdown, text or PDF file.';
  return files.length > read.size ? overLimit(source) : undefined;
}
