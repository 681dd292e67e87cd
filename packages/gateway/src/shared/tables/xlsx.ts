import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { extname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { setImmediate } from 'node:timers/promises';
import { unzipSync } from 'fflate';
import type { Limits } from '../../core/config/limits.ts';
import { headerLines, Sheet, TableError, type Table } from './sheet.ts';
import type { Printed } from './types.ts';

const heapMegabytes = 512;
const mostSheets = 100;
/** It lies beside this file, in the source and in the built package. */
const reader = join(import.meta.dirname, `workbook-reader${extname(import.meta.filename)}`);

const damaged = (): TableError =>
  new TableError(
    'it is not a readable xlsx workbook. It may be damaged, have a password, or be an older .xls. Save it again as xlsx or CSV.',
  );
const tooLarge = ({ batchUnzippedBytes }: Limits): TableError =>
  new TableError(
    `it holds more than ${batchUnzippedBytes} bytes once unzipped. Save the one sheet as CSV, or split it (limits.batchUnzippedBytes).`,
  );

/** From the zip's directory alone. fflate unpacks no more of an entry than that declares. */
function unzippedSize(bytes: Uint8Array): number {
  let total = 0;
  try {
    unzipSync(bytes, { filter: ({ originalSize }) => ((total += originalSize), false) });
  } catch {
    throw damaged();
  }
  return total;
}

/** Puts together what the reader prints. A sheet that is past a limit does not keep the others from being read. */
async function collect(printed: AsyncIterable<string>, limits: Limits): Promise<Table> {
  const sheets = new Set<Sheet>();
  const unread: Table['unread'] = [];
  let current: Sheet | undefined;
  const withCurrent = (act: (sheet: Sheet) => void): void => {
    if (!current || !sheets.has(current)) return;
    try {
      act(current);
    } catch (error) {
      if (!(error instanceof TableError)) throw error;
      sheets.delete(current);
      unread.push({ name: current.origin.name ?? '', error });
    }
  };
  let [size, lines] = [0, 0];
  for await (const json of printed) {
    // One long text can be shared by any number of cells.
    if ((size += json.length) > limits.batchUnzippedBytes) throw tooLarge(limits);
    if (++lines % 200 === 0) await setImmediate();
    const item = JSON.parse(json) as Printed;
    if ('cells' in item) {
      withCurrent((sheet) => sheet.add(item));
      continue;
    }
    withCurrent((sheet) => sheet.end());
    const name = item.name.slice(0, 100);
    if (item.hidden) unread.push({ name });
    else sheets.add((current = new Sheet(limits, { name, hiddenColumns: item.hiddenColumns })));
    if (sheets.size + unread.length > mostSheets)
      throw new TableError(`it has more than ${mostSheets} sheets. Save the one that you need as CSV.`);
  }
  withCurrent((sheet) => sheet.end());
  return { sheets: [...sheets], unread };
}

/** In another process: unzipping would hold up every stream, and running out of memory ends a process and not just a thread. */
async function readApart(bytes: Uint8Array, limits: Limits): Promise<Table> {
  const most = [limits.batchRows + headerLines, limits.batchColumns].map(String);
  const child = spawn(process.execPath, [`--max-old-space-size=${heapMegabytes}`, reader, ...most], {
    stdio: ['pipe', 'pipe', 'ignore'],
    env: { ...process.env, NODE_OPTIONS: '' },
    timeout: limits.toolMs,
  });
  const closed = once(child, 'close');
  closed.catch(() => {});
  // A child that ends early says why by how it ends.
  child.stdin.on('error', () => {}).end(bytes);

  try {
    const table = await collect(createInterface(child.stdout), limits);
    const [status, signal] = await closed;
    if (status === 0) return table;
    if (!signal) throw damaged();
    throw new TableError('reading it takes too much time or memory. Save the sheet as CSV.');
  } finally {
    child.kill();
  }
}

/** One workbook at a time, so that memory stays bounded however many are sent. */
let turn: Promise<unknown> = Promise.resolve();

export async function readXlsx(bytes: Uint8Array, limits: Limits): Promise<Table> {
  if (unzippedSize(bytes) > limits.batchUnzippedBytes) throw tooLarge(limits);
  const table = turn.then(() => readApart(bytes, limits));
  turn = table.then(
    () => {},
    () => {},
  );
  return table;
}
