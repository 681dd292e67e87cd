import { csv, day, mean, month, one, seeded, sum, times, top, where } from '../data.ts';
import { change, fell, given, inEnglish, inKorean, man, n, pct, rose, signed, usd, won } from '../write.ts';

function shop() {
  const r = seeded(1);
  const products = [
    'Wireless Earbuds',
    'Desk Lamp',
    'Yoga Mat',
    'Steel Bottle',
    'Travel Backpack',
    'Smart Scale',
    'Phone Stand',
    'Coffee Grinder',
  ];
  const rows = ['2025-10', '2025-11', '2025-12'].flatMap((m) =>
    products.flatMap((product, p) =>
      ['web', 'app', 'marketplace', 'retail', 'wholesale'].map((channel, c) => {
        const units = Math.round(
          r(90, 130) * (p ? 1 : 2) * (m === '2025-12' ? (p ? 0.93 : 0.45) : 1) * (1.6 - c * 0.25),
        );
        return {
          month: m,
          product,
          channel,
          units,
          revenue: Math.round(units * (89 - p * 8) * r(0.9, 1, 3) * 100) / 100,
          returns: r(0, 9),
        };
      }),
    ),
  );
  const rev = (m: number, like = {}) => sum(rows, 'revenue', { month: month(m - 1), ...like });
  const buds = { product: 'Wireless' };
  const line = (label: string, like = {}) =>
    `| ${label} | ${usd(rev(11, like))} | ${usd(rev(12, like))} | ${change(rev(11, like), rev(12, like))} |`;
  const stock = [
    { product: 'Wireless Earbuds', on_hand: 0, days_out_of_stock: 17 },
    { product: 'Desk Lamp', on_hand: 412, days_out_of_stock: 0 },
  ];
  return given(
    [
      [{ from: '2025-10-01', to: '2025-12-31' }, { rows }],
      [{}, stock],
      [{ month: '2025-12' }, undefined],
    ],
    [
      'Why did sales drop last month?',
      `Revenue fell ${fell(rev(11), rev(12))} in December, from ${usd(rev(11))} to ${usd(rev(12))}[^1].\n\nThe main cause is **Wireless Earbuds**, which dropped by ${usd(rev(11, buds) - rev(12, buds))} and account for ${pct((rev(11, buds) - rev(12, buds)) / (rev(11) - rev(12)), 0)} of the decline[^1]. They were out of stock for «17 days»[^2]. I couldn't load campaign data, so marketing may also have played a part.`,
    ],
    [
      'Break December down by channel',
      `Here's how each channel did[^1]:\n\n| Channel | November | December | Change |\n|---|--:|--:|--:|\n${line('Web', { channel: 'web' })}\n${line('App', { channel: 'app' })}\n${line('Marketplace', { channel: 'market' })}\n${line('Retail', { channel: 'retail' })}\n${line('Wholesale', { channel: 'whole' })}\n${line('**Total**')}\n\nWeb remains the largest, with ${pct(rev(12, { channel: 'web' }) / rev(12), 0)} of December revenue.`,
    ],
    [
      '지난달 매출이 왜 줄었어?',
      `12월 매출은 ${usd(rev(12))}로 11월(${usd(rev(11))})보다 ${fell(rev(11), rev(12))} 감소했습니다[^1]. 가장 큰 원인은 무선 이어폰입니다. 이어폰 매출이 ${usd(rev(11, buds))}에서 ${usd(rev(12, buds))}로 줄었고[^1], «17일» 동안 품절 상태였습니다[^2].`,
    ],
    [
      'How is the yoga mat doing?',
      `The Yoga Mat brought in about ${usd(sum(rows, 'revenue', { product: 'Yoga' }) / 1e3, 1, 'k')} over Q4 on ${n(sum(rows, 'units', { product: 'Yoga' }))} units. Its return rate was ${pct(sum(rows, 'returns', { product: 'Yoga' }) / sum(rows, 'units', { product: 'Yoga' }))}. In October alone, the app sold ${n(sum(rows, 'units', { product: 'Yoga', month: '2025-10', channel: 'app' }))} of them.`,
    ],
  );
}

function traffic() {
  const r = seeded(2);
  const rows = times(92, (i) => ({
    date: day('2025-07-01', i),
    sessions: r(3000, 4200) + i * 14,
    signups: r(60, 150),
    bounce_rate: r(0.36, 0.55, 3),
    avg_duration_sec: r(110, 220),
  }));
  const s = (date: string) => sum(rows, 'sessions', { date });
  const [best, worst] = [top(rows, 'sessions'), top(rows, 'sessions', -1)];
  const week = rows.slice(34, 41);
  return given(
    [[{ range: 'last_quarter' }, csv(rows)]],
    [
      'Summarise Q3 traffic',
      `Traffic grew steadily through Q3 2025:\n\n- **July:** ${n(s('2025-07'))} sessions\n- **August:** ${n(s('2025-08'))} sessions (${change(s('2025-07'), s('2025-08'))})\n- **September:** ${n(s('2025-09'))} sessions (${change(s('2025-08'), s('2025-09'))})\n\nThat's ${n(s('2025') / 1e3, 0, 'K')} in total, with an average bounce rate of ${pct(mean(rows, 'bounce_rate'))}.[^1]`,
    ],
    [
      'Best and worst day?',
      `Your busiest day was ${inEnglish(best.date)}, with ${n(best.sessions)} sessions and ${n(best.signups)} sign-ups. The quietest was ${inEnglish(worst.date)} at ${n(worst.sessions)}, which is ${fell(best.sessions, worst.sessions, 0)} below the peak [^1].`,
    ],
    [
      '8월 가입 전환율 알려줘',
      `8월 가입 전환율은 **${pct(sum(rows, 'signups', { date: '2025-08' }) / s('2025-08'), 2)}** 입니다. 세션 ${n(s('2025-08'))}회 중 ${n(sum(rows, 'signups', { date: '2025-08' }))}명이 가입했고, 하루 평균 가입자는 약 ${n(mean(rows, 'signups', { date: '2025-08' }))}명이었습니다.[^1]`,
    ],
    [
      'What happened in the campaign week, Aug 4-10?',
      `During Aug 4–10 the site had ${n(sum(week, 'sessions'))} sessions and ${n(sum(week, 'signups'))} signups. Visits lasted ${n(mean(week, 'avg_duration_sec'), 0, ' seconds')} on average, and the bounce rate ranged from ${pct(top(week, 'bounce_rate', -1).bounce_rate)} to ${pct(top(week, 'bounce_rate').bounce_rate)}[^1].`,
    ],
  );
}

function stores() {
  const r = seeded(3);
  const names = [
    '강남점',
    '홍대점',
    '잠실점',
    '판교점',
    '해운대점',
    '대전점',
    '광주점',
    '수원점',
    '일산점',
    '제주점',
  ];
  const rows = names.flatMap((지점, s) =>
    times(12, (m) => ({
      지점,
      월: month(m),
      매출: r(9e3, 11e3) * (19 - s) * (900 + m * 25),
      방문객: r(5200, 9800),
      재방문율: r(22, 48, 1),
    })),
  );
  const at = (지점: string, m: number) => one(rows, { 지점, 월: month(m - 1) });
  const year = (지점 = '') => sum(rows, '매출', { 지점 });
  const line = (name: string) =>
    `| ${name} | ${n(at(name, 12).매출 / 1e4)} | ${n(at(name, 12).방문객)} | ${n(at(name, 12).재방문율, 1, '%')} |`;
  return given(
    [[{ year: 2025 }, { 결과: rows }]],
    [
      '올해 지점별 매출 순위 알려줘',
      `2025년 전체 매출은 약 ${n(year() / 1e8, 1, '억 원')}입니다[^1].\n\n1. **강남점** – ${man(year('강남'))} (${pct(year('강남') / year())})\n2. **홍대점** – ${man(year('홍대'))} (${pct(year('홍대') / year())})\n3. **잠실점** – ${man(year('잠실'))} (${pct(year('잠실') / year())})\n\n상위 3개 지점이 전체의 ${pct((year('강남') + year('홍대') + year('잠실')) / year(), 0)}를 차지합니다.`,
    ],
    [
      '판교 12월 실적은?',
      `판교점의 12월 매출은 ${won(at('판교', 12).매출)}으로, 1월 대비 ${rose(at('판교', 1).매출, at('판교', 12).매출)} 늘었습니다. 방문객은 ${n(at('판교', 12).방문객)}명, 객단가는 약 ${won(Math.round(at('판교', 12).매출 / at('판교', 12).방문객 / 100) * 100)}입니다.[^1]`,
    ],
    [
      '지방 매장 12월 표로',
      `### 12월 지방 매장 실적[^1]\n\n| 지점 | 매출(만 원) | 방문객 | 재방문율 |\n|:--|--:|--:|--:|\n${['해운대점', '대전점', '광주점', '제주점'].map(line).join('\n')}`,
    ],
    [
      'Compare Jeju with Gangnam for the year',
      `Gangnam took «₩${(year('강남') / 1e9).toFixed(2)} billion» in 2025, about ${n(year('강남') / year('제주'), 1, '×')} Jeju's «₩${(year('제주') / 1e9).toFixed(2)} billion».[^1]`,
    ],
  );
}

function services() {
  const r = seeded(4);
  const rows = ['checkout-api', 'search', 'auth', 'image-resizer', 'billing-worker'].map((service) => ({
    service,
    version: 'v2.14.3',
    hours: times(24, (h) => {
      const bad = service === 'checkout-api' && h === 14;
      return {
        ts: `2026-01-12T${String(h).padStart(2, '0')}:00:00Z`,
        requests: r(18e3, 64e3),
        errors: bad ? 2914 : r(4, 90),
        p95_ms: bad ? 2840 : r(120, 420),
      };
    }),
  }));
  const of = (service: string) => one(rows, { service }).hours;
  const [spike, before] = [
    one(of('check'), { ts: '2026-01-12T14' }),
    one(of('check'), { ts: '2026-01-12T13' }),
  ];
  const line = (s: string) =>
    `| ${s} | ${n(sum(of(s), 'requests') / 1e3, 0, 'k')} | ${n(sum(of(s), 'errors'))} | ${pct(sum(of(s), 'errors') / sum(of(s), 'requests'), 2)} |`;
  return given(
    [[{ window: '24h' }, rows]],
    [
      'Anything wrong yesterday?',
      `Yes, one incident. At 14:00 UTC, \`checkout-api\` (v2.14.3) saw p95 latency jump to «2.84 s», up from ${n(before.p95_ms, 0, ' ms')} an hour earlier. It returned «2,914» HTTP 500 errors that hour, or ${pct(2914 / spike.requests)} of its ${n(spike.requests)} requests[^1].`,
    ],
    [
      'Error rates per service',
      `| Service | Requests | Errors | Error rate |\n|---|---|---|---|\n${rows.map(({ service }) => line(service)).join('\n')}\n\nSource: metrics for Jan 12[^1]`,
    ],
    [
      'auth 서비스 지연 어때?',
      `auth 서비스의 p95 지연은 최근 24시간 동안 평균 ${n(mean(of('auth'), 'p95_ms'), 0, 'ms')}였고, 최대 ${n(top(of('auth'), 'p95_ms').p95_ms, 0, 'ms')}를 기록했습니다. 오류는 총 ${n(sum(of('auth'), 'errors'))}건으로 안정적입니다[^1].`,
    ],
  );
}

function invoices() {
  const r = seeded(5);
  const customers = [
    'Acme Corp',
    'Globex',
    'Initech',
    'Umbrella Labs',
    'Hooli',
    'Stark Supply',
    'Wayne Freight',
  ];
  const rows = times(130, (i) => ({
    id: 4100 + i,
    customer: customers[r(0, 6)] ?? '',
    status: ['paid', 'paid', 'open', 'overdue'][r(0, 3)] ?? '',
    amount_cents: r(2e4, 9e5),
    tax_cents: r(1e3, 2e4),
    due: day('2025-11-01', r(0, 70)),
  }));
  const total = (like = {}) => sum(rows, 'amount_cents', like) / 100;
  const late = where(rows, { status: 'overdue' });
  const item = (place: number) => {
    const row = top(late, 'amount_cents', place);
    return `- Invoice ${row.id} (${row.customer}): ${usd(row.amount_cents / 100, 2)}, due ${inEnglish(row.due)}`;
  };
  return given(
    [[{ limit: 200 }, { data: rows, has_more: false }]],
    [
      'What is overdue?',
      `You have ${n(late.length)} overdue invoices worth ${usd(total({ status: 'overdue' }), 2)}[^1]. The three largest:\n\n${item(0)}\n${item(1)}\n${item(2)}`,
    ],
    [
      'How much does Globex owe us?',
      `Globex owes ${usd(total({ customer: 'Globex', status: 'open' }) + total({ customer: 'Globex', status: 'overdue' }), 2)}: ${usd(total({ customer: 'Globex', status: 'open' }), 2)} is open and ${usd(total({ customer: 'Globex', status: 'overdue' }), 2)} is overdue. They have already paid ${usd(total({ customer: 'Globex', status: 'paid' }), 2)}.`,
    ],
    [
      'Collection rate?',
      `Of roughly ${usd(Math.round(total() / 1e3) * 1e3)} billed across «130» invoices, ${pct(total({ status: 'paid' }) / total(), 0)} has been paid. The average invoice is ${usd(total() / 130)}. [^1]`,
    ],
  );
}

function staff() {
  const r = seeded(6);
  const first = ['Ana', 'Ben', 'Chloe', 'Dev', 'Emil', 'Farah', 'Gus', 'Hana', 'Ivan', 'Jo'];
  const last = ['Park', 'Silva', 'Novak', 'Okafor', 'Reyes', 'Tanaka', 'Weber', 'Young', 'Zhou'];
  const rows = times(90, (i) => ({
    id: i + 1,
    name: `${first[i % 10]} ${last[i % 9]}`,
    dept: ['Engineering', 'Support', 'Finance', 'Design'][i % 4] ?? '',
    salary: r(580, 990) * (i % 4 ? 100 : 150),
    tenure: r(0.3, 11, 1),
    pto_left: r(0, 25),
  }));
  const avg = (dept = '') => mean(rows, 'salary', { dept });
  const who = one(rows, { name: 'Farah Novak' });
  return given(
    [
      [
        { sql: 'select * from employees limit 500' },
        { columns: Object.keys(who), rows: rows.map(Object.values) },
      ],
    ],
    [
      'Average pay by department',
      `Engineering pays the most, averaging ${usd(avg('Eng'))}. Support averages ${usd(avg('Sup'))}, Finance ${usd(avg('Fin'))} and Design ${usd(avg('Des'))}. Total payroll for all «90» employees comes to ${usd(sum(rows, 'salary') / 1e6, 2, ' million')}[^1].`,
    ],
    [
      'Tell me about Farah Novak',
      `**Farah Novak** (ID ${who.id}, ${who.dept})\n\n- Salary: ${usd(who.salary)}\n- Tenure: ${n(who.tenure, 1)} years\n\nThe company-wide average is ${usd(avg())}, so she is ${usd(who.salary - avg())} ${who.salary > avg() ? 'above' : 'below'} it.[^1]`,
    ],
    [
      '개발팀 인건비 비중은?',
      `개발팀(Engineering) «23명»의 연봉 합계는 ${n(sum(rows, 'salary', { dept: 'Eng' }) / 1e4, 0, '만 달러')}로 전체 인건비의 ${pct(sum(rows, 'salary', { dept: 'Eng' }) / sum(rows, 'salary'))}입니다. 평균 근속 연수는 ${n(mean(rows, 'tenure', { dept: 'Eng' }), 1)}년입니다[^1].`,
    ],
  );
}

function prices() {
  const r = seeded(7);
  const series = (start: number, drift: number) =>
    times(60, (i) => ({
      date: day('2025-09-01', i),
      close: Number((start * (1 + drift * i) + r(-2, 2, 2)).toFixed(2)),
      high: r(start * 1.2, start * 1.3, 2),
      volume: r(2e6, 9e6),
    }));
  const [a, b] = [series(182, 0.003), series(74, -0.002)];
  const ends = (rows: typeof a) =>
    [one(rows, { date: '2025-09-01' }).close, one(rows, { date: '2025-10-30' }).close] as const;
  const keyed = (rows: typeof a) =>
    Object.fromEntries(
      rows.map(({ date, close, high, volume }) => [
        date,
        { close: String(close), high: String(high), volume: String(volume) },
      ]),
    );
  return given(
    [
      [{ symbol: 'NRTH' }, { series: keyed(a) }],
      [{ symbol: 'BLUE' }, { series: keyed(b) }],
    ],
    [
      'NRTH vs BLUE since September',
      `NRTH climbed from ${usd(ends(a)[0], 2)} to ${usd(ends(a)[1], 2)}, a gain of ${rose(...ends(a))}[^1]. BLUE went the other way, losing ${fell(...ends(b))} to close at ${usd(ends(b)[1], 2)} on October 30[^2].`,
    ],
    [
      'I hold 150 shares of NRTH. What are they worth?',
      `At the latest close of ${usd(ends(a)[1], 2)}[^1], your «150» shares are worth **${usd(ends(a)[1] * 150, 2)}**.`,
    ],
    [
      'BLUE 거래량 특이사항?',
      `BLUE의 일평균 거래량은 약 ${n(mean(b, 'volume') / 1e4, 0, '만')} 주입니다. ${inKorean(top(b, 'volume').date)}에 ${n(top(b, 'volume').volume / 1e4, 0, '만')} 주로 가장 많았고, 이날 종가는 ${n(top(b, 'volume').close, 2, '달러')}였습니다.[^2]`,
    ],
  );
}

function ads() {
  const r = seeded(8);
  const rows = [
    'Spring Sale',
    'Brand Search',
    'Retargeting',
    'Lookalike US',
    'Video Reach',
    'Newsletter Promo',
  ].flatMap((campaign) =>
    times(12, (w) => ({
      campaign,
      week: day('2025-03-03', w * 7),
      spend: r(400, 1900, 2),
      impressions: r(4e4, 2e5),
      clicks: r(700, 3900),
      conversions: r(14, 120),
      revenue: r(1500, 7800, 2),
    })),
  );
  const of = (key: 'spend' | 'revenue' | 'clicks' | 'impressions' | 'conversions', campaign = '') =>
    sum(rows, key, { campaign });
  const line = (c: string) =>
    `- **${c}**: ${n(of('revenue', c) / of('spend', c), 2, 'x')} ROAS on ${usd(of('spend', c))} spend, CPA ${usd(of('spend', c) / of('conversions', c), 2)}`;
  const profit = of('revenue', 'Video') - of('spend', 'Video');
  return given(
    [[{ weeks: 12 }, { content: [{ type: 'text', text: JSON.stringify(rows) }] }]],
    [
      'ROAS for my main campaigns',
      `Over the last 12 weeks:[^1]\n\n${['Spring Sale', 'Brand Search', 'Retargeting'].map(line).join('\n')}\n\nAcross all 6 campaigns you spent ${usd(of('spend') / 1e3, 1, 'K')} and earned ${usd(of('revenue') / 1e3, 1, 'K')}.`,
    ],
    [
      'Is Video Reach worth it?',
      `I think so. Video Reach cost ${usd(of('spend', 'Video'), 2)} and returned ${usd(of('revenue', 'Video'), 2)}, a net of ${signed(usd(profit, 2), profit)}. Its CTR is ${pct(of('clicks', 'Video') / of('impressions', 'Video'), 2)}, against ${pct(of('clicks') / of('impressions'), 2)} for the account overall.[^1]`,
    ],
    [
      'Retargeting 성과 요약',
      `Retargeting 캠페인 요약입니다[^1].\n\n- 노출: ${n(of('impressions', 'Ret'))}회\n- 클릭: ${n(of('clicks', 'Ret'))}회 (클릭률 ${pct(of('clicks', 'Ret') / of('impressions', 'Ret'), 2)})\n- 전환: ${n(of('conversions', 'Ret'))}건\n- 클릭당 비용: ${usd(of('spend', 'Ret') / of('clicks', 'Ret'), 2)}`,
    ],
  );
}

export default [shop, traffic, stores, services, invoices, staff, prices, ads].flatMap((make) => make());
