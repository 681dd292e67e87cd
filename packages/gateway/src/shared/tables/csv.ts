import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setImmediate } from 'node:timers/promises';
import { CsvError, parse, type InfoRecord, type Options } from 'csv-parse';
import { parse as parseAtOnce } from 'csv-parse/sync';
import type { Limits } from '../../core/config/limits.ts';
import { commonest, headerLines, Sheet, TableError } from './sheet.ts';

const chunkBytes = 16 * 1024;
const lineBytes = 128 * 1024;

const lenient: Options = {
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  relax_quotes: true,
  skip_empty_lines: true,
  ltrim: true,
};

/** The one that cuts most of the first lines into the same number of cells. */
function separatorOf(start: Buffer): string {
  const fits = [',', ';', '\t', '|'].map((delimiter) => {
    const options = { ...lenient, delimiter, to: headerLines, skip_records_with_error: true };
    const { value, times } = commonest(parseAtOnce(start, options).map(({ length }) => length));
    return { delimiter, value, times: value > 1 ? times : 0 };
  });
  return fits.toSorted((a, b) => b.times - a.times || b.value - a.value)[0]?.delimiter ?? ',';
}

/** A piece at a time, so that other streams get their turn. */
async function* pieces(bytes: Buffer): AsyncGenerator<Buffer> {
  for (let at = 0; at < bytes.length; at += chunkBytes) {
    await setImmediate();
    yield bytes.subarray(at, at + chunkBytes);
  }
}

export async function readCsv(text: string, limits: Limits): Promise<Sheet> {
  // Excel's own way to name the separator. It does not number that line.
  const [hint = '', named] = /^"?sep=(.)"?(?:\r\n?|\n)/i.exec(text) ?? [];
  const bytes = Buffer.from(text.slice(hint.length));
  const delimiter = named ?? separatorOf(bytes.subarray(0, chunkBytes));
  const sheet = new Sheet(limits, { separator: delimiter });
  const lineOf = (info: object): number => (info as InfoRecord).records + (info as InfoRecord).empty_lines;
  const parser = parse({
    ...lenient,
    delimiter,
    max_record_size: lineBytes,
    on_record(cells, info) {
      if (info.records - sheet.lines.length > 5 * limits.batchRows + headerLines)
        throw new TableError('it is mostly rows of empty cells. Delete them and save it again.');
      sheet.add({ n: lineOf(info), cells });
      return null;
    },
  });
  try {
    await pipeline(Readable.from(pieces(bytes)), parser.resume());
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const cause =
      error.code === 'CSV_MAX_RECORD_SIZE'
        ? `is longer than ${lineBytes} bytes, or opens a quote that is never closed`
        : 'has a quote that is not closed where its cell ends';
    throw new TableError(`line ${lineOf(error) + 1} ${cause}. Mend that line.`);
  }
  sheet.end();
  return sheet;
}
