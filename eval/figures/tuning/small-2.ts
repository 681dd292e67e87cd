import { change, fell, given, man, n, pct, rose, usd, won } from '../write.ts';

export default [
  ...given(
    [
      [
        {},
        {
          plans: [
            { name: 'Starter', monthly_price: 19, seats: 3, storage_gb: 50 },
            { name: 'Team', monthly_price: 79, seats: 15, storage_gb: 500 },
            { name: 'Business', monthly_price: 249, seats: 60, storage_gb: 2000 },
          ],
          annual_discount: 0.2,
        },
      ],
    ],
    [
      'Which plan for 14 people?',
      `Team is the fit: «$79»/month covers up to «15» seats and «500 GB». For «14» people that works out to ${usd(79 / 14, 2)} each.[^1]`,
    ],
    [
      'Business, billed annually?',
      `Business is «$249» a month, or ${usd(249 * 12)} a year. Annual billing takes «20%» off, so you'd pay ${usd(249 * 12 * 0.8, 2)} and save ${usd(249 * 12 * 0.2, 2)}[^1].`,
    ],
    [
      '요금제 비교',
      `| 요금제 | 월 요금 | 인원 | 저장 공간 |\n|---|---|---|---|\n| Starter | «$19» | 3명 | «50GB» |\n| Team | «$79» | «15명» | «500GB» |\n| Business | «$249» | «60명» | «2TB» |\n\n연간 결제 시 «20%» 할인됩니다.[^1]`,
    ],
    [
      'Upgrade cost from Starter?',
      `Moving from Starter to Team adds «$60» to your monthly bill and gives you «450 GB» more storage.`,
    ],
  ),
  ...given(
    [
      [
        { month: '2026-01' },
        {
          기본급: '3,850,000원',
          식대: '200,000원',
          연장수당: '412,500원',
          공제: { 국민연금: '191,810원', 건강보험: '151,100원', 소득세: '226,340원' },
          실수령액: '3,893,250원',
        },
      ],
    ],
    [
      '이번 달 월급 얼마야?',
      `1월 실수령액은 **«3,893,250원»**입니다. 지급 총액 ${won(3_850_000 + 200_000 + 412_500)}에서 공제액 ${won(191_810 + 151_100 + 226_340)}을 뺀 금액입니다[^1].`,
    ],
    [
      '공제 내역',
      `공제 내역은 다음과 같습니다[^1]:\n\n* 소득세 «226,340원»\n* 국민연금 «191,810원»\n* 건강보험 «151,100원»\n\n합계는 약 ${man(569_250)}입니다.`,
    ],
    [
      '연장수당은 기본급의 몇 %야?',
      `연장수당 «41만 2,500원»은 기본급 «385만 원»의 ${pct(412_500 / 3_850_000)}입니다.`,
    ],
    [
      'Explain my payslip',
      `Your take-home pay for January 2026 is «₩3,893,250». Base salary is «₩3.85M», with «₩412,500» of overtime and a «₩200,000» meal allowance on top; income tax took «₩226,340».[^1]`,
    ],
  ),
  ...given(
    [
      [
        { campaign: 'Winter digest' },
        { sent: 48_200, delivered: 47_615, opens: 19_284, clicks: 2371, unsubscribes: 96 },
      ],
      [
        { campaign: 'Autumn digest' },
        { sent: 45_900, delivered: 45_302, opens: 16_127, clicks: 2488, unsubscribes: 131 },
      ],
    ],
    [
      'How did the winter digest do?',
      `It reached «47,615» inboxes (${pct(47_615 / 48_200)} delivered). ${pct(19_284 / 47_615)} of recipients opened it and «2,371» clicked, for a click-to-open rate of ${pct(2371 / 19_284)}[^1].`,
    ],
    [
      'Versus autumn?',
      `Opens were up ${rose(16_127, 19_284, 0)} on the Autumn digest, yet clicks slipped ${fell(2488, 2371)}. Unsubscribes fell from «131» to «96».[^1][^2]`,
    ],
    [
      '두 캠페인 비교표',
      `| 항목 | 가을[^2] | 겨울[^1] | 변화 |\n|---|--:|--:|--:|\n| 발송 | «45,900» | «48,200» | ${change(45_900, 48_200)} |\n| 오픈 | «16,127» | «19,284» | ${change(16_127, 19_284)} |\n| 클릭 | «2,488» | «2,371» | ${change(2488, 2371)} |`,
    ],
    [
      'Bounces?',
      `«585» of the «48.2k» winter emails weren't delivered, a bounce rate of ${pct(585 / 48_200)}.[^1]`,
    ],
  ),
  ...given(
    [
      [
        { query: 'Korea EV market 2025' },
        [
          {
            title: 'EV sales rebound',
            published: '2026-01-06',
            snippet:
              'Electric vehicle registrations reached 216,400 in 2025, up from 146,900 a year earlier, and made up 13.1 percent of new cars.',
          },
          {
            title: 'Subsidy plan',
            snippet:
              'The ministry set aside 1.59 trillion won for subsidies, with up to 5.8 million won per passenger car.',
          },
        ],
      ],
    ],
    [
      'How big is the EV market?',
      `Korea registered about «216,000» EVs in 2025, «13.1%» of all new cars. That is ${rose(146_900, 216_400, 0)} more than the «146,900» of 2024[^1].`,
    ],
    ['보조금은?', `보조금 예산은 «1조 5,900억 원»이며, 승용차 1대당 최대 «580만 원»을 받을 수 있습니다[^1].`],
    [
      '전기차 몇 대 늘었어?',
      `2025년 등록 대수는 «21만 6,400»대로 전년(«14만 6,900»대)보다 «6만 9,500»대 늘었습니다.[^1]`,
    ],
  ),
  ...given(
    [
      [
        { pipeline: 'main' },
        '| job | duration_s | tests | coverage |\n|---|---|---|---|\n| unit | 184 | 2315 | 87.4% |\n| integration | 612 | 348 | 71.9% |\n| e2e | 1047 | 96 | 54.2% |',
      ],
    ],
    [
      'Why is CI slow?',
      `The e2e job dominates: «17 min 27 s» for just «96» tests, or ${n(1047 / 96, 1, ' s')} per test. It's ${pct(1047 / 1843, 0)} of the total run time[^1].`,
    ],
    [
      'How many tests do we have?',
      `${n(2315 + 348 + 96)} in all: «2,315» unit, «348» integration and «96» end-to-end. Run them with \`npm test -- --shard 1/16\`.`,
    ],
    [
      '커버리지 현황',
      `unit 커버리지가 «87.4%»로 가장 높고 integration은 «71.9%», e2e는 «54.2%»입니다. unit과 e2e의 차이는 «33.2%p»입니다[^1].`,
    ],
    [
      'Total time if run serially?',
      `Back to back they'd take «1,843 seconds», which is a little over «30 minutes».[^1]`,
    ],
  ),
  ...given(
    [
      [
        { customer: 'cus_9f31' },
        {
          object: 'list',
          data: [
            {
              id: 'ch_3Pq81',
              amount: 12_900,
              amount_refunded: 0,
              currency: 'gbp',
              description: 'Annual membership',
            },
            {
              id: 'ch_3Pr07',
              amount: 4550,
              amount_refunded: 1500,
              currency: 'gbp',
              description: 'Workshop ticket',
            },
            { id: 'ch_3Ps44', amount: 2399, amount_refunded: 0, currency: 'gbp', description: 'Handbook' },
          ],
        },
      ],
    ],
    [
      'What has this customer paid?',
      `They've been charged «£198.49» across 3 payments. After a «£15.00» refund on the workshop ticket, the net is «£183.49»[^1].`,
    ],
    [
      'List the charges',
      `1. Annual membership (ch_3Pq81): «£129.00»\n2. Workshop ticket (ch_3Pr07): «£45.50», of which «£15» was refunded\n3. Handbook (ch_3Ps44): «£23.99»`,
    ],
    [
      'How much of the workshop can still be refunded?',
      `«£30.50» of the original «£45.50» is still refundable.[^1]`,
    ],
    ['멤버십 비중은?', `연간 멤버십이 «129파운드»로 전체 결제액의 ${pct(129 / 198.49, 0)}를 차지합니다[^1].`],
  ),
  ...given(
    [
      [
        { days: 7 },
        {
          goal_steps: 10_000,
          days: [
            ['Mon', 8412, 6.9],
            ['Tue', 11_930, 7.4],
            ['Wed', 6205, 5.8],
            ['Thu', 9874, 7.1],
            ['Fri', 12_466, 6.4],
            ['Sat', 15_021, 8.3],
            ['Sun', 4388, 8.8],
          ].map(([weekday, steps, sleep_hours]) => ({ weekday, steps, sleep_hours })),
        },
      ],
    ],
    [
      'How was my week?',
      `Nice work! You walked ${n(68_296)} steps, averaging ${n(68_296 / 7)} a day, just ${n(10_000 - 68_296 / 7)} short of your «10,000» goal. Saturday was your best day with «15,021».[^1]`,
    ],
    [
      '수면은 어땠어?',
      `평균 수면 시간은 ${n(50.7 / 7, 1, '시간')}이에요. 수요일이 «5.8시간»으로 가장 짧았고 일요일에는 «8.8시간» 주무셨어요[^1].`,
    ],
    [
      'Weekend steps?',
      `You logged ${n(15_021 + 4388)} steps over the weekend («15,021» on Saturday, «4,388» on Sunday), which is ${pct(19_409 / 68_296, 0)} of the week's total.`,
    ],
    [
      'Was Friday over goal?',
      `Yes: «12,466» steps, about ${rose(10_000, 12_466, 0)} over your goal, on «6.4 hours» of sleep.[^1]`,
    ],
  ),
];
