import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { call, checked, checkerOf, marked } from '../testing.ts';

const orders = [
  { region: 'North', date: '2025-11-03', qty: 2, 'Unit price': 40, amount: 80, paid: true },
  { region: 'North', date: '2025-12-09', qty: 5, 'Unit price': 30.5, amount: 152.5, paid: false },
  { region: 'South', date: '2025-12-31', qty: 1, 'Unit price': 1200, amount: '$1,200', paid: true },
  { region: 'South', date: '2026-01-02', qty: 3, 'Unit price': 15, amount: null, paid: true },
];
const months = [
  { month: '2025-10', revenue: 70_100 },
  { month: '2025-11', revenue: 61_500 },
  { month: '2025-12', revenue: 48_200 },
];
const calls = [call({ fee: 25, orders }), call(months)];
const read = async (text, locale?) =>
  (await checkerOf(calls, ['Fill in {{2 + 2}}'], locale).present(text)).text;

describe('a formula', () => {
  it.each([
    ['{{change(61500, 48200)}}', '-21.6%'],
    ['{{change(61,500, 48,200)}}%', '-21.6%'],
    ['down {{change(61500, 48200)}}', 'down 21.6%'],
    ['{{round(abs(change(61500, 48200)), 2)}}', '21.63%'],
    ['{{share(48200, 48200 + 61500)}}', '43.9%'],
    ['{{100 - share(48200, 61500)}} points', '21.6 points'],
    ['${{61500 * (1 - 15%) / 4}}', '$13,068.75'],
    ['{{80 + 152.5}} or ${{80 + 152.5}}, £{{80 + 152.5}}m', '232.5 or $232.50, £232.5m'],
    ['{{61500 / 7}}원', '8,786원'],
    ['{{0.1 + 0.2}} {{1 / 300}}', '0.3 0.00333'],
    ['{{٦١٥٠٠ − ٤٨٢٠٠}}', '13,300'],
    ['{{sum(^1.amount)}}', '1,432.5'],
    ['{{sum(^1.orders.amount, region = "north")}}', '232.5'],
    ['{{sum(^1.qty * ^1."Unit price")}}', '1,477.5'],
    ['{{sum(^1.qty * unit_price, date = "2025-12")}}', '1,352.5'],
    ['{{count(^1, date <= "2025-12", paid = true)}}', '2'],
    ['{{count(^1.orders, region = "East")}}', '0'],
    ['{{count(^1, region ~ "sou" or qty > mean(^1.qty))}}', '3'],
    ['{{distinct(^1.region)}} {{median(^1.qty)}} {{max(^1.amount) + ^1.fee}}', '2 2.5 1,225'],
    ['{{share(sum(^1.qty, region = "North"), sum(^1.qty))}}', '63.6%'],
    ['{{max(sum(^1.qty, region = "North"), sum(^1.qty, region = "South"))}}', '7'],
  ])('%s is %s', async (formula, value) => {
    expect(await read(formula)).toBe(value);
  });

  it("is written in the reader's number format", async () => {
    expect(await read('{{61500 / 7}}', 'de-DE')).toBe('8.785,71');
    expect(await read('{{61500 / 7}}', 'not a language')).toBe('8,785.71');
    expect(await read('٤٨٢٠٠ ثم {{61500 / 7}}', 'ar')).toBe('٤٨٢٠٠ ثم ٨٬٧٨٥٫٧١');
  });

  it.each([
    'Dear {{name}}, {{ user.age }} {{1}} {{#each a}}',
    '`{{1 + 2}}`',
    '```\n{{1 + 2}}\n```',
    'You wrote {{2 + 2}}',
    '{"a":{"b":1}}',
    '{{1 + 2',
    String.raw`\( \frac{{1 + 2}}{3} \)`,
  ])('is not %j', async (text) => expect(await read(text)).toBe(text));

  it.each([
    ['61500 / 0', 'zero'],
    ['sum(^1.amount', 'ends too early'],
    ['sum(^7.amount)', 'no result ^7'],
    ['sum(^1.cost)', 'orders (region, date'],
    ['count(^1, regoin = "North")', 'no row has "regoin"'],
    ['sum(^1.amount, region = "East")', 'no row'],
    ['sum(^1.date)', 'is no number'],
    ['^1.amount', 'not one number'],
    ['^1.constructor.name', 'nothing fits'],
    ['eval(1)', 'no function eval'],
    ['sum(^1.amount, by(region))', 'a list'],
    ['sum(^1.amount, by(region)) + 1', 'a list'],
    [`${'('.repeat(40)}1${')'.repeat(40)}`, 'too deeply'],
    [`1${' + 1'.repeat(400)}`, 'longer than'],
  ])('that fails is marked: %s', async (formula, problem) => {
    expect(await checked(`It is {{${formula}}}.`, calls)).toMatchObject({
      text: 'It is (?).',
      marks: [{ start: 6, end: 9 }],
      problems: [expect.stringContaining(problem)],
    });
  });

  it('only ever adds to the text while it streams, and shows no braces', async () => {
    const piece = fc.constantFrom(
      '{{change(61500, 48200)}}',
      '{{sum(^1.qty)}}',
      '{{1 /}}',
      '%',
      '$',
      ' fell by ',
      ' 감소',
      '\n',
      '[^1, ^2]',
      '【^1】',
      'word ',
      '**',
    );
    await fc.assert(
      fc.asyncProperty(fc.array(piece, { maxLength: 8 }), async (pieces) => {
        const [whole, checker] = [pieces.join(''), checkerOf(calls)];
        const { text } = await checker.present(whole);
        for (let length = 0; length <= whole.length; length++) {
          const shown = (await checker.present(whole.slice(0, length), true)).text;
          expect(text.slice(0, shown.length)).toBe(shown);
          expect(shown).not.toContain('{');
        }
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  it('never throws', async () => {
    const token = fc.constantFrom(
      ...'sum( count( top( by( month( round( change( ^1 ^2 .amount .orders region "North" = > and + - * / ( ) , 0 1 2.5 9% [ ] .'.split(
        ' ',
      ),
    );
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom('', 'sum(^1.qty, ', 'top(^1', 'count('),
        fc.array(token, { maxLength: 8 }),
        async (start, tokens) => {
          expect((await checked(`{{${start}${tokens.join('')})}}`, calls)).text).not.toMatch(/NaN|∞/);
        },
      ),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe("a formula's operands", () => {
  it.each([
    'Revenue changed by {{change(61500, 48200)}} from November to December.',
    'In December revenue fell by {{abs(change(61500, 48200))}}.',
    'That is ${{48200 / 30}} a day, or {{48200 / 1000}}k.',
    'With the discount it is ${{1200 * 0.85}}, or ${{1200 * (1 - 15 / 100)}}.',
    'Try 20% off, which makes it ${{1200 * 0.8}}.',
    '{{count(^1, amount > 100)}} orders were over $100.',
  ])('are proven in %j', async (answer) => {
    expect(await marked(answer, calls, ['I have a 15% discount'])).toEqual([]);
  });

  it.each([
    ['It changed by {{change(61400, 48200)}}.', '61400 is not in the results'],
    ['From November to December it changed by {{change(70100, 48200)}}.', 'stands under 2025-10'],
    ['It rose by {{abs(change(61500, 48200))}}.', 'says the opposite'],
    ['It was ${{9999}}.', 'not in the results'],
    ['It was ${{1000 * 12}}.', 'none of its numbers'],
    ['It is ${{1200 * 0.65}}.', '0.65 is not'],
  ])('are not in %j', async (answer, problem) => {
    expect((await checked(answer, calls)).problems).toEqual([expect.stringContaining(problem)]);
  });
});

describe("a formula's filter", () => {
  const sales = ['North', 'South', 'East'].flatMap((region, i) =>
    ['2026-10-05', '2026-11-12', '2026-12-20'].map((date, j) => ({
      id: 500 + i * 3 + j,
      region,
      date,
      status: j ? 'paid' : 'open',
      qty: 3 + j,
      amount: 2011 + i * 713 + j * 131,
    })),
  );
  const of = (filter) => `\${{sum(^1.amount, ${filter})}}`;
  const [north, south] = ['North', 'South'].map((region) => of(`region = "${region}"`));
  const [november, december] = ['11', '12'].map((month) => `sum(^1.amount, date = "2026-${month}")`);

  it.each([
    [`South made ${north}.`, 1],
    [`South made ${of('region ~ "nor"')}.`, 1],
    [`South made ${of('region = "North" and status = "paid"')}.`, 1],
    [`North made ${south} and South ${north}.`, 2],
    [`North made ${north}, and East ${south}.`, 1],
    [`South has {{share(sum(^1.amount, region = "North"), sum(^1.amount))}} of it.`, 1],
    [`South has {{count(^1, region = "West")}} orders.`, 1],
    [`In December we made {{${november}}}.`, 1],
    [`12월 매출은 {{${november}}}입니다.`, 1],
    [`North made ${of('region = "North", month(date) = "2026-11"')} in December.`, 1],
    [`In December we made ${of('month(date) = 11')}.`, 1],
    [`Order 501 came to ${of('id = 502')}.`, 1],
    [`| Region | Sales |\n|-|-|\n| North | ${north} |\n| East | ${south} |`, 1],
    [`## South\n\n- Total: ${north}`, 1],
  ])('picks other rows than %j names', async (answer, count) => {
    const { problems } = await checked(answer, [call(sales)]);
    expect(problems).toEqual(Array(count).fill(expect.stringContaining('picks other rows')));
  });

  it.each([
    `North made ${north} and South ${south}.`,
    `North and South made ${north} and ${south}, ahead of East.`,
    `North trails South with ${north}.`,
    `South made ${south}, and its neighbour ${north}.`,
    `The first region made ${north}, followed by South.`,
    `Compared with South, it made only ${north}.`,
    `Apart from East, they made ${of('region = "North" or region = "South"')}.`,
    `북부 매출은 ${north}입니다.`,
    `December changed by {{change(${november}, ${december})}}.`,
    `December rose from {{${november}}} to {{${december}}}.`,
    `December:\n\n- Sales: {{${december}}}\n- Previous month: {{${november}}}`,
    `In November 2026 we made ${of('month(date) = 11')}.`,
    `${of('status = "open"')} has not been paid.`,
    `The 4 smallest came to ${of('qty = 3')}.`,
    `| Region | Paid | Open |\n|-|-|-|\n| North | ${of('region = "North", status = "paid"')} | ${of('region = "North", status = "open"')} |`,
  ])('fits %j', async (answer) => {
    expect((await checked(answer, [call(sales)])).problems).toEqual([]);
  });

  it('may be unable to read the rows that another filter leaves out', async () => {
    const rows = [...sales, { region: 'West', date: 'unknown', amount: 1 }];
    const answer = `North made ${of('region = "North", month(date) = "2026-11"')}.`;
    expect(await checked(answer, [call(rows)])).toMatchObject({ text: 'North made $2,142.', problems: [] });
  });

  it('holds for a value that is copied from `compute`', async () => {
    const copied = (answer) => marked(answer, [call(sales)], [], ['sum(^1.amount, region = "North")']);
    expect(await copied('North made $6,426.[^1]')).toEqual([]);
    expect(await copied('South made $6,426.[^1]')).toEqual(['$6,426']);
  });
});

describe('compute', () => {
  it('gives values, groups and rows', async () => {
    const lines = await checkerOf(calls).compute([
      '{{change(61500, 48200)}}',
      'sum(^1.qty, by(month(date)))',
      'top(^2.revenue, 1)',
      'sum(^3.a)',
    ]);
    expect(lines.split('\n')).toEqual([
      'change(61500, 48200) = -21.62601626016%',
      'sum(^1.qty, by(month(date))) = {"rows":[{"group":"2025-12","value":6},{"group":"2026-01","value":3},{"group":"2025-11","value":2}],"outOf":3}',
      'top(^2.revenue, 1) = {"rows":[{"month":"2025-10","revenue":70100}],"outOf":3}',
      'sum(^3.a) failed: there is no result ^3',
    ]);
  });

  it('proves what is copied from it, if its own operands are proven', async () => {
    const computed = ['change(61500, 48200)', 'sum(^1.amount, by(region))', '9999 + 80'];
    expect(await marked('It fell 21.6%.[^2] North made $232.50.[^1]', calls, [], computed)).toEqual([]);
    expect(await marked('It rose 21.6%. South made $232.50. It is 10,079.', calls, [], computed)).toEqual([
      '21.6%',
      '$232.50',
      '10,079',
    ]);
  });
});

describe('untidy rows', () => {
  const lines = [
    { qty: 2, price: 5, off: 1, us: '12/1/2026', date: '2026-03-01', size: 'N/A', paid: true },
    { qty: 6, price: 7, off: null, us: '4/1/2026', date: '2026-04-01', size: 200, paid: false },
  ];
  const printed =
    '| Item | Amount |\n|-|-|\n| A | 100 |\n| B | 250 |\n| Total costs | 350 |\n| Total Wireless | 20 |\n| **Total** | 370 |';

  it.each([
    ['max(^1.qty / sum(^1.qty))', '0.75'],
    ['mean(abs(^1.qty - mean(^1.qty)))', '2'],
    ['sum(^1.qty * ^2.price)', '800'],
    ['sum(^1.qty * ^3.price)', '(?)'],
    ['sum(^1.price - ^1.off)', '(?)'],
    ['sum(^1.price - ^1.off, off != null)', '4'],
    ['count(^1.qty, us >= "3/1/2026")', '(?)'],
    ['count(^1.qty, year(us) = 2026)', '(?)'],
    ['count(^1.qty, month(date) = 3)', '1'],
    ['count(^1.qty, size > 100)', '1'],
    ['count(^1.paid = true)', '1'],
    ['sum(^4.Amount)', '370'],
    ['sum(^5.paid)', '24'],
    ['sum(^6.Betrag)', '3,700.5'],
    ['max(^4.Amount)', '250'],
    ['sum(^4.Amount, Item = "Total costs")', '350'],
  ])('%s gives %s', async (formula, value) => {
    const calls = [
      call(lines),
      call({ price: 100 }),
      call(lines),
      call(printed),
      call('loss,paid\ntotal,9\npartial,2\ntotal,13'),
      call('Posten;Betrag\nA;1.200\nB;2.500,50'),
    ];
    expect((await checked(`{{${formula}}}`, calls)).text).toBe(value);
  });
});
