import { change, fell, given, man, n, pct, rose, usd, won } from '../write.ts';

export default [
  ...given(
    [
      [
        { unit: '4B' },
        {
          monthly_rent: 1850,
          deposit: 2775,
          move_out: '2025-09-18',
          deductions: [
            { reason: 'Carpet cleaning', amount: 165 },
            { reason: 'Broken blind', amount: 48.5 },
          ],
          late_fee_pct: 5,
          renewal_rent: 1945,
        },
      ],
    ],
    [
      'How much of my deposit comes back?',
      `You'll get **${usd(2561.5, 2)}** of your «$2,775» deposit. Deductions come to ${usd(213.5, 2)}: «$165» for carpet cleaning and «$48.50» for a broken blind[^1].`,
    ],
    [
      'What if I renew?',
      `Rent would go from «$1,850» to «$1,945», an increase of ${usd(95)} (${rose(1850, 1945)}). Over a 12-month lease that's ${usd(1140)} more[^1].`,
    ],
    [
      'What is the late fee?',
      `It's «5%» of the rent, or ${usd(92.5, 2)}, which would bring the month to ${usd(1942.5, 2)}[^1].`,
    ],
  ),
  ...given(
    [
      [
        { project: 'Atlas' },
        {
          budget_hours: 1200,
          rate: 135,
          phases: [
            { phase: 'Discovery', planned: 160, logged: 148 },
            { phase: 'Design', planned: 280, logged: 337 },
            { phase: 'Build', planned: 760, logged: 412 },
          ],
          invoiced: 94_500,
        },
      ],
    ],
    [
      'Are we on budget?',
      `So far, yes. The team has logged ${n(897)} of «1,200» hours (${pct(897 / 1200, 0)}), leaving ${n(303)}[^1].\n\n| Phase | Planned | Logged | Variance |\n|---|---|---|---|\n| Discovery | «160» | «148» | −«12» |\n| Design | «280» | «337» | +${n(57)} |\n| Build | «760» | «412» | −${n(348)} |\n\nDesign ran ${rose(280, 337, 0)} over, worth ${usd(57 * 135)} at «$135» an hour.`,
    ],
    [
      'What is unbilled?',
      `Logged time is worth ${usd(897 * 135)} and you've invoiced «$94,500», so **${usd(897 * 135 - 94_500)}** is unbilled[^1].`,
    ],
  ),
  ...given(
    [
      [
        { funnel: 'checkout' },
        {
          steps: [
            { step: 'Product view', users: 84_210 },
            { step: 'Add to cart', users: 12_904 },
            { step: 'Checkout', users: 6377 },
            { step: 'Purchase', users: 3921 },
          ],
          aov: 71.4,
        },
      ],
    ],
    [
      'Where do we lose people?',
      `Mostly at the first step: only ${pct(12_904 / 84_210)} of «84,210» viewers add to cart. Of those, ${pct(6377 / 12_904, 0)} start checkout, and ${pct(3921 / 6377, 0)} of them buy, so ${n(2456)} people abandon at checkout. End to end, conversion is ${pct(3921 / 84_210, 2)}[^1].`,
    ],
    [
      'What are abandoned checkouts worth?',
      `About ${usd(175, 0, 'K')}: ${n(2456)} abandoned checkouts at an average order of «$71.40»[^1]. Recovering 10% of them would add roughly ${usd(17_500)}.`,
    ],
  ),
  ...given(
    [
      [
        { van: 'V-12' },
        {
          odometer_start: 48_210,
          odometer_end: 50_874,
          fuel_gallons: 151.3,
          fuel_cost: 532.58,
          tolls: 84.25,
          maintenance: 310,
        },
      ],
      [{ fleet: 'average' }, { mpg: 19.4, cost_per_mile: 0.31 }],
    ],
    [
      'How did van 12 do last month?',
      `It covered ${n(2664)} miles on «151.3» gallons, or ${n(2664 / 151.3, 1)} mpg[^1], below the fleet's «19.4»[^2]. Running costs were ${usd(926.83, 2)}, which is ${usd(926.83 / 2664, 2)} a mile against «$0.31» for the fleet[^1][^2].`,
    ],
    ['What did we pay for fuel?', `«$532.58» in all, an average of ${usd(532.58 / 151.3, 2)} a gallon[^1].`],
  ),
  ...given(
    [
      [
        { campaign: 'Fall appeal' },
        {
          goal: 250_000,
          raised: 187_340,
          donors: 1426,
          new_donors: 388,
          match_remaining: 22_000,
          largest_gift: 25_000,
          last_year: { raised: 163_900, donors: 1511 },
        },
      ],
    ],
    [
      'Status of the appeal?',
      `You've raised **«$187,340»**, ${pct(187_340 / 250_000, 0)} of the goal and ${rose(163_900, 187_340, 0)} more than last year, from ${n(85)} fewer donors. The average gift rose from ${usd(163_900 / 1511)} to ${usd(187_340 / 1426)}. ${pct(388 / 1426, 0)} of donors are new[^1].`,
    ],
    [
      'How much more do we need?',
      `${usd(62_660)}. The remaining «$22,000» match would bring that down to ${usd(40_660)}[^1].`,
    ],
  ),
  ...given(
    [
      [
        { team: 'sales' },
        [
          { rep: 'Noor', closed: 412_000, quota: 350_000, rate: 0.08 },
          { rep: 'Ivan', closed: 268_500, quota: 350_000, rate: 0.08 },
          { rep: 'Lucia', closed: 331_200, quota: 300_000, rate: 0.07 },
        ],
      ],
    ],
    [
      'Commissions this quarter?',
      `Commissions total **${usd(32_960 + 21_480 + 23_184)}**[^1]:\n\n- Noor: ${usd(32_960)} on «$412,000» (${pct(412 / 350, 0)} of quota)\n- Ivan: ${usd(21_480)} on «$268,500» (${pct(268.5 / 350, 0)})\n- Lucia: ${usd(23_184)} on «$331,200» (${pct(331.2 / 300, 0)})`,
    ],
    [
      'Did the team hit quota?',
      `Just. It closed ${usd(1_011_700)} against ${usd(1, 0, 'M')}, or ${pct(1.0117)}. Noor and Lucia were a combined ${usd(93_200)} over, which made up for Ivan's ${usd(81_500)} shortfall[^1].`,
    ],
  ),
  ...given(
    [
      [
        { db: 'orders' },
        {
          size_gb: 742,
          disk_gb: 1000,
          growth_gb_per_week: 18.5,
          tables: [
            { name: 'events', size_gb: 391, rows: 1_840_000_000 },
            { name: 'orders', size_gb: 164, rows: 212_000_000 },
            { name: 'audit_log', size_gb: 118, rows: 655_000_000 },
          ],
        },
      ],
    ],
    [
      'When do we run out of disk?',
      `In about ${n(258 / 18.5)} weeks. The disk is ${pct(0.742, 0)} full with ${n(258, 0, ' GB')} free, and it grows «18.5 GB» a week. \`events\` alone is «391 GB» (${pct(391 / 742, 0)} of the database), with «1.84 billion» rows[^1].`,
    ],
    [
      'What if we archive the audit log?',
      `That frees «118 GB» and takes usage to ${n(624, 0, ' GB')}, or ${pct(0.624, 0)} of the disk[^1].`,
    ],
  ),
  ...given(
    [
      [
        { q: 'parental leave' },
        'Employees get 16 weeks of leave at 100% pay, then up to 10 more weeks at 60%. A one-off grant of $1,200 is paid per child. Childcare is subsidised up to $450 a month.',
      ],
    ],
    [
      'I earn $1,500 a week. What do I get if I take it all?',
      `You can take ${n(26)} weeks. The first «16» pay ${usd(24_000)}, and the next «10» pay ${usd(900)} a week, or ${usd(9000)}. With the «$1,200» grant, that's **${usd(34_200)}**[^1].`,
    ],
    ['Childcare help?', `Up to «$450» a month, or ${usd(5400)} a year[^1].`],
  ),
  ...given(
    [
      [
        { store: 'Leeds' },
        {
          this_week: { sales: 48_920, transactions: 1733, footfall: 7410, returns: 2140 },
          last_week: { sales: 52_370, transactions: 1802, footfall: 7195, returns: 1615 },
        },
      ],
    ],
    [
      'How was the week?',
      `Sales fell ${fell(52_370, 48_920)} to «£48,920» even though footfall was up ${rose(7195, 7410)}. Conversion slipped from ${pct(1802 / 7195)} to ${pct(1733 / 7410)}, and the average basket from «£29.06» to «£28.23». Returns rose by «£525» (${change(1615, 2140, 0)})[^1].`,
    ],
  ),
  ...given(
    [[{ 사번: 'A2231' }, { 연봉: 54_000_000, 인상률: 4.5, 성과급지급률: 120, 기준성과급: 4_500_000 }]],
    [
      '내년 연봉 얼마야?',
      `«4.5%» 인상되어 **${man(56_430_000)}**입니다. 올해보다 ${man(2_430_000)} 많고, 월로 치면 세전 ${won(4_702_500)}입니다[^1].`,
    ],
    [
      '성과급은?',
      `기준액 «450만 원»의 «120%»인 ${man(5_400_000)}입니다. 연봉과 합치면 ${man(59_400_000)}입니다[^1].`,
    ],
  ),
  ...given(
    [
      [
        { month: '2025-08' },
        [
          { platform: '배민', orders: 1284, sales: 31_458_000, fee: 3_082_884 },
          { platform: '쿠팡이츠', orders: 742, sales: 19_663_000, fee: 2_123_604 },
          { platform: '요기요', orders: 218, sales: 5_014_000, fee: 626_750 },
        ],
      ],
    ],
    [
      '플랫폼별 수수료 비교해줘',
      `8월 수수료는 총 ${won(5_833_238)}으로 매출의 ${pct(5_833_238 / 56_135_000)}입니다[^1].\n\n| 플랫폼 | 수수료율 | 건당 수수료 | 정산액 |\n|---|---|---|---|\n| 배민 | ${pct(0.098)} | ${won(3_082_884 / 1284)} | ${man(28_375_116)} |\n| 쿠팡이츠 | ${pct(0.108)} | ${won(2_123_604 / 742)} | ${man(17_539_396)} |\n| 요기요 | ${pct(0.125)} | ${won(626_750 / 218)} | ${man(4_387_250)} |`,
    ],
    [
      '배민 비중은?',
      `주문 ${n(2244, 0, '건')} 중 «1,284건»으로 ${pct(1284 / 2244, 0)}입니다. 나머지 두 곳을 합친 ${n(960, 0, '건')}보다 ${n(324, 0, '건')} 많습니다[^1].`,
    ],
  ),
  ...given(
    [
      [
        { line: '010-****-2210' },
        {
          plan: '5G 슬림',
          dataGb: 31,
          usedGb: 26.4,
          daysLeft: 9,
          monthlyFee: 55_000,
          upgrade: { plan: '5G 스탠다드', dataGb: 110, monthlyFee: 69_000 },
        },
      ],
    ],
    [
      '데이터 얼마나 남았어?',
      `«31GB» 중 «26.4GB»(${pct(26.4 / 31, 0)})를 써서 **${n(4.6, 1, 'GB')}** 남았습니다. 남은 9일 동안 하루 약 ${n(0.5, 1, 'GB')}씩 쓸 수 있어요[^1].`,
    ],
    [
      '요금제 올리면?',
      `월 ${won(14_000)}을 더 내면 데이터가 ${n(79, 0, 'GB')} 늘어난 «110GB»가 됩니다. 1년이면 ${won(168_000)} 차이입니다[^1].`,
    ],
  ),
  ...given(
    [
      [
        { 분기: '2025-Q2' },
        {
          매출세액: 18_420_000,
          매입세액: 11_265_000,
          예정고지: 3_100_000,
          카드공제: 486_000,
          납부기한: '2025-07-25',
        },
      ],
    ],
    [
      '부가세 얼마 내야 해?',
      `7월 25일까지 **${won(3_569_000)}**을 납부하시면 됩니다. 매출세액 «1,842만 원»에서 매입세액 «11,265,000원»을 뺀 ${won(7_155_000)}에서 예정고지 «310만 원»과 카드 공제 «486,000원»을 차감한 금액입니다[^1].`,
    ],
  ),
  ...given(
    [
      [
        { job: '백엔드' },
        {
          applied: 412,
          passedResume: 96,
          interviewed: 41,
          offers: 14,
          joined: 9,
          adSpend: 6_300_000,
          avgDaysToHire: 38,
          lastYearDaysToHire: 52,
        },
      ],
    ],
    [
      '채용 성과 정리해줘',
      `지원자 «412명» 중 «96명»(${pct(96 / 412)})이 서류를 통과했고 최종 «9명»이 입사했습니다. 오퍼 수락률은 ${pct(9 / 14, 0)}, 1인당 채용 비용은 ${man(700_000)}입니다. 채용 기간은 «52일»에서 «38일»로 ${n(14, 0, '일')} 줄었습니다[^1].`,
    ],
  ),
];
