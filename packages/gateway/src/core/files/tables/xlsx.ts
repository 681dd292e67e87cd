import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setImmediate as breathe } from 'node:timers/promises';
import { unzipSync } from 'fflate';
import type { Limits } from '../../config/limits.ts';
import { Sheet, TableError } from './sheet.ts';
import { printWorkbook, type Printed } from './workbook-reader.ts';

const heapMegabytes = 512;
const mostSheets = 100;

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

/**
 * In another process: the reader fills in every empty cell up to the farthest one, so a few bytes can ask for
 * gigabytes, and running out of memory ends a whole process and not just a thread.
 */
async function readApart(bytes: Uint8Array, limits: Limits): Promise<Sheet[]> {
  const load = `require('node:module').createRequire(${JSON.stringify(import.meta.url)})`;
  const code = `(${String(printWorkbook)})(${load}, ${limits.batchColumns})`;
  const child = spawn(process.execPath, [`--max-old-space-size=${heapMegabytes}`, '--eval', code], {
    stdio: ['pipe', 'pipe', 'ignore'],
    env: { ...process.env, NODE_OPTIONS: '' },
    timeout: limits.toolMs,
  });
  const closed = once(child, 'close');
  closed.catch(() => {});
  // A child that ends early says why by how it ends.
  child.stdin.on('error', () => {}).end(bytes);

  const sheets: Sheet[] = [];
  let [size, lines] = [0, 0];
  try {
    for await (const line of createInterface(child.stdout)) {
      // One long text can be shared by any number of cells.
      if ((size += line.length) > limits.batchUnzippedBytes) throw tooLarge(limits);
      const printed = JSON.parse(line) as Printed;
      if (typeof printed !== 'string') sheets.at(-1)?.add(...printed);
      else if (sheets.push(new Sheet(limits, { name: printed.slice(0, 100) })) > mostSheets)
        throw new TableError(`it has more than ${mostSheets} sheets. Save the one that you need as CSV.`);
      if (++lines % 200 === 0) await breathe();
    }
    const [status, signal] = await closed;
    if (status === 0) return sheets;
    if (!signal) throw damaged();
    throw new TableError(
      'reading it takes too much time or memory. A stray cell far from the table can do that. Save the sheet as CSV.',
    );
  } finally {
    child.kill();
  }
}

/** One workbook at a time, so that memory stays bounded however many are sent. */
let turn: Promise<unknown> = Promise.resolve();

export async function readXlsx(bytes: Uint8Array, limits: Limits): Promise<Sheet[]> {
  if (unzippedSize(bytes) > limits.batchUnzippedBytes) throw tooLarge(limits);
  const sheets = turn.then(() => readApart(bytes, limits));
  turn = sheets.then(
    () => {},
    () => {},
  );
  return sheets;
}
