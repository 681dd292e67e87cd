import { change, fell, given, n, pct, rose, usd, won } from '../write.ts';

export default [
  ...given(
    [
      [
        { quarter: 'Q1' },
        {
          quota: 900_000,
          stages: [
            { stage: 'Discovery', deals: 42, value: 1_260_400 },
            { stage: 'Proposal', deals: 19, value: 731_500 },
            { stage: 'Negotiation', deals: 8, value: 402_750 },
            { stage: 'Closed won', deals: 23, value: 611_280 },
          ],
        },
      ],
    ],
    [
      'Will we hit quota?',
      `You've closed ${usd(611.28, 0, 'K')} of a «$900K» quota (${pct(611_280 / 9e5, 0)}), so there's ${usd(9e5 - 611_280)} to go. The 8 deals in Negotiation are worth «$402,750», enough to get there[^1].`,
    ],
    [
      'Open pipeline',
      `Open pipeline totals **${usd(2.39465, 2, 'M')}** across «69» deals:\n\n- Discovery: «$1.26M» («42» deals)\n- Proposal: «$731.5K» («19» deals)\n- Negotiation: «$402.8K» (8 deals)`,
    ],
    ['평균 계약 규모는?', `성사된 계약 «23건»의 평균 규모는 약 ${n(611_280 / 23, 0, '달러')}입니다[^1].`],
    [
      'Biggest stage?',
      `Discovery, by some way. It holds «$1,260,400», which is ${n(1_260_400 / 731_500, 1, ' times')} the value in Proposal.[^1]`,
    ],
  ),
  ...given(
    [
      [
        { 회선: '010-2345-6789' },
        {
          요금제: '5G 슬림',
          월정액: 55_000,
          데이터: { 제공_gb: 14, 사용_gb: 11.6 },
          부가서비스: [
            { 이름: '휴대폰 보험', 요금: 5900 },
            { 이름: '컬러링', 요금: 990 },
          ],
          약정할인: -13_750,
          단말기할부금: 38_420,
          청구금액: 86_560,
        },
      ],
    ],
    [
      '이번 달 요금 왜 이렇게 나왔어?',
      `이번 달 청구 금액은 «86,560원»입니다[^1].\n\n| 항목 | 금액 |\n|---|--:|\n| 5G 슬림 월정액 | «55,000원» |\n| 단말기 할부금 | «38,420원» |\n| 부가서비스 | «6,890원» |\n| 약정 할인 | «-13,750원» |`,
    ],
    [
      '데이터 얼마나 남았어?',
      `«14GB» 중 «11.6GB»(${pct(11.6 / 14, 0)})를 사용해 «2.4GB»가 남아 있습니다.[^1]`,
    ],
    [
      '보험 해지하면?',
      `휴대폰 보험을 해지하면 매달 «5,900원», 1년이면 ${won(5900 * 12)}을 아낄 수 있어요. 다음 달 요금은 ${won(86_560 - 5900)}이 됩니다.`,
    ],
    [
      'What discount do I get?',
      `Your contract discount is «₩13,750» a month, which is «25%» of the «₩55,000» plan fee[^1].`,
    ],
  ),
  ...given(
    [
      [
        { recipe: 'chicken bowl' },
        {
          servings: 4,
          per_serving: { calories: 615, protein_g: 42.5, carbs_g: 58, fat_g: 21.3, sodium_mg: 1180 },
          prep_minutes: 25,
          cook_minutes: 35,
        },
      ],
    ],
    [
      'Macros?',
      `Each serving has «615» kcal, with «42.5 g» of protein, «58 g» of carbs and «21.3 g» of fat.[^1]`,
    ],
    [
      'My sodium limit is 2,300 mg',
      `One bowl contains «1,180 mg», so it uses up ${pct(1180 / 2300, 0)} of your «2,300 mg» limit and leaves «1,120 mg» for the rest of the day[^1].`,
    ],
    [
      '전체 칼로리랑 조리 시간',
      `4인분 전체는 ${n(615 * 4)}kcal입니다. 준비 «25분», 조리 «35분»으로 총 «60분»이 걸립니다.[^1]`,
    ],
    ['Protein if I eat two?', `Two servings would give you «85 g» of protein and ${n(1230)} calories.`],
  ),
  ...given(
    [
      [
        { account: 'brokerage' },
        JSON.stringify({
          cash: 3120.44,
          positions: [
            { symbol: 'VTI', shares: 85, cost_basis: 18_742.5, market_value: 24_913.5 },
            { symbol: 'BND', shares: 140, cost_basis: 10_822, market_value: 10_271.8 },
            { symbol: 'VXUS', shares: 110, cost_basis: 6314, market_value: 7450.3 },
          ],
        }),
      ],
    ],
    [
      'How is my portfolio?',
      `Your holdings are worth ${usd(42_635.6, 2)}, plus «$3,120.44» in cash. Overall you're up ${usd(42_635.6 - 35_878.5, 2)} (${rose(35_878.5, 42_635.6)}) on what you paid.[^1]`,
    ],
    [
      'Gains per position',
      `| Fund | Paid | Now | Return |\n|---|---|---|---|\n| VTI | «$18,742.50» | «$24,913.50» | ${change(18_742.5, 24_913.5)} |\n| BND | «$10,822.00» | «$10,271.80» | ${change(10_822, 10_271.8)} |\n| VXUS | «$6,314.00» | «$7,450.30» | ${change(6314, 7450.3)} |`,
    ],
    [
      '손실 난 종목 있어?',
      `BND만 손실입니다. 매입가 대비 ${usd(550.2, 2)}(${fell(10_822, 10_271.8)}) 하락했고, 현재 주당 가격은 ${usd(10_271.8 / 140, 2)}입니다[^1].`,
    ],
    [
      'Am I too concentrated?',
      `VTI makes up about ${pct(24_913.5 / 42_635.6, 0)} of your invested money, with bonds (BND) at ${pct(10_271.8 / 42_635.6, 0)}. Since VTI is itself a broad index fund, that's not unusual.[^1]`,
    ],
  ),
  ...given(
    [
      [
        { survey: 2026 },
        {
          invited: 640,
          responses: 487,
          results: [
            { topic: 'Manager support', favorable: 0.81, last_year: 0.78 },
            { topic: 'Career growth', favorable: 0.54, last_year: 0.63 },
            { topic: 'Pay', favorable: 0.47, last_year: 0.45 },
          ],
        },
      ],
    ],
    [
      'Survey headlines',
      `«487» of «640» employees responded (${pct(487 / 640, 0)}). Manager support scores best at «81%» favorable, while Pay trails at «47%»[^1].`,
    ],
    ['What got worse?', `Career growth fell «9 percentage points», from «63%» last year to «54%».[^1]`],
    [
      '응답 안 한 사람은?',
      `대상자 «640명» 중 «153명»이 응답하지 않았습니다. 미응답률은 ${pct(153 / 640)}입니다.`,
    ],
    [
      '설문 결과 요약',
      `- 관리자 지원: 긍정 «81%» (전년 대비 «+3%p»)\n- 경력 성장: 긍정 «54%» («-9%p»)\n- 보상: 긍정 «47%» («+2%p»)\n\n경력 성장 항목만 하락했습니다[^1].`,
    ],
  ),
  ...given(
    [
      [
        { doc: 'lease.pdf' },
        {
          pages: [
            {
              page: 2,
              text: 'Base rent is $8,450 per month for 2,600 square feet, rising by 3.5% on each anniversary.',
            },
            {
              page: 14,
              text: 'Tenant shall pay a deposit of $25,350. Early termination requires 180 days of notice and a fee of $42,000.',
            },
          ],
        },
      ],
      [{ doc: 'addendum.pdf' }, undefined],
    ],
    [
      'What will rent be next year?',
      `Rent is «$8,450» a month now and goes up «3.5%» each year, so next year it will be ${usd(8450 * 1.035, 2)}[^1].`,
    ],
    [
      'Cost of leaving early',
      `Page 14 says you must give «180 days» of notice and pay a «$42,000» fee.[^1] I wasn't able to open the addendum, which might change this.`,
    ],
    ['보증금은 얼마야?', `보증금은 «25,350달러»로, 월 임대료 «8,450달러»의 3개월분입니다[^1].`],
    [
      'Annual cost per square foot?',
      `You pay ${usd(8450 * 12)} a year («$8,450» monthly) for «2,600» sq ft, or ${usd(39, 2)} per square foot.[^1]`,
    ],
  ),
  ...given(
    [
      [{ line: 'A' }, { line: 'A', produced: 12_840, scrapped: 218, downtime_min: 95, oee: '78.6%' }],
      [{ line: 'B' }, { line: 'B', produced: 10_215, scrapped: 431, downtime_min: 260, oee: '64.2%' }],
    ],
    [
      'Compare the two lines',
      `Line A produced «12,840» units at «78.6%» OEE[^1]; Line B managed «10,215» at «64.2%»[^2]. B's scrap rate (${pct(431 / 10_215)}) is well above A's (${pct(218 / 12_840)}).`,
    ],
    [
      'Downtime today',
      `The lines were down for a combined «355 minutes», of which Line B accounts for «4 h 20 min».[^1][^2]`,
    ],
    [
      '양품 수량 알려줘',
      `A라인 양품은 ${n(12_840 - 218)}개, B라인은 ${n(10_215 - 431)}개로 합계 ${n(22_406)}개입니다.[^1][^2]`,
    ],
    [
      'B라인이 얼마나 뒤처져?',
      `B라인 생산량은 A라인보다 «2,625개»(${fell(12_840, 10_215)}) 적고, 설비종합효율도 «14.4%p» 낮습니다.`,
    ],
  ),
];
