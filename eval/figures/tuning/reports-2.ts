// Everyday answers of middling length, over other data and in other wordings than the rest.
import { csv, day, mean, month, one, seeded, sum, times, top } from '../data.ts';
import { change, fell, given, inEnglish, inKorean, man, n, pct, rose, usd, won } from '../write.ts';

function clinic() {
  const r = seeded(201);
  const doctors = ['Dr. Amari', 'Dr. Lindqvist', 'Dr. Osei', 'Dr. Tanaka'];
  const rows = doctors.flatMap((doctor, d) =>
    times(26, (w) => {
      const booked = r(58, 80) + d * 6;
      const no_shows = r(2, 7) + (d === 2 ? 6 : 0);
      return {
        week_start: day('2026-01-05', w * 7),
        doctor,
        booked,
        no_shows,
        billed_usd: (booked - no_shows) * r(118, 142),
        wait_minutes: r(9, 24) + d * 3,
      };
    }),
  );
  const of = (key: 'booked' | 'no_shows' | 'billed_usd', doctor = '', week_start = '') =>
    sum(rows, key, { doctor, week_start });
  return given(
    [[{ half: 'H1 2026' }, { weeks: rows }]],
    [
      'How bad are no-shows?',
      `Patients missed ${n(of('no_shows'))} of ${n(of('booked'))} appointments (${pct(of('no_shows') / of('booked'))}) in the first half[^1]. Dr. Osei stands out with a no-show rate of ${pct(of('no_shows', 'Dr. O') / of('booked', 'Dr. O'))}. Sending a reminder 48 hours ahead is a cheap first step; a realistic goal would be 5%.`,
    ],
    [
      'Billing by doctor',
      `Billing for H1 came to **${usd(of('billed_usd') / 1e3, 1, 'K')}**[^1]:\n\n${doctors.map((doctor) => `- ${doctor}: ${usd(of('billed_usd', doctor))} (${pct(of('billed_usd', doctor) / of('billed_usd'), 0)})`).join('\n')}\n\nDr. Tanaka billed ${usd(of('billed_usd', 'Dr. T') - of('billed_usd', 'Dr. A'))} more than Dr. Amari.`,
    ],
    [
      'Waiting times?',
      `The average wait was ${n(mean(rows, 'wait_minutes'), 1, ' minutes')}. It ranges from ${n(mean(rows, 'wait_minutes', { doctor: 'Dr. A' }), 1)} for Dr. Amari to ${n(mean(rows, 'wait_minutes', { doctor: 'Dr. T' }), 1)} for Dr. Tanaka.[^1]`,
    ],
    [
      '3월 예약 현황',
      `3월에는 예약이 ${n(of('booked', '', '2026-03'))}건 있었고 이 중 ${n(of('no_shows', '', '2026-03'))}건이 노쇼였습니다(${pct(of('no_shows', '', '2026-03') / of('booked', '', '2026-03'))}). 청구액은 ${usd(of('billed_usd', '', '2026-03'))}로 2월보다 ${rose(of('billed_usd', '', '2026-02'), of('billed_usd', '', '2026-03'))} 많습니다[^1].`,
    ],
  );
}

function solar() {
  const r = seeded(202);
  const rows = times(92, (i) => {
    const [generated_kwh, used_kwh] = [r(14, 34, 1) - (i > 60 ? 5 : 0), r(16, 26, 1)];
    return {
      date: day('2025-06-01', i),
      generated_kwh,
      used_kwh,
      exported_kwh: Number((generated_kwh * r(0.3, 0.5, 2)).toFixed(1)),
      grid_cost: r(1.1, 3.9, 2),
    };
  });
  const of = (key: 'generated_kwh' | 'used_kwh' | 'exported_kwh' | 'grid_cost', date = '') =>
    sum(rows, key, { date });
  const best = top(rows, 'generated_kwh');
  return given(
    [[{ from: '2025-06-01', to: '2025-08-31' }, csv(rows)]],
    [
      'How did the panels do this summer?',
      `Your panels generated ${n(of('generated_kwh'), 0, ' kWh')} this summer, an average of ${n(of('generated_kwh') / 92, 1, ' kWh')} a day. You exported ${pct(of('exported_kwh') / of('generated_kwh'), 0)} of it. The best day was ${inEnglish(best.date)} (${n(best.generated_kwh, 1, ' kWh')}).[^1]`,
    ],
    [
      'August seemed weak',
      `It was. August produced ${n(of('generated_kwh', '2025-08'), 0, ' kWh')}, ${fell(of('generated_kwh', '2025-07'), of('generated_kwh', '2025-08'), 0)} less than July[^1]. If it stays more than 15% below normal, have the panels cleaned.`,
    ],
    [
      'What did the grid cost?',
      `| Month | Grid cost | Per day |\n|---|---|---|\n${[
        ['June', '2025-06', 30],
        ['July', '2025-07', 31],
        ['August', '2025-08', 31],
      ]
        .map(
          ([name, date, days]) =>
            `| ${name} | ${usd(of('grid_cost', String(date)), 2)} | ${usd(of('grid_cost', String(date)) / Number(days), 2)} |`,
        )
        .join('\n')}\n\nThat is ${usd(of('grid_cost'), 2)} for the summer[^1].`,
    ],
    [
      '7월 발전량이랑 사용량',
      `7월 발전량은 ${n(of('generated_kwh', '2025-07'), 1, 'kWh')}, 사용량은 ${n(of('used_kwh', '2025-07'), 1, 'kWh')}로 ${n(of('generated_kwh', '2025-07') - of('used_kwh', '2025-07'), 1, 'kWh')}가 남았습니다[^1].`,
    ],
  );
}

function delivery() {
  const r = seeded(203);
  const apps = ['배민', '쿠팡이츠', '요기요'];
  const rows = times(61, (i) =>
    apps.map((platform, p) => {
      const orders = r(20, 34) * (3 - p) + (i > 30 && p === 1 ? 14 : 0);
      const sales = orders * r(215, 260) * 100;
      return {
        date: day('2026-03-01', i),
        platform,
        orders,
        sales_krw: sales,
        fee_krw: Math.round(sales * (0.068 + p * 0.021)),
        cancelled: r(0, 4),
      };
    }),
  ).flat();
  const of = (key: 'orders' | 'sales_krw' | 'fee_krw' | 'cancelled', date = '', platform = '') =>
    sum(rows, key, { date, platform });
  const [mar, apr] = ['2026-03', '2026-04'];
  const peak = top(rows, 'sales_krw');
  return given(
    [[{ store: '망원점' }, rows]],
    [
      '4월 배달 실적 알려줘',
      `4월 배달 매출은 **${man(of('sales_krw', apr))}**, 주문은 ${n(of('orders', apr))}건입니다[^1].\n\n${apps.map((app) => `- ${app}: ${man(of('sales_krw', apr, app))} (${pct(of('sales_krw', apr, app) / of('sales_krw', apr))})`).join('\n')}\n\n쿠팡이츠 주문이 3월보다 ${rose(of('orders', mar, '쿠팡'), of('orders', apr, '쿠팡'), 0)} 늘어난 점이 눈에 띕니다.`,
    ],
    [
      '수수료 얼마나 나가?',
      `두 달간 수수료는 총 ${won(of('fee_krw'))}으로 매출의 ${pct(of('fee_krw') / of('sales_krw'))}입니다. 수수료율은 요기요가 «11.0%»로 가장 높고 배민이 «6.8%»로 가장 낮습니다[^1]. 포장 주문에 2,000원 할인을 걸어 보시는 것도 좋겠습니다.`,
    ],
    [
      '객단가는?',
      `4월 평균 객단가는 ${won(of('sales_krw', apr) / of('orders', apr))}입니다. 배민만 보면 ${won(of('sales_krw', apr, '배민') / of('orders', apr, '배민'))}입니다.[^1]`,
    ],
    [
      '제일 잘 된 날은?',
      `${inKorean(peak.date)} 배민에서 ${won(peak.sales_krw)}(${n(peak.orders)}건)을 기록한 것이 최고입니다[^1].`,
    ],
    [
      '취소 많아?',
      `3월 취소는 ${n(of('cancelled', mar))}건, 4월은 ${n(of('cancelled', apr))}건입니다. 4월 취소율은 ${pct(of('cancelled', apr) / of('orders', apr))}로 걱정할 수준은 아닙니다[^1].`,
    ],
  );
}

function subscriptions() {
  const r = seeded(204);
  const rows = ['Basic', 'Plus', 'Business'].flatMap((tier, t) =>
    times(36, (m) => {
      const subscribers = Math.round(((2600 + m * 70) / (t * 1.5 + 1)) * r(0.99, 1.01, 3));
      return {
        month: month(m % 12).replace('2025', String(2023 + Math.floor(m / 12))),
        tier,
        subscribers,
        churned: Math.round(subscribers * r(0.02, 0.05, 3)),
        mrr: subscribers * (9 + t * t * 14),
      };
    }),
  );
  const of = (key: 'subscribers' | 'churned' | 'mrr', when: string, tier = '') =>
    sum(rows, key, { month: when, tier });
  const [now, ago] = ['2025-12', '2024-12'];
  return given(
    [[{}, { data: rows }]],
    [
      'Board update',
      `MRR ended December 2025 at **${usd(of('mrr', now))}**, up ${rose(of('mrr', ago), of('mrr', now))} year over year, which puts ARR at ${usd((of('mrr', now) * 12) / 1e6, 2, 'M')}[^1]. We have ${n(of('subscribers', now))} subscribers, ${n(of('subscribers', now) - of('subscribers', ago))} more than in December 2024. Monthly churn was ${pct(of('churned', now) / of('subscribers', now))}.\n\n### Recommended actions\n\n1. Offer Basic users 20% off Plus for 3 months.\n2. Aim for churn under 3% by June.`,
    ],
    [
      'Which tier matters most?',
      `Business. In December 2025 it had just ${pct(of('subscribers', now, 'Bus') / of('subscribers', now), 0)} of subscribers but generated ${pct(of('mrr', now, 'Bus') / of('mrr', now), 0)} of MRR (${usd(of('mrr', now, 'Bus'))}).[^1]`,
    ],
    [
      'Growth by tier',
      `| Tier | Dec 2024 | Dec 2025 | Change |\n|---|---|---|---|\n${['Basic', 'Plus', 'Business'].map((tier) => `| ${tier} | ${n(of('subscribers', ago, tier))} | ${n(of('subscribers', now, tier))} | ${change(of('subscribers', ago, tier), of('subscribers', now, tier))} |`).join('\n')}\n\nSubscriber counts at month end[^1].`,
    ],
    [
      'ARPU?',
      `In December 2025, revenue per subscriber was ${usd(of('mrr', now) / of('subscribers', now), 2)} a month[^1].`,
    ],
  );
}

function records() {
  const invoices = [
    ['Norrland AB', 12_480, 47],
    ['Pike & Sons', 3925.5, 12],
    ['Okafor Ltd', 8710, 63],
    ['Vela GmbH', 1640, 0],
  ].map(([customer, amount_due, days_overdue]) => ({
    customer: String(customer),
    amount_due: Number(amount_due),
    days_overdue: Number(days_overdue),
  }));
  const due = sum(invoices, 'amount_due');
  const hotels = [
    { name: 'Casa Azul', nightly: 142, rating: 4.6, cleaning_fee: 45 },
    { name: 'Hotel Miradouro', nightly: 189, rating: 4.8, cleaning_fee: 0 },
    { name: 'Alfama Lofts', nightly: 118, rating: 4.3, cleaning_fee: 60 },
  ];
  const poll = {
    question: 'Office days',
    responses: 412,
    by_answer: { None: 61, One: 88, Two: 173, Three: 90 },
  };
  const pay = {
    기본급: 3_650_000,
    식대: 200_000,
    공제: { 국민연금: 164_250, 건강보험: 129_390, 소득세: 148_720 },
    실수령액: 3_407_640,
  };
  const builds = {
    branch: 'main',
    runs: 264,
    failed: 37,
    median_seconds: 412,
    last_week: { runs: 231, failed: 19, median_seconds: 355 },
  };
  const stock = [
    { 품목: '원두 1kg', 재고: 84, 일평균사용: 6, 단가: 23_500 },
    { 품목: '우유 1L', 재고: 130, 일평균사용: 52, 단가: 2450 },
    { 품목: '종이컵', 재고: 4200, 일평균사용: 310, 단가: 68 },
  ];
  return [
    ...given(
      [[{ status: 'open' }, { invoices }]],
      [
        'Who owes us money?',
        `Four customers owe ${usd(due, 2)} in total[^1]. Norrland AB has the largest balance, «$12,480» or ${pct(12_480 / due, 0)} of the total, and Okafor Ltd is the furthest behind at «63» days. I recommend giving both 14 days to pay and adding a 1.5% late fee after that.`,
      ],
      [
        'How much is over 30 days late?',
        `${usd(21_190)} is more than 30 days overdue: «$12,480» from Norrland AB and «$8,710» from Okafor Ltd. That's ${pct(21_190 / due, 0)} of what's outstanding.[^1]`,
      ],
      [
        'Pike paid $2,000. What is left?',
        `Pike & Sons still owes «$1,925.50» of the original ${usd(one(invoices, { customer: 'Pike' }).amount_due, 2)}[^1].`,
      ],
    ),
    ...given(
      [[{ city: 'Lisbon', nights: 4 }, hotels]],
      [
        'Cheapest for 4 nights?',
        `Alfama Lofts: 4 nights at «$118» plus a «$60» cleaning fee comes to **«$532»**. Casa Azul would be «$613» and Hotel Miradouro «$756»[^1].`,
      ],
      [
        'Is Miradouro worth it?',
        `It's rated «4.8» against «4.6» for Casa Azul, but costs «$47» more per night, a ${rose(142, 189, 0)} premium[^1].`,
      ],
    ),
    ...given(
      [[{}, poll]],
      [
        'What did people say?',
        `Two days was the favourite, picked by ${pct(173 / 412, 0)} of the «412» respondents. Only ${pct(61 / 412, 0)} chose None, and «90» people want Three[^1].`,
      ],
      [
        '설문 결과 요약',
        `응답자 «412»명 가운데 «173»명(${pct(173 / 412)})이 주 2일을 골랐고, 주 3일은 «90»명(${pct(90 / 412)})이었습니다[^1].`,
      ],
    ),
    ...given(
      [[{ 월: '2026-05' }, pay]],
      [
        '이번 달 공제 얼마야?',
        `공제액은 모두 ${won(442_360)}으로, 세전 ${won(3_850_000)}의 ${pct(442_360 / 3_850_000)}입니다. 국민연금이 ${won(164_250)}으로 가장 큽니다[^1].`,
      ],
      [
        '기본급 4% 오르면?',
        `기본급이 «4%» 오르면 ${won(3_796_000)}이 되어 월 ${won(146_000)}을 더 받으십니다[^1].`,
      ],
    ),
    ...given(
      [[{}, builds]],
      [
        'Is CI getting worse?',
        `Yes. «37» of «264» runs failed this week (${pct(37 / 264, 0)}), up from ${pct(19 / 231, 0)} last week, and the median build takes «57 seconds» longer[^1]. Consider quarantining any test that fails more than 5% of the time.`,
      ],
      ['Build time?', `The median is «6 min 52 s», ${rose(355, 412, 0)} slower than last week.[^1]`],
    ),
    ...given(
      [[{}, stock]],
      [
        '재고 괜찮아?',
        `우유는 «130»개가 남아 하루 «52»개 기준으로 «2.5일»분입니다[^1]. 오늘 200개를 발주하세요. 원두는 14일 정도 여유가 있습니다.`,
      ],
      [
        '재고 금액은?',
        `재고 금액은 총 ${won(84 * 23_500 + 130 * 2450 + 4200 * 68)}이며, 원두가 ${won(84 * 23_500)}으로 ${pct((84 * 23_500) / 2_578_100, 0)}를 차지합니다[^1].`,
      ],
    ),
  ];
}

export default [clinic, solar, delivery, subscriptions, records].flatMap((make) => make());
