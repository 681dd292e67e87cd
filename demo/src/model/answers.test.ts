import { describe, expect, it } from 'vitest';
import { expectChecksPassed, startShop } from '../../test/harness.ts';

const month = (name) => `day LIKE '${name}-%'`;
const days = (from, to) => `day BETWEEN '${from}' AND '${to}'`;
const sum =
  (column, table) =>
  (...where) =>
    `SELECT sum(${column}) FROM ${table} WHERE ${where.join(' AND ')}`;
const [revenue, units, spend] = [sum('revenue', 'sales'), sum('units', 'sales'), sum('spend', 'marketing')];
const change = (before, after) => `SELECT printf('%.1f%%', abs(100.0 * (${after}) / (${before}) - 100))`;
const first = (group, order, ...where) =>
  `SELECT '**' || ${group} || '**' FROM sales WHERE ${where.join(' AND ')} GROUP BY ${group} ORDER BY ${order}`;
const stock = (product) =>
  `SELECT on_hand FROM inventory WHERE day = '2027-01-12' AND product = '${product}'`;

const [oct, nov, dec] = ['2026-10', '2026-11', '2026-12'].map(month);
const [espresso, kettle, grinder] = ['Espresso Machine', 'Gooseneck Kettle', 'Burr Grinder'].map(
  (name) => `product = '${name}'`,
);
const [social, marketplace] = ['Social', 'Marketplace'].map((name) => `channel = '${name}'`);

// Each row: the messages in English, the same in Korean, and what the last answer must hold (SQL, or plain text).
const cases = [
  [
    'Why did sales drop last month?',
    '지난달 매출이 왜 떨어졌어?',
    revenue(dec),
    revenue(nov),
    change(revenue(nov), revenue(dec)),
    revenue(dec, espresso),
    revenue(dec, social),
    'Video Ads',
  ],
  [
    'What caused the fall in July?',
    '7월 매출 감소 원인이 뭐야?',
    revenue(month('2026-07')),
    revenue(month('2026-07'), grinder),
    'Burr Grinder',
  ],
  ['Why did sales go up in August?', '8월 매출이 왜 늘었어?', revenue(month('2026-08'), grinder)],
  [
    'Why were online sales down in April?',
    '4월 온라인 스토어 매출이 왜 줄었어?',
    revenue(month('2026-04'), "channel = 'Online Store'"),
    'Search Ads',
  ],
  [
    'Why did the espresso machine sell less last month?',
    '지난달 에스프레소 머신 매출이 왜 줄었어?',
    revenue(dec, espresso),
    revenue(nov, espresso),
  ],
  [
    'Why did kettle and grinder sales drop in December?',
    '12월 주전자와 그라인더 매출이 왜 줄었어?',
    revenue(dec, kettle),
    revenue(dec, grinder),
  ],
  ['What were sales in October?', '10월 매출 알려줘', revenue(oct), units(oct)],
  ['Revenue for December 2025', '2025년 12월 매출은?', revenue(month('2025-12'))],
  [
    'Tell me about sales this month',
    '이번 달 매출은?',
    revenue(month('2027-01')),
    revenue(days('2026-12-01', '2026-12-12')),
  ],
  ['How much did we sell yesterday?', '어제 매출 얼마야?', revenue("day = '2027-01-11'")],
  ['Sales last week', '지난주 매출', revenue(days('2027-01-04', '2027-01-10'))],
  ['Sales on December 24', '12월 24일 매출', revenue("day = '2026-12-24'")],
  ['Sales from March to May', '3월부터 5월까지 매출', revenue(days('2026-03-01', '2026-05-31'))],
  [
    'How many grinders did we sell in Q3?',
    '3분기에 그라인더 몇 개 팔았어?',
    units(days('2026-07-01', '2026-09-30'), grinder),
  ],
  [
    'Kettle sales on the marketplace two months ago',
    '두 달 전 마켓플레이스 주전자 매출',
    revenue(nov, kettle, marketplace),
  ],
  [
    'Compare kettle sales in March and April.',
    '3월과 4월 주전자 매출을 비교해줘.',
    change(revenue(month('2026-03'), kettle), revenue(month('2026-04'), kettle)),
  ],
  [
    'December sales vs last year',
    '12월 매출 전년 동월 대비',
    change(revenue(month('2025-12')), revenue(dec)),
  ],
  [
    'Compare the kettle and the grinder in November',
    '11월 주전자와 그라인더 비교',
    revenue(nov, kettle),
    revenue(nov, grinder),
  ],
  [
    'Social vs marketplace sales',
    '소셜과 마켓플레이스 매출 비교',
    revenue(dec, social),
    revenue(dec, marketplace),
  ],
  [
    'How did the mugs sell?',
    '머그컵 매출은?',
    revenue(dec, "product = 'Travel Mug'"),
    revenue(dec, "product = 'Ceramic Mug'"),
  ],
  ['Sales by channel in October', '10월 채널별 매출', revenue(oct, social), revenue(oct, marketplace)],
  ['Show monthly sales', '월별 매출 보여줘', revenue(month('2026-01')), revenue(dec)],
  ['What were the best sellers?', '베스트셀러가 뭐야?', first('product', 'sum(revenue) DESC', dec)],
  [
    'Top 3 products by units on the marketplace',
    '마켓플레이스 판매량 상위 3개 제품',
    first('product', 'sum(units) DESC', dec, marketplace),
  ],
  ['Worst sellers in October', '10월에 가장 안 팔린 제품은?', first('product', 'sum(revenue)', oct)],
  [
    'Which channel sold the most?',
    '어느 채널이 매출이 가장 높아?',
    first('channel', 'sum(revenue) DESC', dec),
  ],
  [
    'What was our best month?',
    '어느 달 매출이 가장 높았어?',
    "SELECT sum(revenue) FROM sales WHERE day LIKE '2026-%' GROUP BY substr(day, 1, 7) ORDER BY 1 DESC",
  ],
  [
    'What is low on stock?',
    '재고가 부족한 제품은?',
    "SELECT '**' || product || '** (' || on_hand FROM inventory JOIN products USING (product) WHERE day = '2027-01-12' AND on_hand <= reorder_at",
  ],
  ['How many kettles are left?', '주전자 재고 얼마나 남았어?', stock('Gooseneck Kettle')],
  ['What was out of stock in December?', '12월에 품절된 제품은?', '**Espresso Machine', '16'],
  ['How much is the espresso machine?', '에스프레소 머신 가격이 얼마야?', '429'],
  ['List the prices', '가격 보여줘', '| Travel Mug | $24 |'],
  [
    'How did the campaigns do last month?',
    '지난달 캠페인 성과는?',
    spend(dec),
    spend(dec, "campaign = 'Video Ads'"),
  ],
  [
    'What did the newsletter cost in October?',
    '10월 뉴스레터 광고비는?',
    spend(oct, "campaign = 'Newsletter'"),
  ],
  [
    'Why did sales drop last month? > and in October?',
    '지난달 매출이 왜 떨어졌어? > 그럼 10월은?',
    revenue(oct),
  ],
  [
    'Sales in October > what about the kettle? > and the month before?',
    '10월 매출 > 주전자는? > 그 전달은?',
    revenue(month('2026-09'), kettle),
    revenue(month('2026-08'), kettle),
  ],
  ['Sales in July > why?', '7월 매출 > 왜?', revenue(month('2026-07'), grinder)],
  [
    'Sales in October > compare it with March',
    '10월 매출 > 3월과 비교해줘',
    change(revenue(month('2026-03')), revenue(oct)),
  ],
  [
    'Kettle sales in March > What were the best sellers?',
    '3월 주전자 매출 > 베스트셀러가 뭐야?',
    first('product', 'sum(revenue) DESC', dec),
  ],
];

describe.each(['English', 'Korean'])('in %s', (language) => {
  const pick = (english, korean) => (language === 'Korean' ? korean : english);

  it.each(cases.map(([english, korean, ...facts]) => [pick(english, korean), facts]))(
    '%s',
    async (messages, facts) => {
      const { thread, figure } = await startShop();
      let run;
      for (const message of messages.split(' > ')) run = await thread.send(message);
      for (const fact of facts) expect(run.answer).toContain(fact.startsWith('SELECT') ? figure(fact) : fact);
      expect(/[가-힣]/.test(run.answer)).toBe(language === 'Korean');
      expect(run.answer).toMatch(/\[\^\d+\]/);
      expectChecksPassed(run);
      expect(run.trust).toBe('final');
    },
  );

  it('corrects a false premise, either way', async () => {
    const { thread } = await startShop();
    const rose = await thread.send(pick('Why did sales drop in August?', '8월 매출이 왜 떨어졌어?'));
    expect(rose.answer).toContain(pick('Sales did not drop', '매출은 줄지 않았고'));
    const fell = await thread.send(pick('Why did sales rise last month?', '지난달 매출이 왜 올랐어?'));
    expect(fell.answer).toContain(pick('Sales did not rise', '매출은 늘지 않았고'));
  });

  it('names no cause that the data does not show', async () => {
    const { thread } = await startShop();
    const run = await thread.send(pick('Why did sales drop in February?', '2월 매출이 왜 줄었어?'));
    expect(run.answer).toContain(pick('No stock-out explains it.', '품절로는 설명되지 않습니다.'));
    expect(run.answer).toContain(pick('fewer days', '날수가 적은'));
    expectChecksPassed(run);
  });

  it('says when a period or a product is not on record', async () => {
    const { thread } = await startShop();
    const old = await thread.send(pick('Sales in March 2019', '2019년 3월 매출'));
    expect(old.answer).toContain(pick('no records for March 2019', '2019년 3월 기록은 없습니다'));
    const unknown = await thread.send(pick('How did the teapot sell in May?', '5월 찻잔 매출은?'));
    expect(unknown.answer).toContain(pick('no product called “teapot”', '“찻잔” 제품은 찾지 못했습니다'));
  });

  it('says what it can do when it does not understand, and understands its own examples', async () => {
    const { thread } = await startShop();
    await thread.send(pick('Sales in May', '5월 매출'));
    let run;
    for (const message of pick(['Why is the sky blue?', 'What is our profit?'], ['안녕', '이익이 얼마야?'])) {
      run = await thread.send(message);
      expect(run.steps).toEqual([]);
      expect(run.answer).toContain(pick('rule-based model', '규칙 기반 모델'));
    }
    const examples = run.answer.match(/(?<=^- ).+/gm);
    expect(examples.length).toBeGreaterThan(3);
    for (const example of examples) {
      const tried = await thread.send(example);
      expect(tried.steps.length + tried.questions.length, example).toBeGreaterThan(0);
      if (!tried.ended) await thread.command('stop');
    }
  });
});

it('answers from the rows, so that changed rows change the answer', async () => {
  const { shop, thread, figure } = await startShop();
  shop.run(`UPDATE sales SET revenue = revenue * 2 WHERE ${dec}`);
  const { answer } = await thread.send('Why did sales drop last month?');
  expect(answer).toContain('Sales did not drop');
  expect(answer).toContain(figure(revenue(dec)));
  expect(answer).not.toContain('out of stock');
});

it.each(['2027-03-01', '2027-04-30', '2027-08-15', '2028-03-31'])('finds both causes on %s', async (day) => {
  const { thread } = await startShop('assistant', () => day);
  const run = await thread.send('Why did sales drop last month?');
  expect(run.answer).toContain('Espresso Machine was out of stock');
  expect(run.answer).toContain('Video Ads campaign was paused');
  expectChecksPassed(run);
});

it('knows that a new month has begun, without a restart', async () => {
  let day = '2027-01-31';
  const { thread } = await startShop('assistant', () => day);
  day = '2027-02-01';
  expect((await thread.send('Sales last month')).answer).toContain('in January 2027, down');
});
