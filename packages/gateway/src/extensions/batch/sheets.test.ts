// A row runs with what the sheet shows, or is left out with its cause in view.
import iconv from 'iconv-lite';
import { describe, expect, it } from 'vitest';
import { ToolError, z } from '../../index.ts';
import { setUp, spyTool } from '../../testing/gateway.ts';
import { call, scriptedModel } from '../../testing/model.ts';
import { workbook } from '../../testing/workbook.ts';
import { rowsOf, upload } from './testing.ts';

const [text, number, date] = [z.string(), z.number(), z.iso.date()];
const csv = (...lines) => `${lines.join('\r\n')}\r\n`;
const as = (format, value) => ({ format, value });
const sheet = (...rows) => workbook({ Sheet1: [['sku', 'price'], ...rows] });

/** Attaches the file, and has the model map each field to the column of its name. */
async function attach(file, shape = { sku: text, price: number }, { request, tool: given, name } = {}) {
  name ??= file[0] === 0x50 && file[1] === 0x4b ? 'a.xlsx' : 'a.csv';
  const columns = Object.fromEntries(Object.keys(shape).map((field) => [field, field]));
  let input = { file: name, columns, ...request };
  const tool = spyTool({ input: z.object(shape), batch: true, ...given });
  const model = scriptedModel(call('t_batch', input), 'Done.');
  const setup = await setUp({ model, tools: { t: tool } }, { limits: { batchConcurrency: 1 } });
  const { user } = setup;
  const { id } = await upload(user, name, file);
  let run = await user.do({ type: 'send', agent: 'main', text: 'Go', files: [id] });
  const batch = {
    ...setup,
    model,
    run: () => run,
    preview: () => run.approvals.at(-1).preview,
    /** "3 hidden" for each row that will not run. */
    leftOut: async () =>
      (await rowsOf(user, '?only=invalid')).rows.map(
        ({ line, problem }) => `${line} ${problem.causes?.map(({ code }) => code).join() ?? problem.message}`,
      ),
    async revise(change) {
      input = { ...input, ...change };
      run = await user.do({ type: 'revise', approval: run.approvals.at(-1).id, input });
      expect(tool.inputs).toEqual([]);
    },
    /** Approves, and gives what the tool got. */
    async ran() {
      await user.approve();
      return tool.inputs.map(Object.values);
    },
  };
  return batch;
}

describe('an encoding', () => {
  const names = { sku: text, name: text };

  it.each([
    ['커피 원두', 'CP949'],
    ['똠방각하 커피', 'CP949'],
    ['コーヒー豆 ①', 'CP932'],
    ['قهوة عربية', 'Windows-1256'],
    ['Café crème 5 €', 'Windows-1252'],
  ])('of Excel’s plain CSV is guessed, named and sampled: %s', async (name, encoding) => {
    const batch = await attach(iconv.encode(csv('sku,name', `A1,${name}`), encoding), names);
    expect(batch.model.heard().join()).toContain(name);
    expect(batch.preview().source.encoding).toEqual({ name: encoding, sample: [name] });
    expect(await batch.ran()).toEqual([['A1', name]]);
  });

  it('keeps the pound sign of a British file', async () => {
    const batch = await attach(iconv.encode(csv('sku,price', 'A1,£12.50'), 'cp1252'));
    expect(batch.preview().source).toMatchObject({
      encoding: { sample: ['£12.50'] },
      fields: [{}, { currency: '£' }],
    });
    expect(await batch.ran()).toEqual([['A1', 12.5]]);
  });

  it.each([
    ['a.csv', 'utf16', 'sku\tname\r\nA1\tCafe\r\n', 'Cafe'],
    ['a.txt', 'utf16', 'sku\tname\r\nA1\t커피\r\n', '커피'],
    ['a.csv', 'utf8', '\ufeffsku,name\nA1,Café', 'Café'],
    ['a.csv', 'utf8', 'BMI,sku,name\n20,A1,Café', 'Café'],
    ['a.csv', 'utf8', `sku,name,x\nA1,${'a'.repeat(99)}é,${'x'.repeat(9)}`, `${'a'.repeat(99)}é`],
  ])('that the bytes prove is no question (%s in %s, %#)', async (name, encoding, content, value) => {
    const batch = await attach(iconv.encode(content, encoding), names, { name });
    expect(batch.preview().source.encoding).toBeUndefined();
    expect(await batch.ran()).toEqual([['A1', value]]);
  });

  it('can be changed in the approval, with the headers that it changes', async () => {
    const file = iconv.encode(csv('sku,Ilość', 'A1,Żółć'), 'cp1250');
    const columns = { sku: '#1', name: '#2' };
    const batch = await attach(file, names, { request: { columns } });
    expect(batch.preview().source.encoding.sample).not.toContain('Żółć');
    await batch.revise({ encoding: 'Windows-1250' });
    expect(batch.preview().source.encoding).toEqual({ name: 'Windows-1250', sample: ['Ilość', 'Żółć'] });
    expect(await batch.ran()).toEqual([['A1', 'Żółć']]);
  });

  it('that does not fit a cell leaves its row out', async () => {
    const file = Buffer.concat([Buffer.from(csv('sku,name', 'A1,Tea')), iconv.encode('A2,Café\n', 'cp1252')]);
    expect(await (await attach(file, names, { request: { encoding: 'UTF-8' } })).leftOut()).toEqual([
      '3 garbled',
    ]);
  });

  it.each(['utf16', 'cp949'])('%s is read in a text attachment too', async (encoding) => {
    const batch = await attach(iconv.encode('커피 원두를 주문합니다.', encoding), names, {
      name: 'note.txt',
    });
    expect(batch.model.heard().join()).toContain('커피 원두를 주문합니다.');
  });
});

describe('a percentage', () => {
  it.each([
    ['a workbook', sheet(['A1', as(9, 0.15)], ['A2', as('0.0"%"', 5)], ['A3', 20]), 'points', [15, 5, 20]],
    ['a CSV file', csv('sku,price', 'A1,15%', 'A2,5 %', 'A3,20'), 'fraction', [0.15, 0.05, 20]],
  ])(
    'in %s is left out until the person says which number is meant',
    async (_name, file, percent, prices) => {
      const batch = await attach(file);
      expect(await batch.leftOut()).toEqual(['2 which_number', '3 which_number']);
      expect((await rowsOf(batch.user)).rows[0].input.price).toBe('15%');
      const options = [
        { value: 'points', gives: 15 },
        { value: 'fraction', gives: 0.15 },
      ];
      expect(batch.preview().source.choices).toEqual([
        { name: 'percent', column: 'price', cell: '15%', options },
      ]);
      await batch.revise({ percent });
      expect(batch.preview().source.choices).toMatchObject([{ chosen: percent }]);
      expect((await batch.ran()).map(([, price]) => price)).toEqual(prices);
    },
  );

  it('is asked about even if no row can run without the answer, but not of staff', async () => {
    const file = csv('sku,price', 'A1,15%');
    expect((await attach(file)).preview()).toMatchObject({ rows: 0, invalid: 1 });
    const { run } = await attach(file, undefined, { tool: { approver: 'finance' } });
    expect(run()).toMatchObject({ approvals: [], steps: [{ error: { code: 'no_valid_rows' } }] });
  });
});

describe('a workbook’s formats', () => {
  it('make ids', async () => {
    const ids = [
      as('"SKU-"0000', 42),
      as('00000', 501),
      as('0000000000000;@', 12_345_678_905),
      4_006_381_333_931,
    ];
    const batch = await attach(sheet(...[...ids, as(2, 1.1), 1.2345678901234e18].map((id) => [id, 1])));
    expect(await batch.leftOut()).toEqual(['7 lost_digits']);
    expect((await batch.ran()).map(([sku]) => sku)).toEqual([
      'SKU-0042',
      '00501',
      '0012345678905',
      '4006381333931',
      '1.10',
    ]);
  });

  it('round numbers, and the approval says so', async () => {
    const accounting = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)';
    const prices = [
      { ...as(2, 21.989), formula: '19.99*1.1' },
      as(2, 0.1 + 0.2),
      as(accounting, -1234.5),
      as(accounting, 0),
    ];
    const batch = await attach(
      sheet(...[...prices, as('[$-407]#,##0.000', 1.234), as('# ?/?', 1.5)].map((price) => ['A', price])),
    );
    expect(batch.preview().rounded).toEqual({ rows: 1, exact: 21.989, value: 21.99 });
    expect((await batch.ran()).map(([, price]) => price)).toEqual([21.99, 0.3, -1234.5, 0, 1.234, 1.5]);
  });

  it('tell days, times and durations apart', async () => {
    const korean = as('yyyy"년"\\ m"월"\\ d"일";@', 46_388);
    const cells = [
      as(14, 46_388.5),
      korean,
      as(31, 46_388),
      as(22, 46_388.5),
      as(20, 0.375),
      as(46, 1.5),
      as(17, 46_388),
    ];
    const batch = await attach(sheet(...cells.map((cell) => [cell, as('[h]', 1.5)])));
    const day = '2027-01-01';
    expect(await batch.ran()).toEqual(
      [day, day, day, `${day}T12:00:00`, '09:00:00', '36:00:00', 'Jan-27'].map((sku) => [sku, 36]),
    );
  });

  it('give no number where the sheet shows none', async () => {
    const cells = [
      as('#,##0,"K"', 12_345),
      as(';;;', 5),
      as(14, 46_388),
      as(46, 1.5),
      { formula: 'A1*2' },
      1,
    ];
    const batch = await attach(sheet(...cells.map((cell) => ['A', cell])));
    expect(await batch.leftOut()).toEqual([
      '2 not_number',
      '3 empty',
      '4 not_number',
      '5 not_number',
      '6 not_calculated',
    ]);
  });

  it.each(['date1904="true"', 'date1904="1"'])('count days from 1904 with %s', async (properties) => {
    const file = workbook(
      {
        A: [
          ['day', 'took'],
          [as(14, 44_926), as(46, 1.5)],
        ],
      },
      { properties },
    );
    expect(await (await attach(file, { day: date, took: text })).ran()).toEqual([['2027-01-01', '36:00:00']]);
  });

  it('are read from XML with prefixes, inline texts and reading aids', async () => {
    const inline = {
      xml: 't="inlineStr"><is><r><t>珈</t></r><r><t>琲_x000D_</t></r><rPh><t>コーヒー</t></rPh></is>',
    };
    const file = workbook(
      {
        A: [
          ['sku', 'price'],
          [as('00000', 2134), 1],
          [inline, 2],
        ],
      },
      { prefixed: true },
    );
    expect(await (await attach(file)).ran()).toEqual([
      ['02134', 1],
      ['珈琲', 2],
    ]);
  });
});

describe('what a workbook hides', () => {
  const rows = [
    ['sku', 'price'],
    ['A1', 10],
    ['GONE2', 20],
    ['GONE3', 30],
    ['A4', 40],
  ];

  it('is left out, if it is a row', async () => {
    const batch = await attach(workbook({ A: { rows, hidden: [3, 4] } }));
    expect(batch.preview().leftOut).toMatchObject([
      { rows: 2, lines: [3, 4], problem: { causes: [{ code: 'hidden' }] } },
    ]);
    expect(batch.model.heard().join()).not.toContain('GONE');
    expect(await batch.ran()).toEqual([
      ['A1', 10],
      ['A4', 40],
    ]);
  });

  it.each(['hidden', 'veryHidden'])('is left out, if it is a sheet (%s)', async (state) => {
    const file = workbook({ Wholesale: { rows, state }, Prices: [rows[0], ['A1', 99]] });
    const batch = await attach(file);
    expect(batch.preview()).toMatchObject({
      sheet: 'Prices',
      source: { unread: [{ name: 'Wholesale', cause: 'hidden' }] },
    });
    expect(await batch.ran()).toEqual([['A1', 99]]);
    const named = await attach(file, undefined, { request: { sheet: 'Wholesale' } });
    expect(named.model.heard().join()).toContain('"Wholesale" is not read, since it is hidden');
  });

  it('is left out, if it is a column', async () => {
    const before = '<cols><col min="2" max="2" hidden="true"/></cols>';
    const batch = await attach(
      workbook({
        A: {
          before,
          rows: [
            ['sku', 'price', 'price'],
            ['A1', 5, 9],
          ],
        },
      }),
    );
    expect(batch.preview().source).toMatchObject({
      hiddenColumns: ['price'],
      headers: ['sku', null, 'price'],
    });
    expect(await batch.ran()).toEqual([['A1', 9]]);
  });
});

describe('the layout', () => {
  it.each([
    [
      ['A1,10', 'A1 Total,10', 'A2,20', 'A2 Total,20', 'Grand Total,30'],
      ['3 total', '5 total', '6 total'],
    ],
    [
      ['A1,10', 'A2,20', 'Total,30', 'Exported 2027-01-02,'],
      ['4 total', '5 note'],
    ],
    [['A1,10', 'A2,20', '총합계,30'], ['4 total']],
    [
      ['A1,10', 'A1 集計,10', 'A2,20', '合　計,30'],
      ['3 total', '5 total'],
    ],
    [['A1,10', 'A2,20', 'Total (2 items),30'], ['4 total']],
    [
      ['A1,10', 'A2,20', 'Coffee total,30', '', 'Prices include VAT'],
      ['4 total', '6 note'],
    ],
    [
      ['A1,10', 'A2,20', '', 'sku,qty', 'A1,500'],
      ['5 other_table', '6 other_table'],
    ],
    [
      ['A1,10', 'A2,20', '', 'Stock', 'item,count', 'A1,500'],
      ['5 note', '6 other_table', '7 other_table'],
    ],
    [
      ['A1,10', 'A2,20', 'sku,qty', 'A1,500'],
      ['4 other_table', '5 other_table'],
    ],
    [['A1,10', '', 'A0,N/A', 'A2,20'], ['4 not_number']],
    [['Total,30', 'A1,10', 'A2,20'], ['2 total']],
  ])('leaves out what is no row (%j)', async (lines, leftOut) => {
    const batch = await attach(csv('sku,price', ...lines), { sku: text, price: number.optional() });
    expect(await batch.leftOut()).toEqual(leftOut);
    expect(await batch.ran()).toEqual([
      ['A1', 10],
      ['A2', 20],
    ]);
  });

  it('runs products that only sound like totals', async () => {
    const batch = await attach(csv('sku,price', 'Gum,4', 'Colgate Total,4', 'Total Care,3', 'Soap,2'));
    expect(batch.preview()).toMatchObject({ rows: 4, invalid: 0 });
  });

  it('knows a total by its formula, and an amount that rows share', async () => {
    const rows = [
      ['sku', 'price'],
      ['A', 1],
      ['', 2],
      ['B', 3],
      ['C', ''],
      ['Yhteensä', { value: 6, formula: 'SUM(B2:B5)' }],
    ];
    const after = '<mergeCells><mergeCell ref="A2:A3"/><mergeCell ref="B4:B5"/></mergeCells>';
    const batch = await attach(workbook({ A: { rows, after } }));
    expect(await batch.leftOut()).toEqual(['5 merged', '6 total']);
    expect(await batch.ran()).toEqual([
      ['A', 1],
      ['A', 2],
      ['B', 3],
    ]);
  });

  it('lets the person pick the second table', async () => {
    const batch = await attach(csv('sku,price', 'A1,10', '', 'sku,qty', 'A1,500'));
    expect(batch.preview().source.tables).toEqual([1, 4]);
    await batch.revise({ headerLine: 4 });
    expect(await batch.leftOut()).toEqual(['5 no_column']);
    await batch.revise({ columns: { sku: 'sku', price: 'qty' } });
    expect(await batch.ran()).toEqual([['A1', 500]]);
  });

  it('finds the header above rows that have notes beside them', async () => {
    const batch = await attach(sheet(['A1', 1, 'ok'], ['A2', 2, 'ok'], ['A3', 3, 'ok'], ['A4', 4]));
    expect(batch.model.heard().join()).toContain('"rows":4,"header":["sku","price"]');
    expect(await batch.ran()).toHaveLength(4);
  });

  it('reads a small sheet beside one that is too long', async () => {
    const log = Array.from({ length: 21_000 }, (_, index) => [index]);
    const batch = await attach(
      workbook({
        Log: log,
        Prices: [
          ['sku', 'price'],
          ['A1', 1],
        ],
      }),
    );
    expect(batch.preview().source.unread).toEqual([{ name: 'Log', cause: 'too_large' }]);
    expect(await batch.ran()).toEqual([['A1', 1]]);
  });
});

describe('a value', () => {
  it('that a spreadsheet has shortened is invalid', async () => {
    const file = csv(
      'sku,order',
      '4.00638E+12,1',
      '4E+12,2',
      '8.8E+12,3',
      'A4,1.12235E+14',
      'A5,4.50012E+11',
      '1E5,6',
    );
    const batch = await attach(file, { sku: text, order: z.int() });
    expect(await batch.leftOut()).toEqual([2, 3, 4, 5, 6].map((line) => `${line} lost_digits`));
    expect(await batch.ran()).toEqual([['1E5', 6]]);
  });

  it.each([
    [['1/31/27', '2/1/27'], date, ['2027-01-31', '2027-02-01']],
    [['31-Jan-27', '2027-01-31 00:00:00'], date, ['2027-01-31', '2027-01-31']],
    [['"12,000원"', '"₩8,500"', '"1,200,000"'], number, [12_000, 8500, 1_200_000], '₩'],
    [['430.00 USD', '$150.00'], number, [430, 150], 'USD'],
    [['"399,00 €"'], number, [399], '€'],
  ])('is read with no question (%j)', async (cells, kind, values, currency) => {
    const batch = await attach(csv('sku,v', ...cells.map((cell) => `A,${cell}`)), { sku: text, v: kind });
    const { choices, fields } = batch.preview().source;
    expect([choices, fields[1].currency]).toEqual([[], currency]);
    expect((await batch.ran()).map(([, value]) => value)).toEqual(values);
  });

  it.each([
    ['2/1/27', date, { dates: 'day-first' }, '2027-01-02'],
    ['1.234', number, { decimal: ',' }, 1234],
  ])('with two readings waits for the person (%s)', async (cell, kind, answer, value) => {
    const batch = await attach(csv('sku;v', `A;${cell}`), { sku: text, v: kind });
    expect(batch.preview()).toMatchObject({
      rows: 0,
      source: { choices: [{ name: Object.keys(answer)[0], cell }] },
    });
    await batch.revise(answer);
    expect(await batch.ran()).toEqual([['A', value]]);
  });

  it('is invalid in a column of two currencies, until one is picked', async () => {
    const batch = await attach(sheet(['euro', as('#,##0.00\\ "€"', 10)], ['dollar', as('"$"#,##0.00', 10)]));
    expect(await batch.leftOut()).toEqual(['2 which_currency', '3 which_currency']);
    await batch.revise({ currency: '$' });
    expect(await batch.leftOut()).toEqual(['2 other_currency']);
    expect(await batch.ran()).toEqual([['dollar', 10]]);
  });

  it('that breaks a rule of the schema has that rule as its cause', async () => {
    const shape = { sku: z.string().min(2).regex(/^A/), price: z.int().positive().max(9).nullable() };
    const batch = await attach(csv('sku,price', 'A,1', 'B1,1', 'A1,1.5', 'A1,0', 'A1,10', 'A1,'), shape);
    expect(await batch.leftOut()).toEqual([
      '2 too_short',
      '3 wrong_form',
      '4 not_whole',
      '5 more_than',
      '6 at_most',
    ]);
  });
});

describe('the approval', () => {
  it('names the columns, and runs those that the person picks', async () => {
    const file = csv('sku,Cost price,Selling price', 'Kettle,36,69');
    const batch = await attach(file, undefined, {
      request: { columns: { sku: 'sku', price: 'Cost price' } },
    });
    expect(batch.preview().source).toMatchObject({
      headers: ['sku', 'Cost price', 'Selling price'],
      fields: [
        { name: 'sku', index: 0 },
        { name: 'price', index: 1 },
      ],
    });
    const stale = batch.run().approvals[0].id;
    await batch.revise({ columns: { sku: 'sku', price: 'Selling price' } });
    expect((await batch.user.command({ type: 'approve', approval: stale })).status).toBe(409);
    expect(batch.preview().totals).toEqual({ price: 69 });
    expect(await batch.ran()).toEqual([['Kettle', 69]]);
  });

  it('does not open for a file whose one row has a typo, and the step shows the row and its cause', async () => {
    const { run, user } = await attach(csv('sku,price', 'Decaf Bean,20.95'), {
      sku: z.enum(['Decaf Beans']),
      price: number,
    });
    const message = 'No row can run. Line 2: sku: "Decaf Bean" is not one of the allowed values.';
    expect(run()).toMatchObject({ approvals: [], steps: [{ state: 'failed', error: { message } }] });
    expect((await rowsOf(user)).rows).toMatchObject([
      { line: 2, problem: { causes: [{ code: 'not_listed', cell: 'Decaf Bean' }] } },
    ]);
  });

  it('has what the tool’s preview says of each row, anew for a retry', async () => {
    const prices = { A: 1, B: 2 };
    const preview = ({ sku }) =>
      sku in prices ? { old_price: prices[sku] } : Promise.reject(new ToolError('No such product.'));
    const run = ({ sku }) => sku === 'B' && Promise.reject(new ToolError('Locked.'));
    const batch = await attach(csv('sku,price', 'A,5', 'B,6', 'C,7'), undefined, { tool: { preview, run } });
    const old = async () => (await rowsOf(batch.user)).rows.map((row) => row.preview?.old_price);
    expect([await old(), await batch.leftOut()]).toEqual([[1, 2, undefined], ['4 No such product.']]);
    await batch.ran();
    Object.assign(prices, { A: 5, B: 3 });
    await batch.user.do({ type: 'retry', step: 's1' });
    expect(await old()).toEqual([1, 3, undefined]);
  });

  it('keeps those facts for staff, where staff decide', async () => {
    const tool = { approver: 'finance', preview: () => ({ margin: 'PRIVATE' }) };
    const batch = await attach(csv('sku,price', 'A,5'), undefined, { tool });
    const staff = await batch.as({ user: 'staff', roles: ['finance'] }, batch.user.thread);
    expect((await rowsOf(staff)).rows[0].preview).toEqual({ margin: 'PRIVATE' });
    expect(JSON.stringify([await rowsOf(batch.user), batch.run()])).not.toContain('PRIVATE');
  });

  it('is changed by staff and not by the user, where staff decide', async () => {
    const batch = await attach(csv('sku,price,net', 'A,5,4'), undefined, { tool: { approver: 'finance' } });
    const staff = await batch.as({ user: 'staff', roles: ['finance'] }, batch.user.thread);
    const input = { file: 'a.csv', columns: { sku: 'sku', price: 'net' } };
    const revise = { type: 'revise', approval: batch.run().approvals[0].id, input };
    expect((await batch.user.command(revise)).status).toBe(403);
    await staff.tell(revise);
    const { approvals } = await batch.user.until((run) => run.approvals.length === 2);
    expect(approvals[1]).toMatchObject({ approver: 'finance', preview: { totals: { price: 4 } } });
  });
});
