import * as fc from 'fast-check';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import writeWorkbook from 'write-excel-file/node';
import { z } from 'zod';
import { defaultLimits } from '../../../core/config/limits.ts';
import { xlsxType } from '../../../core/files/types.ts';
import { setUp } from '../../../testing/gateway.ts';
import { scriptedModel } from '../../../testing/model.ts';
import { readyTool } from '../../../core/tools/tool.ts';
import { mapRows } from './mapping.ts';
import { upload } from '../testing.ts';
import { readTable } from '../../../shared/tables/read.ts';

/** Each row's values, or its line and problem. The columns are headed like the fields. */
async function read(file, shape = { id: z.string(), n: z.number() }, request = {}) {
  const isText = typeof file === 'string';
  const sheets = await readTable(
    isText ? 'text/csv' : xlsxType,
    isText ? Buffer.from(file) : file,
    defaultLimits,
  );
  const columns = Object.fromEntries(Object.keys(shape).map((name) => [name, name]));
  const mapped = await mapRows(
    sheets,
    { file: 'f', columns, ...request },
    readyTool('t', { input: z.object(shape) }),
  );
  return mapped.lines
    .map((line) => mapped.read(line))
    .map(({ line, input, problem }) => (problem ? `${line} ${problem.message}` : Object.values(input)));
}
const says = (text) => expect.stringContaining(text);
const workbook = (sheets) =>
  writeWorkbook(Object.entries(sheets).map(([sheet, data]) => ({ sheet, data }))).toBuffer();

async function edited(change) {
  const files = unzipSync(
    await workbook({
      A: [
        ['id', 'n'],
        ['a', 1],
      ],
    }),
  );
  const path = 'xl/worksheets/sheet1.xml';
  return zipSync({ ...files, [path]: strToU8(change(strFromU8(files[path]))) });
}
const withRow = (xml) => edited((sheet) => sheet.replace('</sheetData>', `${xml}</sheetData>`));

describe('a CSV file', () => {
  it.each([
    '\ufeffID , N \r\n007,1234.5\r\n12345678901234567890,-2',
    'Price list\n\nExported,today,by me\nid,n,,\n007,"1,234.50",,\n,,,\n  \n12345678901234567890,(2),,\n',
    'sep=;\rid;n\r007;1.234,5\r12345678901234567890;−2\r',
    'n\tid\tnote\n1 234,5\t="007"\t5" pipe\n２-\t12345678901234567890\n',
    'id, n\n"007", "$1,234.50"\n"12345678901234567890", -$2\n',
  ])('gives the same rows however it was saved (%#)', async (file) => {
    expect(await read(file)).toEqual([
      ['007', 1234.5],
      ['12345678901234567890', -2],
    ]);
  });

  it('keeps any text and any number', async () => {
    const text = fc
      .string({ unit: fc.constantFrom('a', '0', ',', ';', '"', '\n', ' ', '\t', '|', '한', '😀') })
      .map((inner) => `<${inner}>`);
    const rows = fc.array(
      fc.tuple(
        text,
        fc.integer().map((cents) => cents / 100),
      ),
      { minLength: 1 },
    );
    await fc.assert(
      fc.asyncProperty(rows, async (given) => {
        expect(
          await read(['id,n', ...given.map(([id, n]) => `"${id.replaceAll('"', '""')}",${n}`)].join('\n')),
        ).toEqual(given);
      }),
      { seed: 6, numRuns: 100 },
    );
  });

  it.each([
    ['id;n\na;1.234', {}, [says('could be 1.234 or 1234')]],
    ['id,n\na,"1,234"', {}, [says('could be 1234 or 1.234')]],
    ['id,n\na,1.234', {}, [['a', 1.234]]],
    ['id;n\na;1.234', { decimal: ',' }, [['a', 1234]]],
    [
      'id;n\na;1.234\nb;0,5',
      {},
      [
        ['a', 1234],
        ['b', 0.5],
      ],
    ],
    ['id;n\na;1.234\nb;0,5\nc;0.5', {}, [says('could be'), ['b', 0.5], ['c', 0.5]]],
    ['id,n\na,$1\nb,€1', { currency: '$' }, [['a', 1], says('is not in $')]],
    [
      'id,n\na,12,5\n\nb,5%\nc,2²\nd,',
      {},
      [
        says('2 It has more cells'),
        says('4 n: "5%" could be 5 or 0.05'),
        says('not a number'),
        '6 n is empty.',
      ],
    ],
    ['id,n\n1.23457E+19,1\na,9007199254740993', {}, [says('lost digits'), says('too large')]],
    [
      'id,n\nTotal,1\nid,n\n#N/A,1\nTotal,2',
      {},
      [['Total', 1], says('repeats the header'), says("spreadsheet's error"), says('row of totals')],
    ],
    [
      'kind,id,n\nTea,a,1\nTea,b,2\nTea,Total,3\nMug,c,4\nMug,Subtotal,4\nGym,Total,9',
      {},
      [['a', 1], ['b', 2], says('row of totals'), ['c', 4], says('row of totals'), ['Total', 9]],
    ],
    ['id,n,m\n1,1,4\n2,2,5\n,3,9', {}, [['1', 1], ['2', 2], says('row of totals')]],
    ['a,1.50\nb,2', { columns: { id: '#1', n: '#2' } }, [says('1 It is read as the header'), ['b', 2]]],
    ['id,2027\nb,2', { columns: { id: 'id', n: '2027' } }, [['b', 2]]],
  ])('guesses nothing (%j, %j)', async (file, request, rows) => {
    expect(await read(file, undefined, request)).toEqual(rows);
  });

  it.each([
    ['12,000원', 12_000],
    ['₩8,500', 8500],
    ['\\1,200', 1200],
    ['1,200円', 1200],
    ['$1,200', 1200],
    ['USD 4.50', 4.5],
    ['R$ 1.234,50', 1234.5],
    ['399,00 €', 399],
    ["CHF 1'234.50", 1234.5],
    ['12,50 kr.', 12.5],
    ['Rs.50', 50],
    ['ر.س.\u200f ١٢٫٥٠٠', 12.5],
    ['$ (12.00)', -12],
    ['-€3', -3],
    ['$ -', 0],
    ['.5', 0.5],
    ['1.5E+03', 1500],
    ...['5 kg', '5 PCS', '12K', '1만원', '5-10', '--5', '(5', '-', '<5', '$5%', '1 constructor'].map(
      (text) => [text],
    ),
  ])('reads the number %s', async (text, number) => {
    expect(await read(`id;n\na;${text}`)).toEqual([
      number === undefined ? says('not a number') : ['a', number],
    ]);
  });

  it.each([
    '31-Jan-27',
    'Jan 31, 2027',
    'Sunday, January 31st, 2027',
    '31. Januar 2027',
    '31 de enero de 2027',
    '1/31/27',
    '31.01.27',
    '1/31/2027 2:30 PM',
    '2027-01-31 00:00:00',
    '2027-01-31T00:00:00.000Z',
    '2027년 1월 31일',
    '2027年1月31日(日)',
    '2027. 1. 31.',
    '20270131',
    '٣١/٠١/٢٠٢٧',
    '31 يناير 2027',
  ])('reads the date %s', async (text) => {
    expect(await read(`d;x\n${text};`, { d: z.iso.date() })).toEqual([['2027-01-31']]);
  });

  it.each([
    ['d\n27-01-31', 'could be 2031-01-27 or 2027-01-31'],
    ['d,날짜\n27.01.31,', 'could be 2031-01-27 or 2027-01-31'],
    ['d\nJan-27', 'not a date'],
    ['d\n46388', 'not a date'],
    ['d\n2027-01-31T23:00:00-05:00', 'not a date'],
  ])('makes up no date (%j)', async (file, cause) => {
    expect(await read(file, { d: z.iso.date() })).toEqual([says(cause)]);
  });

  it('reads a date only if its order is known', async () => {
    const dates = (file, request) =>
      read(`d\n${file}`, { d: z.iso.date() }, request).then((rows) => rows.flat());
    expect(await dates('01/02/2025\n2025/2/30')).toEqual([
      says('2025-02-01 or 2025-01-02'),
      says('not a date'),
    ]);
    expect(await dates('01/02/2025\n13.2.2025')).toEqual(['2025-02-01', '2025-02-13']);
    expect(await dates('01/02/2025', { dates: 'month-first' })).toEqual(['2025-01-02']);
  });

  it('reads yes and no as Excel and its users write them', async () => {
    expect((await read('b\nWAHR\nFAUX\n예\nいいえ', { b: z.boolean() })).flat()).toEqual([
      true,
      false,
      true,
      false,
    ]);
  });

  it('leaves out a text that was saved as question marks', async () => {
    expect(await read('id,n\n?? ??,1\nWhy?,2')).toEqual([says('could not be read'), ['Why?', 2]]);
  });

  it('fills each kind of field', async () => {
    const shape = {
      a: z.enum(['Red']),
      b: z.boolean(),
      c: z.array(z.int()),
      d: z.int().nullable(),
      e: z.int().optional(),
      f: z.literal([1, 2]),
    };
    expect(await read('a,b,c,d,e,f\nRED,Yes,[1],,,2', shape)).toEqual([['Red', true, [1], null, 2]]);
  });
});

describe('a workbook', () => {
  it('gives cells as they are shown, from the sheet that has the columns', async () => {
    const day = { value: new Date('2025-03-04'), format: 'dd/mm/yyyy' };
    const file = await workbook({
      Notes: [['Read me']],
      Data: [
        [],
        ['id', 'n', 'd'],
        [{ value: 123, format: '00000' }, 0.1 + 0.2, day],
        ['007', 1.234, day],
        [1234567890123450000, 1, day],
      ],
    });
    expect(await read(file, { id: z.string(), n: z.number(), d: z.iso.date() })).toEqual([
      ['00123', 0.3, '2025-03-04'],
      ['007', 1.234, '2025-03-04'],
      says('5 id: "1234567890123450000" has lost digits'),
    ]);
  });

  it("does not take a formula's error for an empty cell", async () => {
    const file = await withRow(
      '<row r="3"><c r="A3"><v>5</v></c><c r="B3" t="e"><f>1/0</f><v>#DIV/0!</v></c></row>',
    );
    expect(await read(file, { id: z.string(), n: z.number().optional() })).toEqual([
      ['a', 1],
      says("spreadsheet's error"),
    ]);
  });

  it('needs a sheet named where several fit', async () => {
    const file = await workbook({
      May: [
        ['id', 'n'],
        ['a', 1],
      ],
      June: [
        ['id', 'n'],
        ['b', 2],
      ],
    });
    await expect(read(file)).rejects.toThrow('"May", "June" all have these columns');
    expect(await read(file, undefined, { sheet: 'june' })).toEqual([['b', 2]]);
  });
});

it.each([
  ['a.csv', () => 'id,n\na,1\n"b,2\nc,3', 'line 3 has a quote that is not closed'],
  ['a.csv', () => withRow(''), 'it is not text'],
  ['a.csv', () => ',,\n \n', 'it is empty'],
  ['a.csv', () => `id\n${'a\n'.repeat(4)}`, 'more than 3 rows'],
  ['a.csv', () => 'a,b,c,d,e', 'more than 4 columns'],
  ['a.xlsx', () => 'id,n', 'not a readable xlsx'],
  ['a.xlsx', () => zipSync({ 'a.xml': strToU8('<a/>') }), 'not a readable xlsx'],
  ['a.xlsx', () => withRow('<row r="3"><c r="Z3"><v>1</v></c></row>'), 'line 3 has more than 4 columns'],
  ['a.xlsx', () => withRow(' '.repeat(100_000)), 'once unzipped'],
])('an upload is refused with the cause (%s, %#)', async (name, make, cause) => {
  const limits = { batchRows: 3, batchColumns: 4, batchUnzippedBytes: 100_000 };
  const { user } = await setUp({ model: scriptedModel() }, { limits });
  expect(await upload(user, name, await make())).toMatchObject({
    status: 422,
    error: { message: says(cause) },
  });
});

it('names a stray cell in the farthest corner', async () => {
  const { user } = await setUp({ model: scriptedModel() });
  const file = await withRow('<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>');
  expect((await upload(user, 'a.xlsx', file)).error.message).toContain(
    'line 1048576 has more than 200 columns',
  );
});
