import { change, fell, given, man, n, pct, rose, usd, won } from '../write.ts';

export default [
  ...given(
    [
      [
        { claim: 'CL-77310' },
        {
          claim: 'CL-77310',
          status: 'approved',
          billed: 4820,
          allowed: 3150,
          deductible: 500,
          coinsurance_rate: 0.2,
          plan_paid: 2120,
          member_owes: 1030,
          out_of_pocket: { used: 2675, max: 6000 },
        },
      ],
    ],
    [
      'What do I owe on CL-77310?',
      `You owe **«$1,030»**. That's your «$500» deductible plus «20%» of the remaining ${usd(2650)} (${usd(530)}). The plan paid «$2,120».[^1]`,
    ],
    [
      'Why is it less than the bill?',
      `The clinic billed «$4,820», but the negotiated price is «$3,150», so ${usd(1670)} was written off[^1].`,
    ],
    [
      'How close am I to my max?',
      `You've used «$2,675» of your «$6,000» out-of-pocket maximum, about ${pct(2675 / 6000, 0)}. There's ${usd(3325)} left to go.[^1]`,
    ],
    [
      '보험사가 얼마 냈어?',
      `보험사는 인정 금액 «3,150달러» 중 «2,120달러»(${pct(2120 / 3150)})를 지급했습니다[^1].`,
    ],
  ),
  ...given(
    [
      [
        { type: '정기예금' },
        {
          상품: [
            { 은행: '한빛은행', 금리: 3.45, 기간_개월: 12, 최소금액: 1_000_000 },
            { 은행: '누리저축은행', 금리: 3.9, 기간_개월: 12, 최소금액: 5_000_000 },
            { 은행: '바다은행', 금리: 3.1, 기간_개월: 6, 최소금액: 100_000 },
          ],
          이자소득세율: 15.4,
        },
      ],
    ],
    [
      '금리 제일 높은 예금은?',
      `누리저축은행이 연 «3.9%»로 가장 높고, 한빛은행(«3.45%»)보다 «0.45%p» 높습니다. 다만 최소 «500만 원»을 넣어야 합니다[^1].`,
    ],
    [
      '2천만 원 넣으면 이자는?',
      `한빛은행에 «2,000만 원»을 연 «3.45%»로 맡기면 세전 이자는 ${man(690_000)}입니다. 이자소득세 «15.4%»를 떼면 ${won(690_000 * 0.846)}을 받습니다.[^1]`,
    ],
    [
      '소액으로 가입 가능한 건?',
      `바다은행 6개월 상품은 «10만 원»부터 가입할 수 있고 금리는 «3.1%»입니다[^1].`,
    ],
  ),
  ...given(
    [
      [
        { channel: 'main' },
        {
          videos: [
            { title: 'Sourdough for beginners', views: 482_310, likes: 21_455, watch_hours: 38_920 },
            { title: '10-minute ramen', views: 1_204_876, likes: 64_012, watch_hours: 71_340 },
            { title: 'Knife skills', views: 96_540, likes: 5870, watch_hours: 9215 },
          ],
          subscribers: { start: 84_200, end: 97_650 },
        },
      ],
    ],
    [
      'Channel summary',
      `Your three videos drew ${n(1.783726, 2, 'M')} views between them, and subscribers grew ${rose(84_200, 97_650, 0)} to «97,650». "10-minute ramen" was the breakout, with «1.2M» views and «64K» likes[^1].`,
    ],
    [
      'Which has the best engagement?',
      `Knife skills, surprisingly. ${pct(5870 / 96_540)} of its viewers liked it, compared with ${pct(64_012 / 1_204_876)} for the ramen video and ${pct(21_455 / 482_310)} for sourdough.[^1]`,
    ],
    [
      '구독자 얼마나 늘었어?',
      `구독자는 «8만 4,200명»에서 «9만 7,650명»으로 «1만 3,450명» 늘었습니다[^1]. «10만 명»까지 이제 «2,350명» 남았어요.`,
    ],
    [
      'Total watch time',
      `People watched for a total of ${n(119_475, 0, ' hours')}; the sourdough video contributed «38,920» of those.`,
    ],
  ),
  ...given(
    [
      [
        { project: 'Atlas' },
        'Project Atlas, week 18\nBudget: $240,000. Spent so far: $171,600.\n312 of 420 tasks are done. The team logged 1,934 hours, and 27 bugs are still open.',
      ],
    ],
    [
      'Status of Atlas?',
      `Atlas is ${pct(312 / 420, 0)} complete («312» of «420» tasks) and has used ${pct(171_600 / 240_000)} of its «$240K» budget, so spending is on track[^1].`,
    ],
    ['What is left?', `- «108» tasks\n- «27» open bugs\n- «$68,400» of budget\n\nThat's as of week 18.[^1]`],
    [
      '시간당 비용은?',
      `지금까지 «1,934시간»에 «171,600달러»를 써서 시간당 약 ${n(171_600 / 1934, 0, '달러')}입니다[^1].`,
    ],
    ['Cost per finished task', `About ${usd(550)}: you've spent «$171,600» to finish «312» tasks.`],
  ),
  ...given(
    [
      [
        { weight_kg: 18, to: 'Toronto' },
        {
          quotes: [
            { carrier: 'SwiftPost', service: 'Economy', total: '84.20', currency: 'USD', transit_days: 9 },
            { carrier: 'AeroShip', service: 'Express', total: '147.65', currency: 'USD', transit_days: 3 },
            { carrier: 'Northline', service: 'Standard', total: '102.10', currency: 'USD', transit_days: 5 },
          ],
        },
      ],
    ],
    [
      'Ship 18 kg to Toronto',
      `For «18 kg», SwiftPost Economy is cheapest at «$84.20» (9 days). Northline gets it there in 5 days for ${usd(17.9, 2)} more.[^1]`,
    ],
    [
      'Is express worth it?',
      `AeroShip Express costs «$147.65», a ${rose(84.2, 147.65, 0)} premium over SwiftPost, and arrives 6 days sooner[^1].`,
    ],
    [
      'I have 25 such boxes',
      `«25» boxes with Northline at «$102.10» each would come to **${usd(2552.5, 2)}**.[^1]`,
    ],
    [
      '배송비 견적 정리',
      `1. SwiftPost: «$84.20» (9일)\n2. Northline: «$102.10» (5일)\n3. AeroShip: «$147.65» (3일)\n\n세 곳의 평균은 ${usd(333.95 / 3, 2)}입니다[^1].`,
    ],
  ),
  ...given(
    [
      [
        { model: 'v7' },
        { metrics: { accuracy: 0.9132, recall: 0.847, latency_ms: 41.8, size_mb: 438 }, samples: 25_000 },
      ],
      [
        { model: 'v8' },
        { metrics: { accuracy: 0.9274, recall: 0.881, latency_ms: 57.3, size_mb: 612 }, samples: 25_000 },
      ],
    ],
    [
      'Is v8 better?',
      `It's more accurate but slower. Accuracy goes from «91.3%» to «92.7%» and recall from «84.7%» to «88.1%», while latency rises ${rose(41.8, 57.3, 0)} to «57.3 ms».[^1][^2]`,
    ],
    [
      'Side by side',
      `| Metric | v7[^1] | v8[^2] | Δ |\n|---|---|---|---|\n| Accuracy | «91.32%» | «92.74%» | «+1.42 pp» |\n| Latency | «41.8 ms» | «57.3 ms» | «+15.5 ms» |\n| Size | «438 MB» | «612 MB» | ${change(438, 612, 0)} |`,
    ],
    [
      'v8 평가 결과',
      `v8은 샘플 «2만 5천»개에서 정확도 «0.927», 재현율 «0.881»을 기록했습니다. 모델 크기는 «612MB»입니다[^2].`,
    ],
  ),
  ...given(
    [
      [
        { unit: '1203' },
        {
          이번달: { 전기_kwh: 386, 전기요금: 71_240, 수도요금: 24_800, 난방비: 138_600, 일반관리비: 92_300 },
          지난달: { 전기_kwh: 342, 전기요금: 59_870, 수도요금: 26_100, 난방비: 84_200, 일반관리비: 92_300 },
        },
      ],
    ],
    [
      '관리비 왜 올랐어?',
      `난방비 때문입니다. 지난달 «84,200원»이던 난방비가 «138,600원»으로 ${rose(84_200, 138_600, 0)} 올랐고, 전기요금도 «11,370원» 늘었습니다[^1].`,
    ],
    [
      '이번 달 총액은?',
      `1203호의 이번 달 관리비는 총 **${won(326_940)}**으로, 지난달(${won(262_470)})보다 ${won(64_470)} 많습니다.[^1]`,
    ],
    [
      '전기 얼마나 썼어?',
      `이번 달 전기 사용량은 «386kWh»로 지난달보다 «44kWh» 많았습니다. 요금은 약 «7만 1천 원»입니다.`,
    ],
    [
      'Did anything go down?',
      `Only water, which dipped ${fell(26_100, 24_800, 0)} to «₩24,800». The general service charge stayed at «₩92,300»[^1].`,
    ],
  ),
];
