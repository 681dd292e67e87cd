import { change, fell, given, man, n, pct, rose, usd, won } from '../write.ts';

export default [
  ...given(
    [
      [
        { order: 'A-10482' },
        {
          id: 'A-10482',
          placed: '2026-01-08',
          items: [
            { name: 'Trail Runner 2', qty: 2, price: 64.5 },
            { name: 'Wool Socks', qty: 3, price: 11.99 },
          ],
          shipping: 7.95,
          tax: 13.2,
          total: 186.12,
          card: '4242',
        },
      ],
      [
        { order: 'A-10482', amount: 35.97 },
        { refunded: 35.97, eta_days: 5 },
      ],
    ],
    [
      'What did I pay for order A-10482?',
      `Order A-10482 came to **«$186.12»**, charged to the card ending in 4242 on Jan 8[^1]:\n\n- 2 × Trail Runner 2 at «$64.50» = ${usd(129, 2)}\n- 3 × Wool Socks at «$11.99» = ${usd(3 * 11.99, 2)}\n- Shipping: «$7.95»\n- Tax: «$13.20»`,
    ],
    [
      'Refund the socks',
      `Done. I refunded ${usd(3 * 11.99, 2)} for the 3 pairs of socks[^2]. It should show up in 5 business days, bringing your total down from «$186.12» to ${usd(186.12 - 35.97, 2)}.`,
    ],
    [
      '배송비랑 세금 얼마였어?',
      `배송비는 «7.95달러», 세금은 «13.20달러»로 합쳐서 ${n(7.95 + 13.2, 2, '달러')}입니다. 총 결제 금액의 약 ${pct(21.15 / 186.12, 0)}에 해당합니다[^1].`,
    ],
    ['Subtotal before tax?', `Your items add up to ${usd(129 + 35.97, 2)} before shipping and tax.[^1]`],
  ),
  ...given(
    [
      [
        {},
        {
          current: { mrr: 248_310, customers: 1742, churn_rate: 0.031, nps: 47 },
          previous: { mrr: 231_870, customers: 1655, churn_rate: 0.038, nps: 41 },
        },
      ],
    ],
    [
      'How did we do this month?',
      `A good month. MRR reached ${usd(248.31, 1, 'k')}, up ${rose(231_870, 248_310)} on the previous month, and you added a net ${n(1742 - 1655)} customers. Churn improved from «3.8%» to «3.1%» («0.7 percentage points»)[^1].`,
    ],
    [
      'ARR and ARPU?',
      `With MRR at «$248,310», ARR is about ${usd((248_310 * 12) / 1e6, 2, 'M')}. Spread over «1,742» customers, that's ${usd(248_310 / 1742, 2)} per account each month.`,
    ],
    [
      'KPI 표로 정리해줘',
      `| 지표 | 전월 | 이번 달 | 증감 |\n|---|---|---|---|\n| MRR | «$231,870» | «$248,310» | ${change(231_870, 248_310)} |\n| 고객 수 | «1,655» | «1,742» | «+87» |\n| 이탈률 | «3.8%» | «3.1%» | «-0.7%p» |\n| NPS | «41» | «47» | +6 |\n\n모든 지표가 개선되었습니다.[^1]`,
    ],
    ['Retention?', `Monthly retention is ${pct(1 - 0.031)}, since churn was «3.1%»[^1]. NPS stands at «47».`],
  ),
  ...given(
    [
      [
        { month: '2025-12' },
        {
          총지출: 3_284_500,
          항목별: { 식비: 842_300, 주거: 1_150_000, 교통: 187_400, 쇼핑: 689_800, 여가: 415_000 },
        },
      ],
      [
        { month: '2025-11' },
        {
          총지출: 2_871_200,
          항목별: { 식비: 795_100, 주거: 1_150_000, 교통: 203_600, 쇼핑: 352_500, 여가: 370_000 },
        },
      ],
    ],
    [
      '이번 달 얼마 썼어?',
      `12월에는 총 «328만 4,500원»을 쓰셨어요[^1]. 11월(«287만 1,200원»)보다 ${won(3_284_500 - 2_871_200)} 많습니다[^2].`,
    ],
    [
      '뭐가 제일 늘었어?',
      `쇼핑이 «352,500원»에서 «689,800원»으로 거의 ${n(689_800 / 352_500, 0, '배')}가 되었습니다[^1][^2]. 반면 교통비는 ${fell(203_600, 187_400, 0)} 줄었어요.`,
    ],
    [
      '식비 비중',
      `12월 식비는 약 ${man(842_300)}으로 전체 지출의 ${pct(842_300 / 3_284_500)}입니다. 하루 평균 ${won(Math.round(842_300 / 31 / 100) * 100)} 정도예요.[^1]`,
    ],
    [
      '예산 300만 원인데 넘었어?',
      `네, 예산 «300만 원»을 «28만 4,500원»(${pct(284_500 / 3e6)}) 초과했습니다. 주거비 «115만 원»을 빼면 변동 지출은 ${won(3_284_500 - 1_150_000)}입니다[^1].`,
    ],
  ),
  ...given(
    [
      [
        { from: 'ICN', to: 'LHR' },
        [
          {
            flight: 'KE907',
            airline: 'Korean Air',
            departs: '10:50',
            duration_min: 865,
            fare: '$1,284',
            seats: 14,
          },
          {
            flight: 'LH713',
            airline: 'Lufthansa',
            departs: '12:25',
            duration_min: 1040,
            fare: '$968',
            seats: 31,
          },
          {
            flight: 'QR859',
            airline: 'Qatar Airways',
            departs: '01:20',
            duration_min: 1215,
            fare: '$842',
            seats: 6,
          },
        ],
      ],
    ],
    [
      'Cheapest flight to London?',
      `Qatar Airways QR859 is the cheapest at «$842», but it leaves at 1:20 AM and takes «20h 15m». The nonstop on Korean Air costs ${usd(1284 - 842)} more.[^1]`,
    ],
    [
      'For 3 people on Lufthansa?',
      `Three tickets on LH713 would be ${usd(968 * 3)} («$968» each), and there are «31» seats left[^1].`,
    ],
    [
      '런던 항공편 비교해줘',
      `운임은 «842»~«1,284달러» 사이입니다[^1].\n\n1. 대한항공 KE907: «$1,284», «14시간 25분»\n2. 루프트한자 LH713: «$968», «17시간 20분»\n3. 카타르항공 QR859: «$842», «20시간 15분»`,
    ],
    [
      'Is Lufthansa a good deal?',
      `Fairly. At «$968» it's ${fell(1284, 968, 0)} cheaper than Korean Air and only ${usd(968 - 842)} above Qatar, while saving you nearly 3 hours over the latter.`,
    ],
  ),
  ...given(
    [
      [
        { q: 'return policy' },
        {
          hits: [
            {
              title: 'Returns',
              url: 'https://shop.example/help/2041',
              score: 0.91,
              text: 'Items may be returned within 45 days. Opened electronics carry a 15% restocking fee. Return shipping is $6.50, or free for orders over $75.',
            },
            {
              title: 'Warranty',
              score: 0.62,
              text: 'The warranty runs for 24 months. Extended cover costs $39.99 per year.',
            },
          ],
        },
      ],
    ],
    [
      'Can I return my opened $240 headphones?',
      `Yes, within «45 days» of purchase. Because they're opened, a «15%» restocking fee applies[^1]. On «$240» that's ${usd(36)}, so you'd get ${usd(204)} back.`,
    ],
    [
      'Is return shipping free?',
      `Only for orders over «$75»; otherwise it's «$6.50». See [the returns page](https://shop.example/help/2041) or call 1-800-555-0142.[^1]`,
    ],
    [
      '보증 기간은?',
      `기본 보증은 «24개월»이며, 연장 보증은 연 «39.99달러»입니다[^1]. 반품은 «45일» 이내에 가능합니다.`,
    ],
    [
      'Extended cover for 3 years?',
      `Extended cover is «$39.99» a year, so 3 years would cost ${usd(39.99 * 3, 2)}.`,
    ],
  ),
  ...given(
    [
      [
        { test: 'checkout-v2' },
        {
          variants: [
            { name: 'control', visitors: 18_420, conversions: 571, revenue: 41_283.5 },
            { name: 'one-page', visitors: 18_377, conversions: 662, revenue: 46_907.25 },
          ],
          p_value: 0.008,
        },
      ],
    ],
    [
      'Did the test win?',
      `Yes. The one-page checkout converted at ${pct(662 / 18_377, 2)} versus ${pct(571 / 18_420, 2)} for control, a relative lift of ${rose(571 / 18_420, 662 / 18_377)} (p = «0.008», significant at the 95% confidence level)[^1].`,
    ],
    [
      'Revenue impact',
      `One-page earned ${usd(46_907.25 - 41_283.5, 2)} more than control. Revenue per visitor rose from ${usd(41_283.5 / 18_420, 2)} to ${usd(46_907.25 / 18_377, 2)}.[^1]`,
    ],
    [
      '표본은 충분해?',
      `총 ${n(18_420 + 18_377)}명이 참여했고 전환은 ${n(571 + 662)}건이라 충분합니다. 실험군의 전환이 대조군보다 ${n(662 - 571)}건 많습니다[^1].`,
    ],
    [
      'Table please',
      `| | Control | One-page |\n|---|---|---|\n| Visitors | «18,420» | «18,377» |\n| Conversions | «571» | «662» |\n| Conversion rate | ${pct(571 / 18_420)} | ${pct(662 / 18_377)} |\n| Avg. order | ${usd(41_283.5 / 571, 2)} | ${usd(46_907.25 / 662, 2)} |`,
    ],
  ),
  ...given(
    [
      [
        { host: 'db-02' },
        {
          host: 'db-02',
          ip: '10.0.4.17',
          postgres: '16.4',
          disk: { total_bytes: 536_870_912_000, used_bytes: 468_151_435_264 },
          cpu_percent: 63.4,
          connections: 187,
          max_connections: 200,
          uptime_seconds: 3_715_200,
        },
      ],
    ],
    [
      'Is db-02 healthy?',
      `Mostly, but two things are tight. The disk is ${pct(468_151_435_264 / 536_870_912_000, 0)} full («436 GiB» of «500 GiB»), and «187» of «200» connections are in use. CPU is fine at «63%».[^1]`,
    ],
    [
      'Free space?',
      `db-02 (10.0.4.17) has «64 GB» free[^1]. To see what's using the rest, run:\n\n\`\`\`sh\ndu -h /var/lib/postgresql/16 | sort -h | tail -25\n\`\`\``,
    ],
    [
      '커넥션 여유 있어?',
      `현재 커넥션 사용률은 ${pct(187 / 200)}로, 남은 커넥션은 «13개»뿐입니다. PostgreSQL 16.4가 «43일»째 가동 중입니다[^1].`,
    ],
    ['Uptime?', `It has been up for «43 days» on Postgres 16.4, with CPU currently at «63.4%».`],
  ),
  ...given(
    [
      [
        { ticker: 'HBT' },
        {
          unit: 'KRW',
          quarters: [
            { period: '2025-Q2', revenue: 1_284_700_000_000, operating_profit: 96_400_000_000 },
            { period: '2025-Q3', revenue: 1_412_300_000_000, operating_profit: 131_800_000_000 },
          ],
        },
      ],
    ],
    [
      '3분기 실적 요약',
      `3분기 매출은 «1조 4,123억 원», 영업이익은 «1,318억 원»입니다. 전 분기 대비 각각 ${rose(12_847, 14_123)}, ${rose(964, 1318)} 증가했습니다[^1].`,
    ],
    [
      '영업이익률은?',
      `영업이익률은 2분기 ${pct(964 / 12_847)}에서 3분기 ${pct(1318 / 14_123)}로 ${n((1318 / 14_123 - 964 / 12_847) * 100, 1, '%p')} 상승했습니다.[^1]`,
    ],
    [
      'Q3 in English',
      `Q3 revenue was «₩1.41 trillion», and operating profit grew by «₩35.4 billion» to «₩131.8 billion»[^1].`,
    ],
    ['두 분기 합계', `2~3분기 누적 매출은 약 «2.7조 원», 누적 영업이익은 «2,282억 원»입니다.`],
  ),
  ...given(
    [
      [
        {},
        'Open tickets by queue\nBilling: 142 open, 18.5 h median wait\nShipping: 87 open, 6.2 h median wait\nAccounts: 53 open, 3.4 h median wait\nReturns: 64 open, 9.1 h median wait',
      ],
    ],
    [
      'Support backlog?',
      `There are ${n(142 + 87 + 53 + 64)} open tickets. Billing is the bottleneck, holding «142» of them (${pct(142 / 346, 0)}) with a median wait of «18.5 hours»[^1].`,
    ],
    [
      'Compare shipping and billing',
      `Billing customers wait roughly ${n(18.5 / 6.2, 0, 'x')} as long as Shipping customers («18.5 h» vs «6.2 h»), and the queue has «55» more tickets.`,
    ],
    [
      '대기 시간 가장 짧은 곳은?',
      `Accounts 큐가 «3.4시간»으로 가장 짧고, 미처리 티켓은 «53건»입니다. 그다음은 Shipping(«6.2시간», «87건»)입니다[^1].`,
    ],
    ['Returns queue', `Returns has «64» open tickets, and people typically wait just over 9 hours.[^1]`],
  ),
  ...given(
    [
      [
        { sku: 'LMP-220' },
        { sku: 'LMP-220', name: 'Arc Lamp 220', price: 79, cost: 46.2, stock: 340, sold_30d: 128 },
      ],
      [
        { sku: 'LMP-220', price: 69 },
        { ok: true, price: 69, previous_price: 79 },
      ],
    ],
    [
      'Set LMP-220 to $69',
      `The Arc Lamp 220 is now «$69.00», down from «$79.00»[^2]. That's a ${fell(79, 69)} cut.`,
    ],
    [
      'Drop it to 69 and tell me the margin',
      `Price updated to «$69». With a unit cost of «$46.20»[^1], you now make ${usd(69 - 46.2, 2)} per lamp, a ${pct(22.8 / 69, 0)} margin (previously ${pct(32.8 / 79, 0)}).`,
    ],
    [
      'Inventory value?',
      `You hold «340» units, worth ${usd(340 * 46.2)} at cost or ${usd(340 * 79)} at the old retail price[^1].`,
    ],
    [
      '재고 얼마나 버텨?',
      `재고는 «340개»이고 최근 30일간 «128개»가 팔렸습니다[^1]. 이 속도라면 약 ${n(340 / 128, 1)}개월 분량입니다.`,
    ],
  ),
  ...given(
    [
      [
        { year: 2025 },
        {
          currency: 'EUR',
          regions: {
            DACH: { sales: 1_284_350.4, target: 1_200_000 },
            Nordics: { sales: 642_118.9, target: 750_000 },
            Iberia: { sales: 398_774.15, target: 380_000 },
          },
        },
      ],
      [
        { title: 'EU 2025', body: 'DACH sold €1.28M and the Nordics €642k, of €2.33M in total.' },
        {
          url: 'https://docs.example/r/8841',
          text: '# EU 2025\nDACH sold €1.28M and the Nordics €642k, of €2.33M in total.',
        },
      ],
    ],
    [
      'Write the EU report',
      `I've published the report[^2]. In short, Europe sold «€2.33M» in 2025, led by DACH with «€1.28M»[^1].`,
    ],
    [
      'Who missed target?',
      `Only the Nordics. They reached ${pct(642_118.9 / 750_000)} of their «€750,000» target, a shortfall of «€107,881». DACH beat its goal by ${rose(1.2e6, 1_284_350.4, 0)} and Iberia by ${rose(380_000, 398_774.15, 0)}.[^1]`,
    ],
    [
      'Use German number format',
      `- DACH: «1.284.350,40 €»\n- Nordics: «642.118,90 €»\n- Iberia: «398.774,15 €»\n\nTotal: **«2.325.243,45 €»**[^1]`,
    ],
    [
      '유럽 매출 구성',
      `유럽 매출은 총 «232만 5천 유로»가량이며 DACH가 ${pct(1_284_350.4 / 2_325_243.45, 0)}, Nordics가 ${pct(642_118.9 / 2_325_243.45, 0)}, Iberia가 ${pct(398_774.15 / 2_325_243.45, 0)}를 차지합니다[^1].`,
    ],
  ),
  ...given(
    [
      [
        { city: 'Seoul' },
        {
          daily: {
            time: ['2026-01-12', '2026-01-13', '2026-01-14'],
            temp_max: [2.4, -1.8, 4.6],
            temp_min: [-6.3, -11.2, -3.5],
            precipitation_probability: [20, 65, 35],
            snow_cm: [0, 7.5, 0.4],
          },
        },
      ],
    ],
    [
      'Weather this week?',
      `Tuesday, January 13 is the day to watch: a high of just «-1.8»°C, a low of «−11.2»°C and a «65%» chance of snow, about «7.5 cm» of it. It warms to «4.6»°C on January 14.[^1]`,
    ],
    [
      '내일(13일) 날씨',
      `1월 13일 서울은 최저 영하 «11.2»도, 최고 영하 «1.8»도로 매우 춥겠습니다. 강수 확률은 «65%»입니다[^1].`,
    ],
    [
      'Total snow?',
      `Expect around «7.9 cm» in total over the 3 days, with precipitation chances of «20»–«65%».`,
    ],
    ['12일 일교차는?', `1월 12일은 «-6.3»℃에서 «2.4»℃까지 올라 일교차가 «8.7»℃입니다.[^1]`],
  ),
  ...given(
    [
      [
        { principal: 350_000, rate: 0.0625, years: 30 },
        { monthly_payment: 2155.01, total_interest: 425_803.6 },
      ],
      [
        { principal: 350_000, rate: 0.0575, years: 15 },
        { monthly_payment: 2906.44, total_interest: 173_159.2 },
      ],
    ],
    [
      '$350k at 6.25% for 30 years?',
      `On «$350,000» at «6.25%» over «30» years you'd pay «$2,155.01» a month and «$425,804» in interest[^1].`,
    ],
    [
      '350k: 30 years at 6.25% or 15 years at 5.75%?',
      `The 15-year loan costs ${usd(2906.44 - 2155.01, 2)} more per month («$2,906.44» vs. «$2,155.01») but saves you about ${usd(253_000)} in interest[^1][^2]. Its rate is also «50 basis points» lower.`,
    ],
    [
      'Total cost of 350,000 over 30 years?',
      `You'd repay ${usd(350_000 + 425_803.6)} altogether: the «$350,000» you borrowed plus «$425,803.60» of interest.`,
    ],
    [
      'I earn $9,400 a month. Is the shorter loan OK?',
      `The payment of «$2,906» would take ${pct(2906.44 / 9400, 0)} of your «$9,400» income, leaving ${usd(9400 - 2906.44)}.[^2]`,
    ],
    ['월 상환액 차이만 알려줘', `두 상품의 월 상환액 차이는 약 «751달러»입니다.[^1][^2]`],
  ),
];
