import * as fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { checkAnswer, checkAnswerInTurns } from './index.ts';

const call = (output, input = {}) => ({ succeeded: true, input, output });
const evidence = (calls, userWords = []) => ({
  sources: calls.map((each, index) => ({ cite: index + 1, ...each })),
  userWords,
});
const marked = (answer, calls = [], userWords = []) =>
  checkAnswer(answer, evidence(calls, userWords)).marks.map(({ start, end }) => answer.slice(start, end));

const regions = [
  { id: 37, region: 'North', revenue: 48_210, orders: 512 },
  { id: 38, region: 'South', revenue: 31_940, orders: 377 },
  { id: 39, region: 'East', revenue: 22_480, orders: 264 },
  { id: 40, region: 'West', revenue: 17_365, orders: 198 },
];
const months = [
  { month: '2025-11', revenue: 84_300 },
  { month: '2025-12', revenue: 69_126 },
];

describe('the checks', () => {
  it('leaves out a check that has nothing to check', () => {
    expect(checkAnswer('Done: 3 items on May 4.', evidence([call(regions)]))).toEqual({
      checks: [],
      marks: [],
    });
  });

  it('counts what it checked and names what failed', () => {
    const answer = '🙂 North made $48,210[^1] and South $31,000[^1], see [^2] and [^7].';
    expect(checkAnswer(answer, evidence([call(regions), { succeeded: false }]))).toEqual({
      checks: [
        {
          name: 'citations',
          passed: false,
          total: 4,
          failed: 2,
          detail: 'No step that succeeded stands behind [2], [7].',
        },
        { name: 'figures', passed: false, total: 2, failed: 1, detail: 'Not found in the results: $31,000.' },
      ],
      marks: [{ start: answer.indexOf('$31'), end: answer.indexOf('$31') + 7 }],
    });
  });

  it.each([
    '`[^9]`',
    '``a ` [^9]``',
    '```\n[^9] $55\n```',
    '~~~js\n[^9]',
    '- a\n  ```\n  [^9]\n  ```',
    'a\n\n    [^9] $55',
    '\\[^9]',
  ])('ignores code: %j', (answer) => {
    expect(checkAnswer(answer, evidence([])).checks).toEqual([]);
  });

  it('takes no figure from a step that failed', () => {
    expect(marked('It is $48,210.', [{ succeeded: false, input: {}, output: regions }])).toEqual(['$48,210']);
  });
});

describe('what is an amount', () => {
  it.each([
    'On 2025-11-30, 11/30/2025, Nov 30, 30 November 2025 and Dec 14–20 at 14:35 or 9:15 pm.',
    '2025년 11월 30일 오후 3시 45분, 3분기, 25일까지, 제15조, 1042번, 301호, 최근 30일',
    'In 2024, FY25 and Q3 2025 it came 21st.',
    '14. First\n15) Second\n## 2.1 Third',
    'Order 48213, #99120, SKU-4471, ID: 5512, A100, 007731, card ending in 4242',
    'v2.14, version 3.11, 1.2.3, 10.0.4.17, HTTP 503, 1080p',
    'See https://a.example/p/4471?x=99 or [this](/r/8812), me123@a.example, 010-1234-5678, (415) 555-0142 &#8212;',
    'The top 20 over the last 90 days, a 30-day window, 12 products, the 95% confidence level',
    '| ID | Rank |\n|---|---|\n| 5512 | 14 |',
  ])('none in %j', (answer) => {
    expect(checkAnswer(answer, evidence([])).checks).toEqual([]);
  });

  it.each([
    ['$1.2M', 1_234_567],
    ['1.23 million', 1_234_567],
    ['USD 48.2k', 48_210],
    ['£3.4bn', 3.41e9],
    ['1.234,50 €', 1234.5],
    ["CHF 1'234.50", 1234.5],
    ['₹12,34,567', 1_234_567],
    ['1억 2,300만 원', 123_004_000],
    ['3만 5천 원', 35_000],
    ['2천500만 원', 25e6],
    ['1.2조', 1.24e12],
    ['12.3%', 0.123],
    ['-$450', -450],
    ['$5', 5],
    ['2,024', 2024],
  ])('reads %s', (written, value) => {
    expect(marked(`It was ${written} then.`, [call({ value })])).toEqual([]);
    expect(marked(`It was ${written} then.`, [call({ value: value * 1.3 })])).toEqual([written]);
  });

  it.each(['$1.2–1.5M', '120~150만 원', 'between 1.2 and 1.5 million'])(
    'gives both ends of %s the unit',
    (range) => {
      expect(marked(range, [call({ a: 1.2e6, b: 1.5e6 })])).toEqual([]);
      expect(marked(range, [call({ a: 1.1e6, b: 1.5e6 })])).toHaveLength(1);
    },
  );

  it('knows a number that is part of a name', () => {
    expect(marked('The iPhone 15 is $799.', [call([{ name: 'iPhone 15', price: 799 }])])).toEqual([]);
  });

  it('takes the unit from a header', () => {
    const table = (cell) => `| Region | Revenue ($k) |\n|---|---|\n| North | ${cell} |`;
    expect(marked(table('48.2'), [call(regions)])).toEqual([]);
    expect(marked(table('48.3'), [call(regions)])).toEqual(['48.3']);
  });
});

describe('like with like', () => {
  it.each([
    ['North made $31,940.', '$31,940'],
    ['North made $48,210 and South $48,210.', '$48,210'],
    ['South was highest at $48,210.', '$48,210'],
    ['North led. It made $31,940.', '$31,940'],
    ['In total we made $119,995, and East $22,480. North made $17,365.', '$17,365'],
    ['North made $119,995.', '$119,995'],
    ['## West\n\n- Orders: 264', '264'],
    ['| Region | Revenue |\n|---|---|\n| East | $17,365 |', '$17,365'],
    ['| Region | Orders |\n|---|---|\n| East | 22,480 |', '22,480'],
    ['North의 매출은 31,940달러입니다.', '31,940달러'],
    ['Returns were 37%.', '37%'],
    ['North made $512.', '$512'],
    ['North had 48,210 orders.', '48,210'],
  ])('marks %j', (answer, wrong) => {
    expect(marked(answer, [call(regions)])).toEqual([wrong]);
  });

  it('tells periods apart', () => {
    expect(marked('December revenue was $84,300.', [call(months)])).toEqual(['$84,300']);
    expect(marked('12월 매출은 $84,300입니다.', [call(months)])).toEqual(['$84,300']);
    expect(marked('December revenue fell from $84,300 to $69,126.', [call(months)])).toEqual([]);
    expect(marked('Compared with November, revenue fell to $69,126.', [call(months)])).toEqual([]);
  });

  it('tells calls apart by what they asked for', () => {
    const calls = [call({ price: 41.5 }, { product: 'Lamp' }), call({ price: 77.25 }, { product: 'Kettle' })];
    expect(marked('The Lamp is $77.25 and the Kettle is $77.25.', calls)).toEqual(['$77.25']);
  });

  it('looks only in the cited step, and everywhere when none is cited', () => {
    const calls = [call(regions), call(months)];
    expect(marked('It was $84,300.[^1]', calls)).toEqual(['$84,300']);
    expect(marked('It was $84,300.[^2] It was $48,210.', calls)).toEqual([]);
  });

  it('minds signs, currencies and cents', () => {
    expect(marked('Growth was +4.2%.', [call({ growth_pct: -4.2 })])).toEqual(['+4.2%']);
    expect(marked('It is €120.', [call({ price_usd: 120 })])).toEqual(['€120']);
    expect(marked('It is $19.99, not $1,999.', [call({ price_cents: 1999 })])).toEqual(['$1,999']);
  });

  it('takes no match from a column in which any figure would match', () => {
    const rows = Array.from({ length: 100 }, (_, id) => ({ id, name: `Shop ${id}`, margin_pct: id }));
    expect(marked('Margins were 43%.', [call(rows)])).toEqual(['43%']);
    expect(marked('Shop 43 had 43%.', [call(rows)])).toEqual([]);
  });
});

describe('what follows from the results', () => {
  it.each([
    ['In total we made $119,995.', 'In total we made $119,985.'],
    ['The average was $29,999.', 'The average was $29,989.'],
    ['North has 40.2% of revenue.', 'North has 41.2% of revenue.'],
    ['North and South made $80,150 together.', 'North and South made $80,250 together.'],
    ['North made $16,270 more than South.', 'North made $16,370 more than South.'],
    ['North made $94.16 per order.', 'North made $94.61 per order.'],
    ['Excluding North, we made $71,785.', 'Excluding North, we made $71,795.'],
    ['North made 51% more than South.', 'North made 57% more than South.'],
    ['Two regions are over $30,000, with 889 orders.', 'Two regions are over $30,000, with 899 orders.'],
    ['Revenue fell 18% in December.', 'Revenue rose 18% in December.'],
  ])('%s', (right, wrong) => {
    const calls = [call(regions), call(months)];
    expect(marked(right, calls)).toEqual([]);
    expect(marked(wrong, calls)).toHaveLength(1);
  });

  it('finds a share of a change whose parts are not shown', () => {
    const sales = [
      { month: '2025-11', product: 'Lamp', revenue: 52_310 },
      { month: '2025-11', product: 'Kettle', revenue: 31_990 },
      { month: '2025-12', product: 'Lamp', revenue: 41_075 },
      { month: '2025-12', product: 'Kettle', revenue: 28_051 },
    ];
    expect(marked('The Lamp accounts for 74% of the drop.', [call(sales)])).toEqual([]);
    expect(marked('The Lamp accounts for 84% of the drop.', [call(sales)])).toEqual(['84%']);
  });

  it('does not let invented figures support each other', () => {
    expect(marked('It went from $200 to $250, up 25%.', [call(regions)])).toEqual(['$200', '$250', '25%']);
  });

  it("takes the user's words", () => {
    expect(marked('Your budget is $5,000.', [], ['I can spend 5k'])).toEqual([]);
  });
});

describe('rows that the answer chooses by itself', () => {
  const invoices = Array.from({ length: 40 }, (_, id) => ({
    date: new Date(Date.UTC(2025, 8, 1 + id)).toISOString().slice(0, 10),
    country: ['Spain', 'Japan', 'France', 'Korea', 'Chile'][id % 5],
    amount: 1000 + ((id * id * 7919) % 8999),
    credit_limit: 6000,
    days_overdue: id % 3 === 0 ? 0 : id * 2,
  }));
  const total = (keeps) => invoices.filter(keeps).reduce((sum, { amount }) => sum + amount, 0);

  it.each([
    ['$N is overdue.', (row) => row.days_overdue > 0],
    ['Invoices above their limit come to $N.', (row) => row.amount > row.credit_limit],
    [
      '| Age | Balance |\n|-|-|\n| 31–60 days | $N |',
      (row) => row.days_overdue > 30 && row.days_overdue <= 60,
    ],
    ['Asia owes $N.', (row) => row.country === 'Japan' || row.country === 'Korea'],
    ['We billed $N on weekends.', (row) => new Date(row.date).getUTCDay() % 6 === 0],
    ['We billed $N in the last 7 days.', (_, index) => index >= 33],
  ])('%j', (answer, keeps) => {
    expect(marked(answer.replace('N', String(total(keeps))), [call(invoices)])).toEqual([]);
    const wrong = total(keeps) + 100;
    expect(marked(answer.replace('N', String(wrong)), [call(invoices)])).toContain(`$${wrong}`);
  });
});

describe('longer ways to a figure', () => {
  const statement = {
    currency: 'USD',
    rows: [
      { line: 'Revenue', current: 3_482_900, prior: 2_914_300 },
      { line: 'Marketing', current: 742_100, prior: 688_400 },
      { line: 'Rent', current: 119_880, prior: 97_250 },
    ],
  };
  it.each([
    ['Marketing cost $742,100, which is N of revenue.', statement, '', '21.3%', '21.8%'],
    ['It takes N off.', { percent: 25 }, '', '25%', '26%'],
    [
      'The total is N.',
      { adults: 14, adult_price: 129.5, children: 23, child_price: 64.25 },
      '',
      '$3,290.75',
      '$3,290.25',
    ],
    ['이자는 N입니다.', { 금리: 3.45 }, '오백만 원 넣으면?', '172,500원', '173,500원'],
  ])('%j', (answer, output, question, right, wrong) => {
    expect(marked(answer.replace('N', right), [call(output)], [question])).toEqual([]);
    expect(marked(answer.replace('N', wrong), [call(output)], [question])).toEqual([wrong]);
  });
});

describe('what the model proposes', () => {
  it.each([
    'Try 15% off for 14 days.',
    'I recommend raising the price to $74.99 and checking again within 30 days.',
    'Reorder 250 units.',
    'You could move $1,500 to search ads.',
    'A 15% discount would help.',
    '## Next steps\n\n- A coupon of 15% for new customers',
    '15% 할인을 적용해 보세요.',
    '## 제안\n\n- 재고 250개 추가 발주',
  ])('is not marked: %j', (answer) => {
    expect(marked(answer, [call(regions)])).toEqual([]);
  });

  it.each([
    ['Consider closing West, which fell 65%.', '65%'],
    ['Try a discount to undo the 65% drop.', '65%'],
    ['Reorder 1,284 units.', '1,284'],
    ['Order value was $750.', '$750'],
    ['## Next steps\n\n- West lost 65% of its buyers', '65%'],
    ['반품이 65% 늘었으니 품질을 검토하세요.', '65%'],
  ])('does not hide a claim: %j', (answer, wrong) => {
    expect(marked(answer, [call(regions)])).toEqual([wrong]);
  });

  it('is a basis for other figures, but no evidence for a claim', () => {
    const calls = [call({ price: 69 })];
    expect(marked('It is $69. A 15% discount would make it $58.65.', calls)).toEqual([]);
    expect(marked('It is $69. A 15% discount would make it $58.75.', calls)).toEqual(['$58.75']);
    expect(marked('Try 15% off. Sales rose 15%.', calls)).toEqual(['15%']);
  });

  it('is left out of the count, and the check says so', () => {
    expect(checkAnswer('It is $69. Try 15% off.', evidence([call({ price: 69 })])).checks).toMatchObject([
      { passed: true, total: 1, detail: expect.stringContaining("the assistant's own suggestion") },
    ]);
  });

  it('checks a period only where a result counts in that unit', () => {
    const answer = 'It was out of stock for 19 days.';
    expect(marked(answer, [call(regions)])).toEqual([]);
    expect(marked(answer, [call({ days_out_of_stock: 19 })])).toEqual([]);
    expect(marked(answer, [call({ days_out_of_stock: 16 })])).toEqual(['19 days']);
    expect(marked('It ships within 30 days.', [call({ days_out_of_stock: 16 })])).toEqual([]);
    expect(marked('Return it within 30 days.', [call('Returns are free for 45 days.')])).toEqual(['30 days']);
  });
});

describe('what the model passed in', () => {
  it("stands if it follows from the user's words", () => {
    const [answer, asked] = [(price) => `It went from $69 to $${price}.[^1]`, ['raise it by 10%']];
    const set = (price) => [call({ before: 69, after: price }, { price })];
    expect(marked(answer('75.90'), set(75.9), asked)).toEqual([]);
    expect(marked(answer('76.90'), set(76.9), asked)).toEqual(['$76.90']);
  });

  it('stands if it is the quantity that the user ordered', () => {
    const placed = (quantity) =>
      marked(`I ordered ${quantity} × Kettle.[^1]`, [call({ quantity }, { quantity })], ['Order 20 kettles']);
    expect(placed(20)).toEqual([]);
    expect(placed(27)).toEqual(['27']);
  });

  const text = 'In the last quarter our revenue was $91,337, up 64%.';
  it.each([
    ['the same text', { text }, { report: `# Report\n${text}` }],
    ['a title', { title: 'Revenue 91337 up 64%' }, { title: 'Revenue 91337 up 64%' }],
    ['other keys', { a: 91_337, b: 64 }, { revenue: 91_337, growth_pct: 64 }],
    ['another format', { a: 91_337.2, b: 0.64 }, 'Saved: $91,337 and 64%'],
    ['rows', { rows: [[91_337, 64]] }, 'revenue,growth_pct\n91337,64'],
    ['a query', { sql: 'select 91337 as revenue, 64 as pct' }, [{ revenue: 91_337, pct: 64 }]],
  ])('is no evidence when it comes back as %s', (_, input, output) => {
    expect(marked('Revenue was $91,337, up 64%.[^1]', [call(output, input)])).toEqual(['$91,337', '64%']);
  });

  it('is no evidence when a later call reads it back', () => {
    expect(marked('Revenue was $91,337.', [call({ ok: true }, { text }), call({ text })])).toEqual([
      '$91,337',
    ]);
  });

  it('does not spoil what a tool returns by itself', () => {
    expect(marked('South had 377 orders.', [call(regions, { min_orders: 377 })])).toEqual([]);
    expect(marked('Stock is 50.', [call({ stock: 50 }, { limit: 50 })])).toEqual([]);
    expect(marked('It is $69.', [call({ price: 69 }, { price: 69 }), call({ sku: 'a', price: 69 })])).toEqual(
      [],
    );
  });

  it('lets a cited report stand on the step that its figure came from', () => {
    const report = { text: 'North made $48,210.' };
    expect(marked('North made $48,210.[^2]', [call(regions), call(report, report)])).toEqual([]);
  });
});

describe('the shapes of results', () => {
  it.each([
    [
      'numbers as strings',
      [
        { region: 'North', revenue: '48210.00' },
        { region: 'South', revenue: '$31,940' },
      ],
    ],
    ['a map', { North: 48_210, South: 31_940, East: 1 }],
    ['a map of records', { north: { revenue: 48_210 }, south: { revenue: 31_940 } }],
    ['nested lists', regions.map(({ region, revenue }) => ({ region, sales: [{ revenue }] }))],
    [
      'columns and rows',
      {
        columns: ['region', 'revenue'],
        rows: [
          ['North', 48_210],
          ['South', 31_940],
        ],
      },
    ],
    ['parallel arrays', { region: ['North', 'South'], revenue: [48_210, 31_940] }],
    ['JSON in a string', { text: JSON.stringify(regions) }],
    ['CSV', 'region,revenue\r\nNorth,"48,210"\r\nSouth,"31,940"\r\n'],
    [
      'a Markdown table',
      'Sales\n\n| region | revenue |\n|---|---|\n| North | $48,210 |\n| South | $31,940 |',
    ],
    ['a listing', 'North: $48,210\nSouth: $31,940'],
  ])('finds the row in %s', (_, output) => {
    expect(marked('South made $31,940.', [call(output)])).toEqual([]);
    expect(marked('North made $31,940.', [call(output)])).toEqual(['$31,940']);
  });
});

describe('any input', () => {
  it('gives marks that are in order, apart and around digits', async () => {
    const piece = fc.oneof(
      fc.constantFrom(
        ...'$ % - – ~ , . | \n ** ` [^1] 만 억 원 k M h min North Nov to ( ) 🙂 |---|'.split(' '),
        ' ',
        ' ',
      ),
      fc.nat(99_999).map(String),
    );
    await fc.assert(
      fc.property(
        fc.array(piece, { maxLength: 40, size: 'max' }),
        fc.jsonValue(),
        fc.jsonValue(),
        (pieces, input, output) => {
          const answer = pieces.join('');
          let last = 0;
          for (const { start, end } of checkAnswer(
            answer,
            evidence([call(output, input), call(regions), call(answer)]),
          ).marks) {
            expect(start).toBeGreaterThanOrEqual(last);
            expect(end).toBeLessThanOrEqual(answer.length);
            expect(answer.slice(start, end)).toMatch(/\d/);
            last = end;
          }
        },
      ),
      { seed: 1, numRuns: 300 },
    );
  }, 60_000);

  it('survives a result that is nested very deeply', () => {
    const deep = `${'{"a":['.repeat(3000)}1${']}'.repeat(3000)}`;
    expect(marked('It is $55.', [call(deep, JSON.parse(deep))])).toEqual(['$55']);
  });

  it('finds the named row among 100,000', () => {
    const rows = Array.from({ length: 100_000 }, (_, id) => ({ id, name: `Item ${id}`, price: id + 0.25 }));
    expect(marked('Item 77123 costs $77,123.25 and Item 500 costs $501.25.', [call(rows)])).toEqual([
      '$501.25',
    ]);
  }, 60_000);
});

describe('large results', () => {
  const rows = Array.from({ length: 30_000 }, (_, id) => ({ name: `Item ${id}`, price: id + 0.25 }));

  it('reads an earlier one only for a figure that needs it', () => {
    let reads = 0;
    const watched = new Proxy(rows, { get: (list, key) => (key === '0' && reads++, list[key]) });
    const calls = [call(watched), call(regions)];
    expect(marked('North made $48,210[^2]. South made $31,000[^2].', calls)).toEqual(['$31,000']);
    expect(marked('North made $48,210.', calls)).toEqual([]);
    expect(reads).toBe(0);
    expect(marked('Item 500 costs $500.25.', calls)).toEqual([]);
    expect(reads).toBeGreaterThan(0);
  });

  it('finds a figure anywhere in a long text or a wide row', () => {
    const text = Array.from({ length: 3000 }, (_, id) => `Lamp ${id} sold for $${10_000 + id * 7}.25.`).join(
      ' ',
    );
    expect(marked('One sold for $30,993.25 and one for $30,993.75.', [call(text)])).toEqual(['$30,993.75']);
    const wide = Object.fromEntries(Array.from({ length: 500 }, (_, id) => [`m${id}`, 10_000.25 + id * 7]));
    expect(marked('It is $13,493.25, not $93,494.75.', [call([{ name: 'A', ...wide }])])).toEqual([
      '$93,494.75',
    ]);
  }, 60_000);

  it('traces a long table that cites nothing', () => {
    const lines = rows.slice(100, 1100).map(({ name, price }) => `| ${name} | $${price} |`);
    expect(marked(`| Item | Price |\n|-|-|\n${lines.join('\n')}`, [call(rows)])).toEqual([]);
  }, 60_000);

  it('lets other work run meanwhile, and can be stopped', async () => {
    let clock = 0;
    const now = vi.spyOn(performance, 'now').mockImplementation(() => clock++);
    onTestFinished(() => now.mockRestore());
    const job = ['Item 500 costs $501.25.[^1]', evidence([call(rows)])] as const;
    let served = false;
    setImmediate(() => (served = true));
    expect(await checkAnswerInTurns(...job)).toEqual(checkAnswer(...job));
    expect(served).toBe(true);
    await expect(checkAnswerInTurns(...job, AbortSignal.abort(new Error('Stopped')))).rejects.toThrow(
      'Stopped',
    );
  });
});
