// Longer answers, as a model writes them: many derived figures, few of their parts, and advice at the end.
import { day, mean, month, one, seeded, sum, times, top } from '../data.ts';
import { change, fell, given, man, n, pct, rose, usd, won } from '../write.ts';

function shop() {
  const r = seeded(101);
  const products = ['Trail Boots', 'Rain Jacket', 'Camp Stove', 'Head Torch', 'Day Pack', 'Wool Socks'];
  const prices = [139, 112, 64, 29, 78, 16];
  const rows = [7, 8, 9, 10].flatMap((m) =>
    products.flatMap((product, p) =>
      ['Web', 'Retail', 'Amazon'].map((channel, c) => {
        const units = Math.round((r(150, 230) - c * 35) * (m === 10 ? (p === 0 ? 0.35 : 0.8) : 1));
        const price = prices[p] ?? 0;
        return {
          month: month(m),
          product,
          channel,
          units,
          revenue: units * price,
          cost: Math.round(units * price * r(0.5, 0.6, 3)),
          returns: r(2, 14),
        };
      }),
    ),
  );
  const ads = ['2025-10', '2025-11'].flatMap((period, m) =>
    ['Search', 'Social', 'Email'].map((campaign, c) => ({
      month: period,
      campaign,
      spend: r(3800, 5200) - c * 900 - m * (c === 1 ? 2100 : 0),
      clicks: r(5200, 9000) - m * (c === 1 ? 3500 : 0),
      conversions: r(140, 260),
    })),
  );
  const stock = products.map((product, p) => ({
    product,
    on_hand: p ? r(300, 900) : 0,
    reorder_point: 200,
    days_out_of_stock: p ? 0 : 17,
  }));
  const [oct, nov] = [{ month: '2025-10' }, { month: '2025-11' }];
  const rev = (when = {}, like = {}) => sum(rows, 'revenue', { ...when, ...like });
  const all = (key: 'units' | 'cost' | 'returns', when = {}, like = {}) =>
    sum(rows, key, { ...when, ...like });
  const [boots, web, social] = [{ product: 'Trail' }, { channel: 'Web' }, { campaign: 'Social' }];
  const drop = (like = {}) => rev(oct, like) - rev(nov, like);
  const ad = (key: 'spend' | 'clicks' | 'conversions', when = {}, like = {}) =>
    sum(ads, key, { ...when, ...like });
  return given(
    [
      [{ from: '2025-08', to: '2025-11' }, rows],
      [{}, ads],
      [{}, stock],
    ],
    [
      'Why did sales drop in November?',
      `## Summary\n\nRevenue fell ${fell(rev(oct), rev(nov), 0)} in November, to ${usd(rev(nov))}[^1].\n\n## Causes\n\n1. **Trail Boots ran out.** They were out of stock for «17» days[^3] and their revenue dropped ${fell(rev(oct, boots), rev(nov, boots), 0)}, which explains ${pct(drop(boots) / drop(), 0)} of the decline[^1].\n2. **Social ads were cut.** Spend went down by ${usd(ad('spend', oct, social) - ad('spend', nov, social))} and clicks fell ${fell(ad('clicks', oct, social), ad('clicks', nov, social), 0)}[^2].\n\n## Recommendations\n\n- Reorder 600 pairs of Trail Boots within 14 days.\n- Try 15% off Rain Jacket for 3 weeks.\n- Restore the Social budget to $4,000 a month and review it after 30 days.`,
    ],
    [
      'How is the margin?',
      `Gross margin in November was ${pct(1 - all('cost', nov) / rev(nov))}, which leaves ${usd(rev(nov) - all('cost', nov))} of gross profit[^1]. In October it was ${pct(1 - all('cost', oct) / rev(oct))}.`,
    ],
    [
      'Channel mix for November',
      `Web brought in ${pct(rev(nov, web) / rev(nov), 0)} of November revenue, Retail ${pct(rev(nov, { channel: 'Retail' }) / rev(nov), 0)} and Amazon ${pct(rev(nov, { channel: 'Amazon' }) / rev(nov), 0)}[^1]. Web lost the most in dollars (${usd(drop(web))}).`,
    ],
    [
      'Are returns a problem?',
      `Not really. Customers sent back ${n(all('returns', nov))} of the ${n(all('units', nov))} units sold in November, a return rate of ${pct(all('returns', nov) / all('units', nov))}[^1]. For Trail Boots it was ${pct(all('returns', nov, boots) / all('units', nov, boots))}. I'd start to worry above 10%.`,
    ],
    [
      'Which campaign is cheapest per conversion?',
      `In November:[^2]\n\n| Campaign | Cost per conversion | Conversion rate |\n|---|---|---|\n${['Search', 'Social', 'Email'].map((campaign) => `| ${campaign} | ${usd(ad('spend', nov, { campaign }) / ad('conversions', nov, { campaign }), 2)} | ${pct(ad('conversions', nov, { campaign }) / ad('clicks', nov, { campaign }))} |`).join('\n')}\n\nYou could move $1,000 of the Search budget to Email and compare in 4 weeks.`,
    ],
    [
      'Without the boots, how did we do?',
      `Excluding Trail Boots, November revenue was ${usd(rev(nov) - rev(nov, boots))}, down ${fell(rev(oct) - rev(oct, boots), rev(nov) - rev(nov, boots))} on October.[^1]`,
    ],
    [
      '11월 매출 보고서 써줘',
      `## 11월 매출 요약\n\n11월 매출은 ${usd(rev(nov))}로 전월보다 ${fell(rev(oct), rev(nov))} 줄었습니다[^1]. 판매 수량도 ${n(all('units', oct) - all('units', nov))}개 감소했습니다.\n\n- Trail Boots: ${change(rev(oct, boots), rev(nov, boots), 0)}\n- Rain Jacket: ${change(rev(oct, { product: 'Rain' }), rev(nov, { product: 'Rain' }), 0)}\n\n## 제안\n\n- Trail Boots 500켤레 긴급 발주\n- 14일 동안 10% 할인 쿠폰을 발행해 보세요.`,
    ],
    [
      'Product table, month over month',
      `| Product | November | vs October | Share |\n|---|--:|--:|--:|\n${products.map((product) => `| ${product} | ${usd(rev(nov, { product }))} | ${change(rev(oct, { product }), rev(nov, { product }), 0)} | ${pct(rev(nov, { product }) / rev(nov), 0)} |`).join('\n')}\n| **Total** | ${usd(rev(nov))} | ${change(rev(oct), rev(nov), 0)} | «100%» |\n\nSource: sales data[^1].`,
    ],
    [
      'What if we discount the stove?',
      `The Camp Stove sold ${n(all('units', nov, { product: 'Camp' }))} units in November at «$64» each[^1]. A 20% discount would bring the price to «$51.20» and cost about ${usd(Math.round((rev(nov, { product: 'Camp' }) * 0.2) / 100) * 100)} at the same volume.`,
    ],
  );
}

function support() {
  const r = seeded(102);
  const teams = ['Payments', 'Accounts', 'Delivery', 'Technical'];
  const rows = teams.flatMap((team, t) =>
    times(30, (i) => {
      const opened = r(30, 60) + (t === 0 ? 35 : t * 4);
      return {
        date: day('2025-09-01', i),
        team,
        opened,
        solved: opened - r(0, 9),
        escalated: r(1, 6) + (t === 3 ? 5 : 0),
        csat: r(3.9, 4.8, 1),
      };
    }),
  );
  const of = (key: 'opened' | 'solved' | 'escalated', team = '') => sum(rows, key, { team });
  return given(
    [[{ month: '2025-09' }, { rows }]],
    [
      'Summarise September',
      `We received ${n(of('opened'))} tickets in September and solved ${pct(of('solved') / of('opened'), 0)} of them, so the backlog grew by ${n(of('opened') - of('solved'))}[^1]. Payments is the busiest queue with ${pct(of('opened', 'Pay') / of('opened'), 0)} of the volume, about ${n(of('opened', 'Pay') / 30)} tickets a day. Average CSAT was ${n(mean(rows, 'csat'), 2)}.\n\nI suggest aiming for a 95% solve rate and a first reply within 24 hours.`,
    ],
    [
      'Who escalates most?',
      `Technical, by a wide margin: ${pct(of('escalated', 'Tech') / of('opened', 'Tech'), 0)} of its tickets get escalated, against ${pct(of('escalated', 'Pay') / of('opened', 'Pay'), 0)} for Payments[^1]. It accounts for ${n(of('escalated', 'Tech'))} of all ${n(of('escalated'))} escalations.`,
    ],
    [
      'Payments vs Accounts',
      `Payments gets ${n(of('opened', 'Pay') / of('opened', 'Acc'), 1, 'x')} as many tickets as Accounts, ${n(of('opened', 'Pay') - of('opened', 'Acc'))} more over the 30 days.[^1]`,
    ],
    [
      '팀별 해결률',
      `9월 팀별 해결률입니다[^1].\n\n${teams.map((team) => `- ${team}: ${pct(of('solved', team) / of('opened', team))}`).join('\n')}\n\n미해결 건은 모두 ${n(of('opened') - of('solved'))}건입니다. 다음 달에는 95% 이상을 목표로 잡는 것을 권합니다.`,
    ],
    [
      'Worst day for Payments?',
      `Payments peaked at ${n(top(rows, 'opened').opened)} new tickets in a day, ${rose(of('opened', 'Pay') / 30, top(rows, 'opened').opened, 0)} above its daily average[^1].`,
    ],
  );
}

function academy() {
  const r = seeded(103);
  const branches = ['대치', '목동', '분당', '일산', '중계'];
  const rows = branches.flatMap((지점, b) =>
    times(18, (m) => {
      const 수강생 = r(300, 340) - b * 38 + m * 4;
      return {
        월: month(m % 12).replace('2025', m < 12 ? '2025' : '2026'),
        지점,
        수강생,
        신규: r(22, 48),
        퇴원: r(9, 21),
        매출: 수강생 * r(380, 420) * 1000,
      };
    }),
  );
  const of = (key: '수강생' | '신규' | '퇴원' | '매출', 월: string, 지점 = '') =>
    sum(rows, key, { 월, 지점 });
  const [now, then] = ['2026-06', '2025-06'];
  return given(
    [[{}, rows]],
    [
      '6월 실적 정리',
      `2026년 6월 매출은 ${man(of('매출', now))}으로 전년 동월 대비 ${rose(of('매출', then), of('매출', now), 0)} 증가했습니다[^1]. 수강생은 ${n(of('수강생', now))}명으로 1년 새 ${n(of('수강생', now) - of('수강생', then))}명 늘었고, 1인당 매출은 약 ${man(of('매출', now) / of('수강생', now))}입니다. 대치점이 전체 매출의 ${pct(of('매출', now, '대치') / of('매출', now), 0)}를 차지합니다.`,
    ],
    [
      '퇴원율은?',
      `2026년 6월 퇴원율은 ${pct(of('퇴원', now) / of('수강생', now))}입니다[^1]. 신규 ${n(of('신규', now))}명, 퇴원 ${n(of('퇴원', now))}명으로 순증은 ${n(of('신규', now) - of('퇴원', now))}명입니다. 퇴원율을 4% 아래로 관리하시길 권장합니다.`,
    ],
    [
      '대치랑 중계 비교해줘',
      `2026년 6월 기준 대치점 수강생은 중계점보다 ${n(of('수강생', now, '대치') - of('수강생', now, '중계'))}명 많고, 매출은 ${n(of('매출', now, '대치') / of('매출', now, '중계'), 1, '배')}입니다[^1]. 중계점은 3개월간 수강료를 10% 할인하는 방안을 검토해 볼 만합니다.`,
    ],
    [
      '작년 매출 비중',
      `2025년 연매출 ${man(of('매출', '2025'))} 가운데 대치 ${pct(of('매출', '2025', '대치') / of('매출', '2025'))}, 목동 ${pct(of('매출', '2025', '목동') / of('매출', '2025'))}, 분당 ${pct(of('매출', '2025', '분당') / of('매출', '2025'))} 순입니다. 세 지점을 합치면 ${pct(1 - (of('매출', '2025', '일산') + of('매출', '2025', '중계')) / of('매출', '2025'), 0)}입니다[^1].`,
    ],
    [
      'How did Ilsan do?',
      `Ilsan had ${n(of('수강생', now, '일산'))} students in June 2026, ${rose(of('수강생', then, '일산'), of('수강생', now, '일산'), 0)} more than a year earlier, and took in «₩${(of('매출', now, '일산') / 1e6).toFixed(1)} million».[^1]`,
    ],
  );
}

function cloud() {
  const r = seeded(104);
  const rows = times(90, (i) => ({
    id: `vm-${1000 + i}`,
    owner: ['data', 'platform', 'ml', 'mobile'][i % 4] ?? '',
    env: i % 3 ? 'production' : 'sandbox',
    cpu_pct: r(2, 88),
    memory_gb: 8 * r(1, 8),
    monthly_cost: r(40, 620, 2),
    age_days: r(5, 700),
  }));
  const idle = rows.filter(({ cpu_pct }) => cpu_pct < 20);
  const cost = (like = {}) => sum(rows, 'monthly_cost', like);
  const big = top(rows, 'monthly_cost');
  return given(
    [[{}, { instances: rows }]],
    [
      'Where can we save?',
      `The ${n(90)} instances cost ${usd(cost())} a month[^1]. Sandbox makes up ${pct(cost({ env: 'sand' }) / cost(), 0)} of that, or ${usd(cost({ env: 'sand' }) * 12)} a year. ${n(idle.length)} instances run below 20% CPU.\n\n**Next steps**\n\n- Shut sandbox down at night, for a saving of maybe 40%.\n- Set a budget alert at $25,000.\n- Delete anything unused for 90 days.`,
    ],
    [
      'What do the idle ones cost?',
      `${n(idle.length)} machines are under 20% CPU. Together they cost ${usd(sum(idle, 'monthly_cost'))} a month, ${pct(sum(idle, 'monthly_cost') / cost(), 0)} of the bill.[^1]`,
    ],
    [
      'Most expensive machine?',
      `That's \`${big.id}\` at ${usd(big.monthly_cost, 2)} a month, ${n(big.monthly_cost / (cost() / 90), 1, '×')} the average. It has ${n(big.memory_gb, 0, ' GB')} of memory and uses ${n(big.cpu_pct, 0, '%')} of its CPU.[^1]`,
    ],
    [
      '팀별 비용',
      `| 팀 | 월 비용 | 비중 | 대당 평균 |\n|---|---|---|---|\n${['data', 'platform', 'ml', 'mobile'].map((owner) => `| ${owner} | ${usd(cost({ owner }))} | ${pct(cost({ owner }) / cost())} | ${usd(mean(rows, 'monthly_cost', { owner }))} |`).join('\n')}\n\n합계는 ${usd(cost())}입니다[^1].`,
    ],
  );
}

function records() {
  const funnel = {
    visitors: 48_730,
    signups: 3122,
    trials: 1409,
    paid: 287,
    previous: { visitors: 41_950, signups: 2894, trials: 1188, paid: 262 },
  };
  const budget = [
    ['Rent', 1850, 1850],
    ['Groceries', 620, 743],
    ['Transport', 240, 188],
    ['Dining', 300, 471],
    ['Utilities', 210, 226],
  ].map(([category, planned, actual]) => ({
    category: String(category),
    planned: Number(planned),
    actual: Number(actual),
  }));
  const plans = [
    { plan: 'Solo', monthly: 14, yearly: 138, seats: 1 },
    { plan: 'Studio', monthly: 49, yearly: 468, seats: 5 },
    { plan: 'Agency', monthly: 129, yearly: 1188, seats: 20 },
  ];
  const order = {
    주문번호: 'A-5521',
    상품: [
      { 이름: '전기포트', 단가: 42_900, 수량: 1 },
      { 이름: '머그컵', 단가: 8900, 수량: 4 },
    ],
    배송비: 3000,
    쿠폰할인: 7850,
    결제금액: 73_650,
  };
  const quarters = [
    { quarter: '2025-Q2', revenue: 4_182_000, opex: 3_371_000, headcount: 118 },
    { quarter: '2025-Q3', revenue: 4_759_000, opex: 3_602_000, headcount: 131 },
  ];
  const spent = sum(budget, 'actual');
  return [
    ...given(
      [[{}, funnel]],
      [
        'How is the funnel?',
        `Of ${n(48_730)} visitors, ${pct(3122 / 48_730)} signed up. ${pct(1409 / 3122, 0)} of those started a trial, and ${pct(287 / 1409, 0)} of trials paid[^1]. Traffic is up ${rose(41_950, 48_730, 0)}, but paying customers only ${rose(262, 287, 0)}.`,
      ],
      [
        'Did sign-up conversion change?',
        `It slipped from ${pct(2894 / 41_950)} to ${pct(3122 / 48_730)}, a drop of ${n((2894 / 41_950 - 3122 / 48_730) * 100, 1, ' points')}[^1]. You still gained ${n(3122 - 2894)} signups. If you got back to 7%, that would be about ${n(3400)} signups.`,
      ],
      [
        '퍼널 요약',
        `방문자 ${n(48_730)}명 중 유료 전환은 ${n(287)}명(${pct(287 / 48_730, 2)})입니다[^1]. 이전 기간보다 유료 고객이 ${n(25)}명 늘었습니다.`,
      ],
    ),
    ...given(
      [[{}, budget]],
      [
        'Am I on budget?',
        `No, you're ${usd(spent - sum(budget, 'planned'))} over (${rose(sum(budget, 'planned'), spent, 0)})[^1]. Dining is the main culprit, ${rose(300, 471, 0)} above plan, followed by Groceries at ${usd(123)} over. Transport came in ${usd(52)} under. Try capping Dining at $350 next month.`,
      ],
      [
        'Where does my money go?',
        `Rent takes ${pct(1850 / spent, 0)} of your ${usd(spent)}. Groceries and Dining together are ${usd(1214)}, another ${pct(1214 / spent, 0)}.[^1]`,
      ],
      [
        '예산 초과 항목',
        `식료품은 예산보다 ${usd(123)}, 외식은 ${usd(171)} 더 썼습니다. 외식은 예산의 ${pct(471 / 300, 0)}에 달합니다[^1].`,
      ],
    ),
    ...given(
      [[{}, plans]],
      [
        'Is yearly worth it?',
        `Yes. Studio costs «$468» a year instead of ${usd(588)}, so you save ${usd(120)} (${fell(588, 468, 0)})[^1]. That works out to ${usd(39)} a month.`,
      ],
      [
        'Cheapest per seat?',
        `Agency, at ${usd(129 / 20, 2)} per seat per month. Studio is ${usd(9.8, 2)} and Solo «$14»[^1]. Agency costs ${usd(80)} more than Studio each month.`,
      ],
    ),
    ...given(
      [[{ id: 'A-5521' }, order]],
      [
        '결제 내역 설명해줘',
        `상품 금액은 전기포트 ${won(42_900)}, 머그컵 4개 ${won(35_600)}으로 총 ${won(78_500)}입니다. 쿠폰으로 ${won(7850)}(«10%»)을 할인받고 배송비 ${won(3000)}을 더해 ${won(73_650)}을 결제하셨습니다[^1]. 반품은 30일 이내에 신청하실 수 있습니다.`,
      ],
      ['머그컵 2개 반품하면?', `머그컵 2개를 반품하시면 ${won(17_800)}이 환불됩니다[^1].`],
    ),
    ...given(
      [[{}, quarters]],
      [
        'Q3 in brief',
        `Q3 revenue grew ${rose(4182, 4759, 0)} to «$4.76M» while opex rose only ${rose(3371, 3602, 0)}, lifting operating profit by ${usd(346, 0, 'K')} to «$1.16M»[^1]. Operating margin improved to ${pct(1157 / 4759)} from ${pct(811 / 4182)}. The team added ${n(13)} people.`,
      ],
      [
        'Revenue per head?',
        `About ${usd(4759 / 131, 1, 'k')} in Q3, up ${rose(4182 / 118, 4759 / 131)} from Q2.[^1]`,
      ],
    ),
    ...given(
      [
        [
          { sku: 'LAMP-2', price: 75.9 },
          { sku: 'LAMP-2', before: 69, after: 75.9 },
        ],
      ],
      ['Raise the lamp by 10%', `Done. The lamp went from «$69» to «$75.90»[^1].`],
      ['Raise the lamp by 10%', `The lamp now costs «$75.90», which is «$6.90» more than before.[^1]`],
      ['램프 가격 10% 올려줘', `램프 가격을 «$69»에서 «$75.90»로 «10%» 인상했습니다[^1].`],
    ),
    ...given(
      [
        [{}, plans],
        [
          { plan: 'Studio', monthly: 44 },
          { ok: true, monthly: 44 },
        ],
      ],
      [
        'Take $5 off Studio',
        `Studio is now «$44» a month[^2], down ${fell(49, 44, 0)} from ${usd(one(plans, { plan: 'Studio' }).monthly)}[^1].`,
      ],
    ),
  ];
}

export default [shop, support, academy, cloud, records].flatMap((make) => make());
