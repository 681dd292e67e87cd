import type { Unzipped } from 'fflate';
import type { Cell } from './sheet.ts';

/** A sheet's name, or a line of the sheet that was named last. */
export type Printed = string | [n: number, cells: Cell[]];

/**
 * Reads a workbook from stdin, and prints a line of JSON for each `Printed`. Its source is run in a process of its
 * own, so it may use nothing from outside itself.
 */
export async function printWorkbook(load: NodeJS.Require, mostColumns: number): Promise<void> {
  const { strFromU8, strToU8, unzipSync, zipSync } = load('fflate') as typeof import('fflate');
  const readWorkbook = load(
    'read-excel-file/universal',
  ) as typeof import('read-excel-file/universal').default;
  const { buffer } = load('node:stream/consumers') as typeof import('node:stream/consumers');
  const attribute = (tag: string, name: string): string | undefined =>
    new RegExp(`\\s${name}="([^"]*)"`).exec(tag)?.[1];

  /** The reader gives 123 for a number that its format shows as 00123, and nothing for #N/A. Both become text first. */
  function keepAsShown(files: Unzipped): Unzipped {
    const styles = strFromU8(files['xl/styles.xml'] ?? new Uint8Array());
    const formats = new Map(
      styles
        .match(/<numFmt\s[^>]*>/g)
        ?.map((tag) => [attribute(tag, 'numFmtId'), attribute(tag, 'formatCode')]),
    );
    const masks = (/<cellXfs[^]*<\/cellXfs>/.exec(styles)?.[0].match(/<xf\b[^>]*>/g) ?? []).map((tag) => {
      const mask = formats.get(attribute(tag, 'numFmtId'))?.replace(/\\|&quot;/g, '') ?? '';
      return /^0[-0 ]*0$/.test(mask) ? mask : undefined;
    });
    const asShown = (cell: string, tag: string, value: string): string => {
      const type = attribute(tag, 't') ?? 'n';
      const mask = type === 'n' && /^\d{1,15}$/.test(value) ? masks[Number(attribute(tag, 's'))] : undefined;
      const digits = value.padStart(mask?.match(/0/g)?.length ?? 0, '0').split('');
      const padded = digits.length > value.length && mask?.replace(/0/g, () => digits.shift() ?? '');
      const shown = type === 'e' ? value : padded;
      return shown ? `<c r="${attribute(tag, 'r')}" t="str"><v>${shown}</v>` : cell;
    };
    for (const [name, bytes] of Object.entries(files)) {
      if (!name.startsWith('xl/worksheets/')) continue;
      const cells = /(<c\s[^>]*>)(?:<f\b[^>]*\/>|<f\b[^<]*<\/f>)?<v>([^<]*)<\/v>/g;
      files[name] = strToU8(strFromU8(bytes).replace(cells, asShown));
    }
    return files;
  }

  function cellOf(value: unknown): Cell {
    if (typeof value === 'number' || typeof value === 'string') return value;
    if (!(value instanceof Date)) return typeof value === 'boolean' ? String(value) : '';
    // A workbook has no time zones, and a time of day alone falls on the day before its calendar starts.
    const written = new Date(Math.round(value.getTime() / 1000) * 1000).toJSON() ?? '#VALUE!';
    return written.slice(0, 19).replace(/^1899-12-3[01]T|T00:00:00$/, '');
  }

  const files = unzipSync(await buffer(process.stdin), { filter: ({ name }) => /\.(xml|rels)$/.test(name) });
  const print = (item: Printed): boolean => process.stdout.write(`${JSON.stringify(item)}\n`);
  for (const { sheet, data } of await readWorkbook(new Blob([zipSync(keepAsShown(files), { level: 0 })]))) {
    print(sheet);
    for (const [index, row] of data.entries()) {
      const width = row.findLastIndex((value) => value !== null) + 1;
      // What lies past the limit only has to show that it does.
      const cells = width > mostColumns ? [...Array<string>(mostColumns).fill(''), '…'] : row.slice(0, width);
      if (width > 0 && !print([index + 1, cells.map(cellOf)]))
        await new Promise((resolve) => process.stdout.once('drain', resolve));
    }
  }
}
