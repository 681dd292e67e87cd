import { change, fell, given, man, n, pct, rose, usd, won } from '../write.ts';

export default [
  ...given(
    [
      [
        { policy: 'HP-2291' },
        {
          deductible: 1500,
          deductible_met: 920,
          coinsurance: 0.2,
          out_of_pocket_max: 6000,
          out_of_pocket_spent: 1340,
          copays: { primary: 25, specialist: 60 },
        },
      ],
    ],
    [
      'An MRI is quoted at $2,400. What will I pay?',
      `You'd pay about **${usd(580 + 1820 * 0.2)}**. The first ${usd(580)} finishes your «$1,500» deductible, and you then owe «20%» of the remaining ${usd(1820)}, which is ${usd(364)}[^1]. The plan covers the other ${usd(1456)}.`,
    ],
    [
      'How close am I to my max?',
      `You've spent «$1,340» of your «$6,000» out-of-pocket maximum (${pct(1340 / 6000, 0)}), so ${usd(4660)} is left. Your deductible is ${pct(920 / 1500, 0)} met[^1].`,
    ],
  ),
  ...given(
    [
      [
        { event: 'DevDays' },
        {
          capacity: 850,
          tiers: [
            { tier: 'Early bird', price: 149, sold: 300, refunded: 14 },
            { tier: 'Regular', price: 229, sold: 318, refunded: 9 },
            { tier: 'Student', price: 59, sold: 87, refunded: 2 },
          ],
          fee_pct: 3.5,
          venue_cost: 48_000,
          catering_per_head: 42,
        },
      ],
    ],
    [
      'How are ticket sales?',
      `We've sold ${n(705)} tickets, or ${n(680)} after ${n(25)} refunds, which fills ${pct(680 / 850, 0)} of the venue and leaves ${n(170)} seats[^1]. Net ticket revenue is ${usd(286 * 149 + 309 * 229 + 85 * 59)}.`,
    ],
    [
      'Gross by tier?',
      `| Tier | Sold | Price | Gross | Share |\n|---|---|---|---|---|\n| Early bird | «300» | «$149» | ${usd(44_700)} | ${pct(44_700 / 122_655)} |\n| Regular | «318» | «$229» | ${usd(72_822)} | ${pct(72_822 / 122_655)} |\n| Student | «87» | «$59» | ${usd(5133)} | ${pct(5133 / 122_655)} |\n| **Total** | ${n(705)} | | ${usd(122_655)} | |\n\nThe «3.5%» ticketing fee takes ${usd(122_655 * 0.035)}, leaving ${usd(122_655 * 0.965)}. The average ticket is ${usd(122_655 / 705)}[^1].`,
    ],
    [
      'What will catering cost if we sell out?',
      `At «$42» a head, «850» people would cost ${usd(35_700)}. With the venue, that's ${usd(83_700)}, or ${usd(83_700 / 850, 2)} per attendee[^1].`,
    ],
  ),
  ...given(
    [
      [
        { statement: 'balance_sheet' },
        [
          { item: 'Cash', fy24: 1_284_000, fy25: 942_500 },
          { item: 'Receivables', fy24: 611_300, fy25: 838_900 },
          { item: 'Inventory', fy24: 402_700, fy25: 566_200 },
          { item: 'Payables', fy24: 388_100, fy25: 521_400 },
          { item: 'Short-term debt', fy24: 250_000, fy25: 400_000 },
        ],
      ],
    ],
    [
      'How is our liquidity?',
      `It has tightened. Cash fell ${fell(1_284_000, 942_500, 0)} to «$942,500», while receivables grew by ${usd(227_600)} and inventory by ${usd(163_500)}[^1]. Current assets of ${usd(2.3476, 2, 'M')} cover current liabilities of ${usd(921_400)} ${n(2_347_600 / 921_400, 1, 'x')}, down from ${n(2_298_000 / 638_100, 1, 'x')} a year ago.`,
    ],
    ['Net cash?', `Cash less short-term debt is ${usd(542_500)}, down from ${usd(1_034_000)} in FY24[^1].`],
  ),
  ...given(
    [
      [
        { meter: 'home' },
        {
          bills: [
            { period: '2025-07', kwh: 912, peak_kwh: 344, total: 187.42 },
            { period: '2025-08', kwh: 1138, peak_kwh: 501, total: 246.9 },
          ],
          rates: { peak: 0.29, off_peak: 0.14 },
          fixed_charge: 12.43,
        },
      ],
    ],
    [
      'Why is my bill higher?',
      `You used ${n(226)} kWh more in August (${change(912, 1138, 0)}), and more of it at peak times: ${pct(501 / 1138, 0)} of usage against ${pct(344 / 912, 0)} in July. That took the bill from «$187.42» to «$246.90»[^1].`,
    ],
    [
      'What if I moved 200 kWh off peak?',
      `Peak costs «29¢» per kWh and off-peak «14¢», so moving «200 kWh» would save **${usd(30)}** a month, about ${pct(30 / 246.9, 0)} of your August bill, or ${usd(360)} a year[^1].`,
    ],
  ),
  ...given(
    [
      [
        { sprint: 42 },
        {
          committed_points: 64,
          completed_points: 51,
          carried_over: 13,
          members: [
            { name: 'Priya', done: 18, hours: 62 },
            { name: 'Tomas', done: 14, hours: 70 },
            { name: 'Wen', done: 19, hours: 58 },
          ],
          previous_velocity: [47, 55, 58],
        },
      ],
    ],
    [
      'How did the sprint go?',
      `The team finished «51» of «64» points (${pct(51 / 64, 0)}), a little under its average of ${n(160 / 3, 1)} over the previous three sprints. «13» points carry over. Wen closed the most, «19» points, or ${pct(19 / 51, 0)} of the total, and the team logged ${n(190)} hours, about ${n(190 / 51, 1)} per point[^1].`,
    ],
  ),
  ...given(
    [
      [
        { amount: 3200, from: 'USD', to: 'EUR' },
        { rate: 0.9184, fee_usd: 18.5, mid_market_rate: 0.9231 },
      ],
    ],
    [
      'How much arrives if I send $3,200?',
      `After the «$18.50» fee, ${usd(3181.5, 2)} is converted at «0.9184», so **«€2,921.89»** arrives. At the mid-market rate of «0.9231» with no fee you'd get «€2,953.92», so the transfer costs you «€32.03» in all, about ${pct(32.03 / 2953.92)}[^1].`,
    ],
  ),
  ...given(
    [
      [
        { survey: 'Q3 NPS' },
        { invited: 5200, responses: 1164, promoters: 607, passives: 349, detractors: 208, previous_nps: 29 },
      ],
    ],
    [
      'What is our NPS?',
      `NPS is **${n(34)}**, up from «29». Of «1,164» responses (a ${pct(1164 / 5200, 0)} response rate), ${pct(607 / 1164, 0)} were promoters, ${pct(349 / 1164, 0)} passives and ${pct(208 / 1164, 0)} detractors[^1].`,
    ],
  ),
  ...given(
    [
      [
        { vendor: 'all' },
        [
          { vendor: 'Acme Print', unit_price: 2.35, setup: 180, min_order: 500, lead_days: 14 },
          { vendor: 'Boxly', unit_price: 2.6, setup: 0, min_order: 250, lead_days: 21 },
          { vendor: 'Corrugo', unit_price: 2.12, setup: 450, min_order: 1000, lead_days: 28 },
        ],
      ],
    ],
    [
      'Cheapest for 1,500 boxes?',
      `**Corrugo**, at ${usd(3630)} including its «$450» setup. Acme Print comes to ${usd(3705)} and Boxly to ${usd(3900)}[^1]. Acme costs only ${usd(75)} more and delivers in «14» days instead of «28».`,
    ],
    [
      'And for 600?',
      `For «600» boxes, Boxly is cheapest at ${usd(1560)}, against ${usd(1590)} for Acme Print (${usd(1410)} plus «$180» setup). Corrugo's minimum is «1,000»[^1].`,
    ],
  ),
  ...given(
    [
      [
        { metric: 'runway' },
        {
          cash: 2_140_000,
          months: [
            { month: '2025-06', inflow: 182_400, outflow: 341_900 },
            { month: '2025-07', inflow: 196_800, outflow: 338_200 },
            { month: '2025-08', inflow: 214_300, outflow: 362_700 },
          ],
        },
      ],
    ],
    [
      'What is our runway?',
      `About **${n(2_140_000 / 149_767, 1)} months**. You have «$2.14M» in cash, and net burn averaged ${usd(449_300 / 3)} a month over the summer (${usd(159_500)} in June, ${usd(141_400)} in July and ${usd(148_400)} in August)[^1].`,
    ],
    [
      'Is income catching up?',
      `Slowly. Inflows grew ${rose(182_400, 214_300)} from June to August and outflows ${rose(341_900, 362_700)}, so income now covers ${pct(214_300 / 362_700, 0)} of spending, up from ${pct(182_400 / 341_900, 0)}[^1].`,
    ],
  ),
  ...given(
    [
      [
        { service: 'api' },
        {
          window_days: 30,
          slo: 99.9,
          incidents: [
            { id: 'INC-71', minutes: 14 },
            { id: 'INC-74', minutes: 17 },
          ],
          requests: 48_211_930,
          errors: 21_407,
          p95_ms: 412,
          previous_p95_ms: 355,
        },
      ],
    ],
    [
      'Are we within SLO?',
      `Yes. Two incidents caused ${n(31)} minutes of downtime, against a budget of ${n(43.2, 1)} minutes for «99.9%». The error rate was ${pct(21_407 / 48_211_930, 3)} on ${n(48.2, 1, 'M')} requests, and p95 latency rose «57 ms» to «412 ms»[^1].`,
    ],
  ),
  ...given(
    [
      [
        { portfolio: 'main' },
        [
          { symbol: 'VTI', shares: 84, cost_basis: 212.4, price: 287.15 },
          { symbol: 'BND', shares: 150, cost_basis: 76.1, price: 73.42 },
          { symbol: 'AAPL', shares: 35, cost_basis: 148.9, price: 229.6 },
        ],
      ],
    ],
    [
      'How is my portfolio doing?',
      `It's worth **${usd(24_120.6 + 11_013 + 8036, 2)}**, up ${usd(43_169.6 - 34_468.1, 2)} (${rose(34_468.1, 43_169.6)}) on what you paid[^1].\n\n- VTI: ${usd(24_120.6, 2)} (${change(212.4, 287.15)})\n- BND: ${usd(11_013, 2)} (${change(76.1, 73.42)})\n- AAPL: ${usd(8036, 2)} (${change(148.9, 229.6)})`,
    ],
    [
      'What would I gain by selling AAPL?',
      `Selling all «35» shares at «$229.60» brings ${usd(8036)}, a gain of ${usd(35 * 80.7, 2)} over your cost of ${usd(35 * 148.9, 2)}[^1].`,
    ],
  ),
  ...given(
    [[{ coupon: 'WELCOME' }, { percent: 25 }]],
    ['What does the welcome coupon give?', `It takes «25%» off your first order[^1].`],
    ['And on an $84 cart?', `You'd save ${usd(21)} and pay ${usd(63)}[^1].`],
  ),
  ...given(
    [
      [
        { 기간: '2025 상반기' },
        [
          { 계정: '매출액', 당기: 8_420_000_000, 전기: 7_310_000_000 },
          { 계정: '매출원가', 당기: 5_136_000_000, 전기: 4_605_000_000 },
          { 계정: '판매관리비', 당기: 2_218_000_000, 전기: 1_987_000_000 },
          { 계정: '영업이익', 당기: 1_066_000_000, 전기: 718_000_000 },
        ],
      ],
    ],
    [
      '상반기 실적 요약해줘',
      `상반기 매출은 ${man(8_420_000_000)}으로 전년 동기보다 ${rose(7310, 8420)} 늘었고, 영업이익은 ${man(1_066_000_000)}으로 ${rose(718, 1066)} 증가했습니다. 영업이익률은 ${pct(718 / 7310)}에서 ${pct(1066 / 8420)}로 ${n((1066 / 8420 - 718 / 7310) * 100, 1, '%p')} 올랐습니다[^1].`,
    ],
    [
      '원가율은?',
      `매출원가율은 ${pct(5136 / 8420)}로 전기(${pct(4605 / 7310)})보다 낮아졌습니다. 매출총이익은 ${man(3_284_000_000)}입니다[^1].`,
    ],
  ),
  ...given(
    [[{ 상품: '정기예금' }, { 금리: 3.45, 기간_개월: 12, 이자소득세율: 15.4, 우대금리: 0.3 }]],
    [
      '3천만 원 넣으면 이자 얼마야?',
      `«3,000만 원»을 1년 맡기면 세전 이자는 ${won(1_035_000)}이고, 세금 «15.4%»(${won(159_390)})를 떼면 **${won(875_610)}**을 받습니다. 우대금리 «0.3%p»를 받으면 금리는 ${pct(0.0375, 2)}, 세전 이자는 ${won(1_125_000)}입니다[^1].`,
    ],
    ['오백만 원이면?', `«500만 원»이면 세후 ${won(172_500 * 0.846)}입니다[^1].`],
  ),
  ...given(
    [
      [
        { line: 'A' },
        {
          shifts: [
            { shift: '주간', planned: 4800, produced: 4512, defects: 63, downtimeMin: 35 },
            { shift: '야간', planned: 4200, produced: 3671, defects: 98, downtimeMin: 82 },
          ],
        },
      ],
    ],
    [
      '어제 생산 실적 알려줘',
      `어제 총 ${n(8183, 0, '개')}를 생산해 계획의 ${pct(8183 / 9000)}를 달성했습니다. 불량 ${n(161, 0, '개')}를 뺀 양품은 ${n(8022, 0, '개')}입니다[^1].\n\n- 주간: 달성률 ${pct(4512 / 4800)}, 불량률 ${pct(63 / 4512, 2)}\n- 야간: 달성률 ${pct(3671 / 4200)}, 불량률 ${pct(98 / 3671, 2)}\n\n야간은 설비가 «82분» 멈춰 계획보다 ${n(529, 0, '개')} 적었습니다.`,
    ],
    [
      '야간 불량이 얼마나 더 심해?',
      `야간 불량률은 주간의 약 ${n(98 / 3671 / (63 / 4512), 1, '배')}입니다. 수량으로는 ${n(35, 0, '개')} 많습니다[^1].`,
    ],
  ),
  ...given(
    [
      [
        { hotel: '제주 오션' },
        {
          rooms: [
            { type: '디럭스', weekday: 168_000, weekend: 215_000 },
            { type: '스위트', weekday: 290_000, weekend: 365_000 },
          ],
          breakfastPerPerson: 28_000,
          memberDiscountPct: 10,
        },
      ],
    ],
    [
      '디럭스 평일 2박에 주말 1박, 얼마예요?',
      `평일 2박 ${won(336_000)}과 주말 1박 «215,000원»을 더해 ${won(551_000)}이고, 회원 할인 «10%»를 적용하면 **${won(495_900)}**입니다. 두 분이 3일 모두 조식을 드시면 ${won(168_000)}이 추가됩니다[^1].`,
    ],
    [
      '스위트는 얼마나 더 비싸요?',
      `스위트는 디럭스보다 평일 ${won(122_000)}, 주말 ${man(150_000)} 비쌉니다. 평일 기준으로 약 ${rose(168, 290, 0)} 높습니다[^1].`,
    ],
  ),
  ...given(
    [
      [
        { 동호수: '101-1203' },
        {
          이번달: { 일반관리비: 84_300, 전기료: 96_420, 수도료: 31_180, 난방비: 12_500 },
          지난달: { 일반관리비: 83_900, 전기료: 58_710, 수도료: 28_940, 난방비: 14_200 },
          단지평균: 198_600,
        },
      ],
    ],
    [
      '관리비 왜 올랐어?',
      `이번 달 관리비는 ${won(224_400)}으로 지난달(${won(185_750)})보다 ${won(38_650)} 올랐습니다. 전기료가 ${won(37_710)}(${rose(58_710, 96_420, 0)}) 늘어난 것이 대부분입니다. 단지 평균보다는 ${rose(198_600, 224_400, 0)} 높습니다[^1].`,
    ],
  ),
  ...given(
    [
      [
        { course: '데이터 분석 입문' },
        {
          enrolled: 1420,
          started: 1187,
          halfway: 702,
          completed: 431,
          refunds: 58,
          price: 99_000,
          rating: 4.6,
        },
      ],
    ],
    [
      '강의 성과 어때?',
      `수강생 «1,420명» 중 «431명»이 완강해 완강률은 ${pct(431 / 1420)}입니다. ${n(233, 0, '명')}은 시작도 하지 않았고, 시작한 사람의 ${pct(1 - 702 / 1187, 0)}가 절반 전에 그만뒀습니다. 환불 «58건»을 뺀 매출은 ${man(1362 * 99_000)}입니다[^1].`,
    ],
  ),
];
