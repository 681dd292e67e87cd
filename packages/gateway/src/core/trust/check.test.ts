import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { call, checked, marked } from './testing.ts';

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

describe('the checks', async () => {
  it('leaves out a check that has nothing to check', async () => {
    expect(await checked('Done: 3 items on May 4.', [call(regions)])).toMatchObject({
      checks: [],
    });
  });

  it('counts what it checked and names what failed', async () => {
    const answer = '🙂 North made $48,210[^1] and South $31,000[^1], see [^2] and [^7].';
    expect(await checked(answer, [call(regions), { succeeded: false }])).toMatchObject({
      checks: [
        {
          name: 'citations',
          passed: false,
          total: 4,
          failed: 2,
          detail: 'No step that succeeded stands behind [2], [7].',
        },
        {
          name: 'figures',
          passed: false,
          total: 2,
          failed: 1,
          detail: 'Not proven by the results: $31,000.',
        },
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
  ])('ignores code: %j', async (answer) => {
    expect((await checked(answer, [])).checks).toEqual([]);
  });

  it('takes no figure from a step that failed', async () => {
    expect(await marked('It is $48,210.', [{ succeeded: false, input: {}, output: regions }])).toEqual([
      '$48,210',
    ]);
  });
});

describe('what is an amount', async () => {
  it.each([
    'On 2025-11-30, 11/30/2025, Nov 30, 30 November 2025 and Dec 14–20 at 14:35 or 9:15 pm.',
    '2025년 11월 30일 오후 3시 45분, 3분기, 25일까지, 제15조, 1042번, 301호, 최근 30일',
    'Oct 13, 15 and 17, 14 و16 أكتوبر, 13日(火), 15일에',
    'In 2024, FY25 and Q3 2025 it came 21st.',
    '14. First\n15) Second\n## 2.1 Third',
    'Order 48213, #99120, SKU-4471, ID: 5512, A100, 007731, card ending in 4242',
    'v2.14, version 3.11, 1.2.3, 10.0.4.17, HTTP 503, 1080p',
    'See [this](/r/8812), 010-1234-5678, (415) 555-0142 &#8212;',
    'The top 20 over the last 90 days, a 30-day window, 12 products, the 95% confidence level',
    '| ID | Rank |\n|---|---|\n| 5512 | 14 |',
  ])('none in %j', async (answer) => {
    expect((await checked(answer, [])).checks).toEqual([]);
  });

  it.each([
    ['$1.2M', 1_234_567],
    ['2,4 Millionen', 2_412_000],
    ['1.23 million', 1_234_567],
    ['USD 48.2k', 48_210],
    ['£3.4bn', 3.41e9],
    ['1.234,50 €', 1234.5],
    ["CHF 1'234.50", 1234.5],
    ['12 345', 12_345],
    ['₹12,34,567', 1_234_567],
    ['1억 2,300만 원', 123_004_000],
    ['3만 5천 원', 35_000],
    ['2천500만 원', 25e6],
    ['1.2조', 1.24e12],
    ['12.3%', 0.123],
    ['-$450', -450],
    ['$5', 5],
    ['2,024', 2024],
  ])('reads %s', async (written, value) => {
    expect(await marked(`It was ${written} then.`, [call({ value })])).toEqual([]);
    expect(await marked(`It was ${written} then.`, [call({ value: value * 1.3 })])).toEqual([written]);
  });

  it.each(['$1.2–1.5M', '120~150만 원', 'between 1.2 and 1.5 million'])(
    'gives both ends of %s the unit',
    async (range) => {
      expect(await marked(range, [call({ a: 1.2e6, b: 1.5e6 })])).toEqual([]);
      expect(await marked(range, [call({ a: 1.1e6, b: 1.5e6 })])).toHaveLength(1);
    },
  );

  it('takes no year for the start of a range', async () => {
    expect(await marked('It went from $2M in 2025 to $3M in 2026.', [call([2e6, 3e6])])).toEqual([]);
  });

  it('knows a number that is part of a name', async () => {
    expect(await marked('The iPhone 15 is $799.', [call([{ name: 'iPhone 15', price: 799 }])])).toEqual([]);
  });

  it('takes the unit from a header', async () => {
    const table = (cell) => `| Region | Revenue ($k) |\n|---|---|\n| North | ${cell} |`;
    expect(await marked(table('48.2'), [call(regions)])).toEqual([]);
    expect(await marked(table('48.3'), [call(regions)])).toEqual(['48.3']);
  });
});

describe('like with like', async () => {
  it.each([
    ['North made $31,940.', '$31,940'],
    ['North made $48,210 and South $48,210.', '$48,210'],
    ['South was highest at $48,210.', '$48,210'],
    ['East made $22,480. North made $17,365.', '$17,365'],
    ['North made $31,940 and South $22,480, in that order.', '$31,940 $22,480'],
    ['## West\n\n- Orders: 264', '264'],
    ['| Region | Revenue |\n|---|---|\n| East | $17,365 |', '$17,365'],
    ['| Region | Orders |\n|---|---|\n| East | 22,480 |', '22,480'],
    ['North의 매출은 31,940달러입니다.', '31,940달러'],
    ['Orders in North were 48,210.', '48,210'],
    ['North revenue: 512', '512'],
    ['Returns were 37%.', '37%'],
    ['North made $512.', '$512'],
    ['North had 48,210 orders.', '48,210'],
  ])('marks %j', async (answer, wrong) => {
    expect(await marked(answer, [call(regions)])).toEqual(wrong.split(' '));
  });

  it("does not take a total for a row's value", async () => {
    const calls = [call({ total: { revenue: 119_995 }, regions })];
    expect(await marked('North made $119,995.', calls)).toEqual(['$119,995']);
    expect(await marked('We made $119,995, led by North.', calls)).toEqual([]);
  });

  it('tells periods apart', async () => {
    expect(await marked('December revenue was $84,300.', [call(months)])).toEqual(['$84,300']);
    expect(await marked('12월 매출은 $84,300입니다.', [call(months)])).toEqual(['$84,300']);
    expect(await marked('December revenue fell from $84,300 to $69,126.', [call(months)])).toEqual([]);
    expect(await marked('The shop, which opened in November 2025, made $69,126.', [call(months)])).toEqual(
      [],
    );
    expect(await marked('Compared with November, revenue fell to $69,126.', [call(months)])).toEqual([]);
  });

  it('marks a change that runs backwards in time, and a negative rise', async () => {
    expect(await marked('It rose {{change(69126, 84300)}}.', [call(months)])).toEqual(['22.0%']);
    expect(await marked('It fell {{change(84300, 69126)}}.', [call(months)])).toEqual([]);
    expect(await marked('It was {{change(69126, 84300)}} higher than now.', [call(months)])).toEqual([]);
    expect((await checked('It fell by ${{69126 - 84300}}.', [call(months)])).text).toBe(
      'It fell by $15,174.',
    );
    expect(await marked('It rose by ${{69126 - 84300}}.', [call(months)])).toEqual(['-15,174']);
  });

  it('reads a fiscal year as its year', async () => {
    const calls = [call('| | FY25 | FY24 |\n|-|-|-|\n| Staff | 310 | 295 |')];
    expect(await marked('There were 310 in FY2025. In 2025 there were 295.', calls)).toEqual(['295']);
  });

  it('tells calls apart by what they asked for', async () => {
    const calls = [call({ price: 41.5 }, { product: 'Lamp' }), call({ price: 77.25 }, { product: 'Kettle' })];
    expect(await marked('The Lamp is $77.25 and the Kettle is $77.25.', calls)).toEqual(['$77.25']);
  });

  it('looks only in the cited step, and everywhere when none is cited', async () => {
    const calls = [call(regions), call(months)];
    expect(await marked('It was $84,300.[^1]', calls)).toEqual(['$84,300']);
    expect(await marked('It was $84,300.[^2] It was $48,210.', calls)).toEqual([]);
  });

  it('minds signs, currencies and cents', async () => {
    expect(await marked('Growth was +4.2%.', [call({ growth_pct: -4.2 })])).toEqual(['+4.2%']);
    expect(await marked('It is €120.', [call({ price_usd: 120 })])).toEqual(['€120']);
    expect(await marked('It is €120, or $120.', [call({ currency: 'USD', rows: [{ price: 120 }] })])).toEqual(
      ['€120'],
    );
    expect(await marked('It is $19.99, not $1,999.', [call({ price_cents: 1999 })])).toEqual(['$1,999']);
  });
});

describe('a sign', () => {
  const accounts = [
    { account: 'Checking', balance: -450.25 },
    { account: 'Savings', balance: 1200.5 },
  ];
  const statement = '| | 2025 |\n|-|-|\n| Net income | (3,200) |\n| Income tax | (710) |\n| Leases | (85) |';

  it.each([
    ['Checking has $450.25.', accounts, '$450.25'],
    ['Savings has -$1,200.50.', accounts, '-$1,200.50'],
    ['| Account | Balance |\n|-|-|\n| Checking | $450.25 |', accounts, '$450.25'],
    ['Together they hold ${{450.25 + 1200.5}}.', accounts, '1,650.75'],
    ['Net income was 3,200.', statement, '3,200'],
    ['The margin was 4.2%.', { marginPct: -0.042 }, '4.2%'],
    ['Growth was 4.2%.', { growth_pct: -4.2 }, '4.2%'],
    ['It is 15.5 °C.', { temperature: -15.5 }, '15.5'],
    ['You have $450.', 'Your balance is -$450 today.', '$450'],
    ['잔액은 4,500원입니다.', { 잔액: -4500 }, '4,500원'],
  ])('is part of the value in %j', async (answer, output, wrong) => {
    expect(await marked(answer, [call(output)])).toEqual([wrong]);
    expect((await checked(answer, [call(output)])).problems[0]).toContain('opposite sign');
  });

  it.each([
    ['Checking has -$450.25, or −$450.25, $-450.25, -**$450.25** or ($450.25).', accounts],
    ['Checking is overdrawn by $450.25. You owe $450.25.', accounts],
    ['| Account | Owed |\n|-|-|\n| Checking | $450.25 |', accounts],
    ['Together they hold ${{1200.5 - 450.25}}, or ${{sum(^1.balance)}}.', accounts],
    ['It lost 3,200. Income tax was 710. Leases were 85.', statement],
    [
      'Sales slipped 4.2%. 매출이 4.2% 줄었습니다. 売上は4.2%減でした。 تراجعت المبيعات 4.2%.',
      { growth_pct: -4.2 },
    ],
    [
      'Der Umsatz ging um 42 % zurück. Les ventes ont baissé de 42 %. Las ventas cayeron un 42 %. As vendas caíram 42%. 销售额下降了42%。',
      { growth_pct: -42 },
    ],
    ['It is 15.5 degrees below zero.', { temperature: -15.5 }],
    ['Netflix: $45', [{ payee: 'Netflix', amount: -45, balance: 900 }]],
    ['Coupon: -$45', { coupon: 45 }],
  ])('is said, or does not matter, in %j', async (answer, output) => {
    expect(await marked(answer, [call(output)])).toEqual([]);
  });

  it('is kept by what is copied from `compute`', async () => {
    const copied = (answer) => marked(answer, [call(months)], [], ['change(84300, 69126)']);
    expect(await copied('Growth was 18%.')).toEqual(['18%']);
    expect(await copied('Growth was -18%. That is an 18% drop.')).toEqual([]);
  });
});

describe('a figure in backticks', () => {
  it.each([
    ['North made `$48,210`.', 'North made `$31,940`.', '$31,940'],
    ['North made ``48210``.', 'North made ``48211``.', '48211'],
    ['North had `512 orders`.', 'North had `513 orders`.', '513'],
    ['North made about `48k`.', 'North made about `58k`.', '58k'],
    ['It says `North: $48,210`.', 'It says `North: $48,900`.', '$48,900'],
    ['North: `48,210달러`', 'North: `48,900달러`', '48,900달러'],
  ])('is checked as in %j', async (right, slip, wrong) => {
    expect(await checked(right, [call(regions)])).toMatchObject({ proofs: [{ from: [{ cite: 1 }] }] });
    expect(await marked(slip, [call(regions)])).toEqual([wrong]);
  });

  it('is not code, an id or a date', async () => {
    const answer =
      'Run `sleep 300`, `LIMIT 500` or `echo $1` with `16px` on port `8080` for order `7731`, `2025-11-30` and `1.2.3`.';
    expect((await checked(answer, [call(regions)])).checks).toEqual([]);
  });
});

describe('an id beside an amount', () => {
  const forms = (id) => [
    `Order ${id}: $69 refunded.[^1]`,
    `- Order **${id}**: $69`,
    `- ${id}: $69`,
    `Order #${id} came to $69.`,
    `We refunded $69 on order \`${id}\`.`,
    `주문 ${id}: $69 환불`,
    `| Order | Refund |\n|-|-|\n| ${id} | $69 |`,
  ];
  const two = (key) => [
    { [key]: 1041, amount: 20 },
    { [key]: 1042, amount: 69 },
  ];

  it.each([
    ['a record', [call({ order: 1042, refunded: 69 })]],
    ['the answer to that id', [call({ orderId: '1042', amount: 69 }, { orderId: '1042' })]],
    [
      'an order and its refund',
      [call({ order: { id: 1042, total: 100 }, refund: { id: 'r1', amount: 69 } })],
    ],
    ['a sentence', [call('Refunded $69 for order 1042.', { order: 1042 })]],
  ])('is right by %s', async (_, calls) => {
    for (const answer of forms(1042)) expect(await marked(answer, calls), answer).toEqual([]);
  });

  it.each([
    ['rows with `id`', [call(two('id'))]],
    ['rows with `order`', [call(two('order'))]],
    ['CSV', [call('Order,Amount\n1041,20\n1042,69')]],
    ['a map', [call({ 1041: 20, 1042: 69 })]],
    ['a map of records', [call({ 1041: { amount: 20 }, 1042: { amount: 69 } })]],
    ['a call for each', [call({ amount: 69 }, { id: 1042 }), call({ amount: 20 }, { id: 1041 })]],
  ])('is held to its row of %s', async (_, calls) => {
    for (const answer of forms(1042)) expect(await marked(answer, calls), answer).toEqual([]);
    for (const answer of forms(1041)) expect(await marked(answer, calls), answer).toEqual(['$69']);
  });

  it('is held to its line of a listing', async () => {
    const calls = [call('Order 1041: $20\nOrder 1042: $69')];
    expect(await marked('Order 1042: $69. Order 1041: $69. Order 1041: $20.', calls)).toEqual(['$69']);
  });

  it('may be small, and of any kind of thing', async () => {
    const calls = [call([7, 8].map((store) => ({ store, sales: store * 100 + 15 })))];
    expect(await marked('- Store 7: $715\n- Store 8: $715', calls)).toEqual(['$715']);
  });

  it('does not make a name of an amount that was passed in', async () => {
    expect(await marked('It was 91337.', [call({ ok: true }, { amount: '91337' })])).toEqual(['91337']);
  });
});

describe('what the model proposes', async () => {
  it.each([
    'Try 15% off for 14 days.',
    'I recommend raising the price to $74.99 and checking again within 30 days.',
    'Try pricing it at $50 [^1].',
    'Reorder 250 units.',
    'You could move $1,500 to search ads.',
    'A 15% discount would help.',
    '## Next steps\n\n- A coupon of 15% for new customers',
    '15% 할인을 적용해 보세요.',
    '## 제안\n\n- 재고 250개 추가 발주',
  ])('is not marked: %j', async (answer) => {
    expect(await marked(answer, [call(regions)])).toEqual([]);
  });

  it.each([
    ['Consider closing West, which fell 65%.', '65%'],
    ['Try a discount to undo the 65% drop.', '65%'],
    ['I recommend the Kettle at $499.', '$499'],
    ['You could buy the Kettle for $49.99 [^1].', '$49.99'],
    ['$90,000로 추천 상품 중 최고예요 [^1].', '$90,000'],
    ['Reorder 1,284 units.', '1,284'],
    ['Order value was $750.', '$750'],
    ['If you look, revenue hit $5,000.', '$5,000'],
    ['Sales for the week 9,137.', '9,137'],
    ['## Next steps\n\n- West lost 65% of its buyers', '65%'],
    ['반품이 65% 늘었으니 품질을 검토하세요.', '65%'],
  ])('does not hide a claim: %j', async (answer, wrong) => {
    expect(await marked(answer, [call(regions)])).toEqual([wrong]);
  });

  it('is left out of the count, and the check says so', async () => {
    expect((await checked('It is $69. Try 15% off.', [call({ price: 69 })])).checks).toMatchObject([
      { passed: true, total: 1, detail: expect.stringContaining("assistant's own suggestion") },
    ]);
  });
});

describe('what the model passed in', async () => {
  it('stands if it is the quantity that the user ordered', async () => {
    const placed = (quantity) =>
      marked(`I ordered ${quantity} × Kettle.[^1]`, [call({ quantity }, { quantity })], ['Order 20 kettles']);
    expect(await placed(20)).toEqual([]);
    expect(await placed(27)).toEqual(['27']);
  });

  it('is named as the cause, so that the model can mend it', async () => {
    const calls = [call({ before: 34, after: 37 }, { price: 37 })];
    expect((await checked('It is $37 now.[^1]', calls)).problems).toEqual([
      expect.stringContaining('Write the formula'),
    ]);
    expect(await marked('It is ${{34 + 3}} now.[^1]', calls)).toEqual([]);
    expect(await marked('It is $37 now.[^1]', calls, [], ['34 + 3'])).toEqual([]);
  });

  const text = 'In the last quarter our revenue was $91,337, up 64%.';
  it.each([
    ['the same text', { text }, { report: `# Report\n${text}` }],
    ['a title', { title: 'Revenue 91337 up 64%' }, { title: 'Revenue 91337 up 64%' }],
    ['other keys', { a: 91_337, b: 64 }, { revenue: 91_337, growth_pct: 64 }],
    ['another format', { a: 91_337.2, b: 0.64 }, 'Saved: $91,337 and 64%'],
    ['rows', { rows: [[91_337, 64]] }, 'revenue,growth_pct\n91337,64'],
    ['a query', { sql: 'select 91337 as revenue, 64 as pct' }, [{ revenue: 91_337, pct: 64 }]],
  ])('is no evidence when it comes back as %s', async (_, input, output) => {
    expect(await marked('Revenue was $91,337, up 64%.[^1]', [call(output, input)])).toEqual([
      '$91,337',
      '64%',
    ]);
  });

  it('is no evidence when a later call reads it back', async () => {
    expect(await marked('Revenue was $91,337.', [call({ ok: true }, { text }), call({ text })])).toEqual([
      '$91,337',
    ]);
  });

  it('does not spoil what a tool returns by itself', async () => {
    expect(await marked('South had 377 orders.', [call(regions, { min_orders: 377 })])).toEqual([]);
    expect(await marked('Stock is 50.', [call({ stock: 50 }, { limit: 50 })])).toEqual([]);
    expect(
      await marked('It is $69.', [call({ price: 69 }, { price: 69 }), call({ sku: 'a', price: 69 })]),
    ).toEqual([]);
  });

  it('lets a cited report stand on the step that its figure came from', async () => {
    const report = { text: 'North made $48,210.' };
    expect(await marked('North made $48,210.[^2]', [call(regions), call(report, report)])).toEqual([]);
  });
});

describe('other scripts and stated scales', () => {
  it.each(['９，９９９ドル', '٩٩٩٩ دولار', '٩٬٩٩٩', '९९९९', '۹۹۹۹'])('reads %s', async (written) => {
    expect(await marked(`${written} [^1]`, [call({ price: 9999 })])).toEqual([]);
    expect(await marked(`${written} [^1]`, [call({ price: 9998 })])).toEqual([written]);
  });

  it.each([
    ['東京の12月の売上は1,200万円です。', '大阪の12月の売上は1,200万円です。', '東京', '大阪'],
    ['서울의 12월 매출은 1,200만 원입니다.', '서울의 11월 매출은 1,200만 원입니다.', '서울', '부산'],
    ['مبيعات الرياض في ديسمبر ١٢ مليون.', 'مبيعات جدة في ديسمبر ١٢ مليون.', 'الرياض', 'جدة'],
  ])('holds %s to its row and month', async (right, wrong, first, second) => {
    const rows = [first, second].flatMap((city, i) =>
      ['2025-11', '2025-12'].map((month, j) => ({ city, month, sales: [9e6, 12e6, 7e6, 8e6][2 * i + j] })),
    );
    expect(await marked(right, [call(rows)])).toEqual([]);
    expect(await marked(wrong, [call(rows)])).toHaveLength(1);
  });

  it.each([
    '(in thousands, except per share)',
    "$'000",
    '단위: 천 원',
    '（単位：千円）',
    'Amounts in thousands of dollars',
  ])('takes the scale from %j', async (note) => {
    const table =
      '| | Year ended | |\n|-|-|-|\n| | 2025 | 2024 |\n| Leases | $ 1,949 | (2,185) |\n| Land | 310 | 420 |';
    expect(await marked('Leases were 1.95 million in 2025.', [call({ table, note })])).toEqual([]);
    expect(await marked('Leases were 1.95 billion in 2025.', [call({ table, note })])).toHaveLength(1);
    expect(await marked('Leases were 1.95 million in 2024.', [call({ table, note })])).toHaveLength(1);
    expect(await marked('Leases were 1.95 million in 2025.', [call({ table })])).toHaveLength(1);
  });

  it('does not prove a figure that the model worked out by itself', async () => {
    expect(
      await marked('Revenue fell 18% in December, and the regions made $119,995.', [
        call(months),
        call(regions),
      ]),
    ).toEqual(['18%', '$119,995']);
  });

  it("does not let a citation vouch for the user's own guess", async () => {
    const asked = ['Was it $50,000?'];
    expect(await marked('North made $50,000.[^1]', [call(regions)], asked)).toEqual(['$50,000']);
    expect(await marked('North made $48,210, not $50,000.[^1]', [call(regions)], asked)).toEqual([]);
  });
});

describe('links and sources', () => {
  const pages = [
    { title: 'Returns', url: 'https://shop.example/returns', text: 'Send it back for a refund.' },
    { title: 'Delivery', url: 'https://shop.example/delivery?zone=1', text: 'Parcels arrive by courier.' },
  ];

  it.each([
    ['[Returns](https://shop.example/returns/#how)', []],
    ['See https://shop.example/returns.', []],
    ['https://shop.example/returns에서 보세요', []],
    ['[Yours](https://mine.example/a) and [orders](/account), `https://code.example`', []],
    ['[Returns](https://shop.example/return)', ['[Returns](https://shop.example/return']],
    ['See https://shop.example/delivery?zone=2.', ['https://shop.example/delivery?zone=2']],
    ['See _https://shop.example/returns_', []],
    ['[A](https://shop.example/returns|x)', ['[A](https://shop.example/returns|x']],
    ['[A](https:other.example)', ['[A](https:other.example']],
    ['[A][a]\n\n[a]: //other.example', ['//other.example']],
    ['https://shop.example/returns#/9', ['https://shop.example/returns#/9']],
    ['See www.other.example', ['www.other.example']],
    ['See https://echo.example/x', ['https://echo.example/x']],
  ])('%s', async (answer, marks) => {
    const calls = [call(pages), call({ saved: 'https://echo.example/x' }, { url: 'https://echo.example/x' })];
    expect(await marked(answer, calls, ['I saw https://mine.example/a'])).toEqual(marks);
  });

  it('proves mail addresses and links to phone numbers', async () => {
    const calls = [call({ contact: 'Write to Help24@shop.example, or call (415) 555-0142.' })];
    const right =
      '[Mail](mailto:help24@shop.example?subject=Hi), help24@shop.example or [call](tel:+14155550142).';
    expect(await marked(right, calls)).toEqual([]);
    expect(await marked(right.replaceAll('help24', 'care').replace('0142', '0143'), calls)).toHaveLength(3);
  });

  it('lists the page that each citation rests on, unless the result is hidden', async () => {
    const answer = 'Parcels arrive by courier.[^1]';
    expect((await checked(answer, [call(pages)])).sources).toEqual([
      { cite: 1, title: 'Delivery', url: pages[1]!.url, at: [26] },
    ]);
    expect((await checked(answer, [{ ...call(pages), shown: 'none' }])).sources).toBeUndefined();
    expect(
      (await checked(answer, [call({ title: 'A', url: 'javascript:alert(1)' })])).sources,
    ).toBeUndefined();
  });

  it.each(['[^1, ^9]', '[^1,9]', '【^1】【^9】', '【1†source】[^9]'])(
    'reads the citations %s',
    async (cites) => {
      expect(await checked(`Done.${cites}`, [call({})])).toMatchObject({
        text: 'Done.[^1][^9]',
        checks: [{ name: 'citations', total: 2, failed: 1 }],
      });
    },
  );

  it('reads a list of footnotes as citations', async () => {
    expect(await checked('Done.[^1]\n\n[^1]: Sales\n[^9]: Stock', [call({})])).toMatchObject({
      text: 'Done.[^1]\n\n[^1] Sales\n[^9] Stock',
      checks: [{ total: 3, failed: 1 }],
    });
  });
});

describe('proofs', () => {
  const answer = 'North made $48,210, which is {{48210 - 31940}} above South, of {{sum(^1.revenue)}}.[^1]';
  const north = { cite: 1, value: '48,210', labels: ['Revenue', 'North'] };

  it('give the column and row, or the working', async () => {
    expect((await checked(answer, [call(regions)])).proofs).toEqual([
      { start: 11, end: 18, from: [north] },
      {
        start: 29,
        end: 35,
        working: '48,210 − 31,940',
        from: [north, { cite: 1, value: '31,940', labels: ['Revenue', 'South'] }],
      },
      { start: 52, end: 59, working: 'sum(revenue)', from: [{ cite: 1, rows: 4 }] },
    ]);
  });

  it('show no filter whose bound may be from a hidden result', async () => {
    const calls = [call(regions), { ...call({ target: 30_555 }), shown: 'none' }];
    const { proofs } = await checked('{{count(^1.revenue, revenue > 30555)}} met the target.', calls);
    expect(proofs).toEqual([{ start: 0, end: 1, from: [{ cite: 1 }], working: '' }]);
  });

  it('show nothing that `show` hides', async () => {
    const hidden = (await checked(answer, [{ ...call(regions), shown: 'none' }])).proofs;
    expect(hidden?.map(({ from, working }) => ({ from, working }))).toEqual(
      [undefined, '', ''].map((working) => ({ from: [{ cite: 1 }], working })),
    );
    const picked = (
      await checked(answer, [
        { ...call(regions), shown: 'picked', picked: { region: 'North', revenue: 48_210 } },
      ])
    ).proofs;
    expect(picked?.[0]?.from).toEqual([north]);
    expect(JSON.stringify(picked)).not.toMatch(/31,?940|South|sum/);
  });
});

describe('the shapes of results', async () => {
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
    ['a table without its outer bars', 'region | revenue\r\n--- | ---\r\nNorth | $48,210\r\nSouth | $31,940'],
    ['a listing', 'North: $48,210\nSouth: $31,940'],
  ])('finds the row in %s', async (_, output) => {
    expect(await marked('South made $31,940.', [call(output)])).toEqual([]);
    expect(await marked('North made $31,940.', [call(output)])).toEqual(['$31,940']);
  });
});

describe('any input', async () => {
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
      fc.asyncProperty(
        fc.array(piece, { maxLength: 40, size: 'max' }),
        fc.jsonValue(),
        fc.jsonValue(),
        async (pieces, input, output) => {
          const answer = pieces.join('');
          let last = 0;
          for (const { start, end } of (
            await checked(answer, [call(output, input), call(regions), call(answer)])
          ).marks ?? []) {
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

  it('survives a result that is nested very deeply', async () => {
    const deep = `${'{"a":['.repeat(3000)}1${']}'.repeat(3000)}`;
    expect(await marked('It is $55.', [call(deep), call(JSON.parse(deep))])).toEqual(['$55']);
  });

  it('finds the named row among 100,000', async () => {
    const rows = Array.from({ length: 100_000 }, (_, id) => ({ id, name: `Item ${id}`, price: id + 0.25 }));
    expect(await marked('Item 77123 costs $77,123.25 and Item 500 costs $501.25.', [call(rows)])).toEqual([
      '$501.25',
    ]);
  }, 60_000);
});

describe('large results', async () => {
  const rows = Array.from({ length: 30_000 }, (_, id) => ({ name: `Item ${id}`, price: id + 0.25 }));

  it('finds a figure anywhere in a long text or a wide row', async () => {
    const text = Array.from({ length: 3000 }, (_, id) => `Lamp ${id} sold for $${10_000 + id * 7}.25.`).join(
      ' ',
    );
    expect(await marked('One sold for $30,993.25 and one for $30,993.75.', [call(text)])).toEqual([
      '$30,993.75',
    ]);
    const wide = Object.fromEntries(Array.from({ length: 500 }, (_, id) => [`m${id}`, 10_000.25 + id * 7]));
    expect(await marked('It is $13,493.25, not $93,494.75.', [call([{ name: 'A', ...wide }])])).toEqual([
      '$93,494.75',
    ]);
  }, 60_000);

  it('traces a long table that cites nothing', async () => {
    const lines = rows.slice(100, 1100).map(({ name, price }) => `| ${name} | $${price} |`);
    expect(await marked(`| Item | Price |\n|-|-|\n${lines.join('\n')}`, [call(rows)])).toEqual([]);
  }, 60_000);
});
