// Correct answers in Korean, with the tool results they rest on. The data is invented and the amounts
// are model-labelled.
import { csv, day, mean, month, one, seeded, sum, times, top, where } from '../data.ts';
import { change, fell, given, inKorean, man, n, pct, rose, won } from '../write.ts';

const nth = <Item>(items: readonly Item[], index: number): Item => items[index % items.length] as Item;

const small = [
  ...given(
    [
      [
        { 세대: '104동 1203호', 개월: 2 },
        [
          {
            부과월: '2025-12',
            일반관리비: 86_400,
            난방비: 112_350,
            전기료: 58_720,
            수도료: 27_180,
            장기수선충당금: 19_600,
            합계: 304_250,
          },
          {
            부과월: '2026-01',
            일반관리비: 86_400,
            난방비: 178_940,
            전기료: 64_310,
            수도료: 25_860,
            장기수선충당금: 19_600,
            합계: 375_110,
          },
        ],
      ],
    ],
    [
      '1월 관리비가 왜 이렇게 많이 나왔어요?',
      `1월 관리비는 **«375,110원»**으로 12월(«304,250원»)보다 ${won(375_110 - 304_250)} 늘었고, 대부분 난방비 때문입니다[^1].

| 항목 | 12월 | 1월 | 증감 |
|---|---:|---:|---:|
| 난방비 | «112,350원» | «178,940원» | «+66,590원» |
| 전기료 | «58,720원» | «64,310원» | «+5,590원» |
| 수도료 | «27,180원» | «25,860원» | «−1,320원» |

일반관리비와 장기수선충당금은 그대로입니다.`,
    ],
    [
      '난방비 비중이 얼마나 돼요?',
      `1월 난방비는 «178,940원»으로 전체 관리비의 **${pct(178_940 / 375_110)}**입니다. 12월에는 ${pct(112_350 / 304_250)}였습니다[^1].`,
    ],
  ),
  ...given(
    [
      [
        { type: '정기예금', months: 12 },
        {
          products: [
            {
              name: '든든 정기예금',
              base_rate: 3.05,
              max_rate: 3.45,
              condition: '급여 이체',
              min_amount: 1_000_000,
            },
            { name: '모바일 예금', base_rate: 3.2, max_rate: 3.3, condition: '첫 거래', min_amount: 100_000 },
          ],
          interest_tax_pct: 15.4,
        },
      ],
    ],
    [
      '1년짜리 예금 금리 비교해 줘',
      `급여 이체가 가능하시면 **든든 정기예금**이, 우대 조건 없이 가입하시면 **모바일 예금**이 유리합니다[^1].

- 든든 정기예금: 기본 연 «3.05%», 급여 이체 시 «3.45%» (최소 «100만 원»)
- 모바일 예금: 기본 연 «3.20%», 첫 거래 시 «3.30%» (최소 «10만 원»)

최고 금리 기준으로 두 상품의 차이는 ${n(3.45 - 3.3, 2, '%p')}입니다.`,
    ],
    [
      '든든 예금에 3천만 원 넣으면 최고 금리로 세후 이자 얼마야?',
      `«3,000만 원»을 연 «3.45%»로 1년간 맡기시면 세전 이자는 ${won(3e7 * 0.0345)}입니다. 여기서 이자소득세 «15.4%»(${won(1_035_000 * 0.154)})를 빼면 **세후 ${won(1_035_000 * 0.846)}**을 받으시게 됩니다[^1].`,
    ],
  ),
  ...given(
    [
      [
        { contract: 'WP-204418' },
        {
          product: '냉온 정수기',
          monthly_fee: 32_900,
          term_months: 36,
          paid_months: 22,
          penalty_rate: 0.1,
          penalty_basis: '잔여 렌탈료',
          removal_fee: 30_000,
          next_visit: '2026-04-21',
          partner_card: { monthly_discount: 13_000, min_spend: 300_000 },
        },
      ],
    ],
    [
      '정수기 지금 해지하면 얼마 내야 하나요?',
      `지금 해지하시면 총 **${won(14 * 32_900 * 0.1 + 30_000)}**이 청구됩니다[^1].

- 남은 약정: ${n(36 - 22)}개월 («36»개월 중 «22»개월 납부)
- 잔여 렌탈료: ${won(14 * 32_900)} (월 «32,900원»)
- 위약금: ${won(14 * 32_900 * 0.1)} (잔여 렌탈료의 «10%»)
- 철거비: «30,000원»`,
    ],
    [
      '렌탈료 줄일 방법은 없어요?',
      `제휴 카드로 자동이체하시면 매월 «13,000원»이 할인되어 렌탈료가 «32,900원»에서 **${won(32_900 - 13_000)}**으로 내려갑니다. 다만 카드 실적이 월 «30만 원» 이상이어야 합니다[^1].`,
    ],
  ),
  ...given(
    [
      [
        { year: 2026, half: 1 },
        {
          rows: [
            { 사업부: '스킨케어', 매출: 4_826_400_000, 전년동기: 3_971_800_000, 영업이익: 612_900_000 },
            { 사업부: '색조', 매출: 2_137_500_000, 전년동기: 2_384_100_000, 영업이익: 98_300_000 },
            { 사업부: '헤어', 매출: 1_294_700_000, 전년동기: 1_102_600_000, 영업이익: 141_200_000 },
          ],
        },
      ],
    ],
    [
      '상반기 사업부별 실적 요약해 주세요',
      `상반기 전체 매출은 **${n(48.264 + 21.375 + 12.947, 1, '억 원')}**으로 전년 동기 대비 ${rose(39_718 + 23_841 + 11_026, 48_264 + 21_375 + 12_947)} 증가했습니다[^1].

| 사업부 | 매출 | 전년 대비 | 영업이익률 |
|---|---:|---:|---:|
| 스킨케어 | ${n(48.264, 1, '억 원')} | ${change(39_718, 48_264)} | ${pct(6129 / 48_264)} |
| 색조 | ${n(21.375, 1, '억 원')} | ${change(23_841, 21_375)} | ${pct(983 / 21_375)} |
| 헤어 | ${n(12.947, 1, '억 원')} | ${change(11_026, 12_947)} | ${pct(1412 / 12_947)} |

스킨케어가 성장을 이끌었고, 색조만 역성장했습니다.`,
    ],
    [
      '색조는 얼마나 빠진 거예요?',
      `색조 매출은 작년 상반기 ${man(2_384_100_000)}에서 올해 ${man(2_137_500_000)}으로 **${man(2_384_100_000 - 2_137_500_000)}**(${fell(23_841, 21_375)}) 줄었습니다. 영업이익도 ${man(98_300_000)}으로 세 사업부 중 가장 적습니다[^1].`,
    ],
  ),
  ...given(
    [
      [
        { query: '건강검진 패키지' },
        {
          text: '기본 종합검진 45만 원, 정밀 종합검진 89만 원. 선택 항목: 대장내시경 120,000원, 뇌 MRI 350,000원, 수면 비용 60,000원. 가족 2인 이상 동시 예약 시 패키지 금액의 15% 할인(선택 항목 제외).',
        },
      ],
    ],
    [
      '기본 검진에 수면 대장내시경 추가하면 얼마예요?',
      `총 **${man(450_000 + 120_000 + 60_000)}**입니다. 기본 종합검진 «45만 원»에 대장내시경 «12만 원»과 수면 비용 «6만 원»이 더해집니다[^1]. 원하시는 날짜를 알려 주시면 예약을 도와드릴게요.`,
    ],
    [
      '부모님 두 분 정밀 검진 해 드리려고요',
      `정밀 종합검진은 1인 «89만 원»으로 두 분이면 ${man(1_780_000)}입니다. 함께 예약하시면 가족 할인 «15%»가 적용되어 ${won(1_780_000 * 0.15)}이 빠진 **${won(1_780_000 * 0.85)}**에 받으실 수 있습니다. 선택 항목은 할인에서 제외됩니다[^1].`,
    ],
  ),
  ...given(
    [
      [
        { store: '망원점', week: '2026-03-09' },
        {
          orders: 412,
          gross_sales: 9_847_600,
          deductions: { 중개수수료: 768_110, 결제수수료: 295_430, 배달비: 1_277_200, 광고비: 330_000 },
          payout: 7_176_860,
          payout_date: '2026-03-19',
        },
      ],
    ],
    [
      '지난주 정산금 언제 얼마 들어와요?',
      `3월 19일에 **«7,176,860원»**이 입금될 예정입니다. 주문 «412건»의 매출 «9,847,600원»에서 수수료와 배달비, 광고비로 ${won(9_847_600 - 7_176_860)}이 차감된 금액입니다[^1].`,
    ],
    [
      '뭐가 제일 많이 빠져요?',
      `**배달비**가 약 ${man(1_277_200)}으로 가장 크고, 매출의 ${pct(1_277_200 / 9_847_600, 0)}에 해당합니다. 주문 한 건당 ${won(1_277_200 / 412)}꼴이에요. 그다음은 중개수수료 약 ${man(768_110)}, 광고비 «33만 원», 결제수수료 약 ${man(295_430)} 순입니다[^1].`,
    ],
  ),
  ...given(
    [
      [
        { employee: 'me', year: 2026 },
        {
          복지포인트: { 배정: 1_800_000, 사용: 1_142_500, 소멸일: '2026-12-15' },
          사용내역: [
            { 분류: '여행', 금액: 624_000 },
            { 분류: '운동', 금액: 385_000 },
            { 분류: '도서', 금액: 133_500 },
          ],
        },
      ],
    ],
    [
      '복지포인트 얼마 남았어?',
      `**${n(1_800_000 - 1_142_500)}포인트** 남았습니다. 올해 배정된 «180만» 포인트 중 ${pct(1_142_500 / 1_800_000)}인 «1,142,500»포인트를 쓰셨고, 여행(«624,000»포인트)에 가장 많이 사용하셨어요. 남은 포인트는 12월 15일에 소멸됩니다[^1].`,
    ],
  ),
  ...given(
    [
      [
        { product: '다낭 3박 5일', depart: '2026-10-08' },
        {
          adult: 849_000,
          child: 679_000,
          fuel_surcharge_per_person: 46_200,
          seats_left: 11,
          deposit_per_person: 100_000,
        },
      ],
      [
        { product: '다낭 3박 5일', depart: '2026-10-15' },
        {
          adult: 699_000,
          child: 559_000,
          fuel_surcharge_per_person: 46_200,
          seats_left: 24,
          deposit_per_person: 100_000,
        },
      ],
    ],
    [
      '10월 8일 출발 성인 2명 아동 1명 총액이요',
      `세 분 총액은 **${won(2 * 849_000 + 679_000 + 3 * 46_200)}**입니다[^1].

- 성인: «849,000원» × «2»명 = ${won(2 * 849_000)}
- 아동: «679,000원»
- 유류할증료: «46,200원» × «3»명 = ${won(3 * 46_200)}

현재 «11»석 남아 있고, 예약금은 1인당 «10만 원»입니다.`,
    ],
    [
      '일주일 뒤에 가면 더 싸요?',
      `네, 10월 15일 출발은 성인 «699,000원», 아동 «559,000원»입니다[^2]. 10월 8일 출발[^1]보다 성인은 ${man(849_000 - 699_000)}, 아동은 ${man(679_000 - 559_000)} 저렴하고 유류할증료는 같습니다.`,
    ],
  ),
  ...given(
    [
      [
        { campaign: '봄 신상 알림' },
        {
          sent: 128_400,
          delivered: 124_163,
          opened: 41_592,
          clicked: 6873,
          purchases: 584,
          revenue: 37_426_000,
          cost: 1_926_000,
        },
      ],
    ],
    [
      '봄 신상 메시지 성과 어땠어?',
      `약 ${n(12.84, 1, '만')} 건을 발송해 **${man(37_426_000)}**의 매출이 발생했습니다. 발송 비용(약 ${man(1_926_000)})의 ${n(37_426 / 1926, 1, '배')}입니다[^1].

1. 도달: «124,163건» (발송의 ${pct(124_163 / 128_400)})
2. 열람: «41,592건» (도달의 ${pct(41_592 / 124_163)})
3. 클릭: «6,873건» (열람의 ${pct(6873 / 41_592)})
4. 구매: «584건» (클릭의 ${pct(584 / 6873)})`,
    ],
    [
      '구매 한 건당 비용이랑 객단가는?',
      `구매 «584건» 기준으로 건당 비용은 약 ${won(1_926_000 / 584)}, 객단가는 약 ${won(Math.round(37_426_000 / 584 / 100) * 100)}입니다[^1].`,
    ],
  ),
  ...given(
    [
      [
        { plate: '등록 차량' },
        {
          mileage_km: 61_480,
          estimate: [
            { item: '앞 브레이크 패드', parts: 78_000, labor: 35_000 },
            { item: '엔진오일', parts: 64_000, labor: 20_000 },
            { item: '배터리', parts: 139_000, labor: 15_000 },
          ],
          subtotal: 351_000,
          vat: 35_100,
          total: 386_100,
        },
      ],
    ],
    [
      '정비 견적 나왔나요?',
      `네, 견적은 부가세 포함 **«386,100원»**입니다. 부품비와 공임을 합친 항목별 금액은 다음과 같습니다[^1].

- 배터리: ${won(139_000 + 15_000)}
- 앞 브레이크 패드: ${won(78_000 + 35_000)}
- 엔진오일: ${won(64_000 + 20_000)}
- 부가세: «35,100원»

이대로 진행할까요?`,
    ],
  ),
];

function charging() {
  const r = seeded(9201);
  const rows = times(118, (i) => {
    const fast = r(0, 100) < 36;
    const kwh = r(14, 52, 1);
    const price = fast ? 347 : 262;
    return {
      date: day('2025-01-02', i * 3),
      type: fast ? '급속' : '완속',
      kwh,
      unit_price: price,
      amount: Math.round(kwh * price),
    };
  });
  const total = sum(rows, 'amount');
  const of = (m: number) => sum(rows, 'amount', { date: month(m) });
  const line = (type: string) =>
    `- ${type}: ${n(where(rows, { type }).length, 0, '회')}, ${n(sum(rows, 'kwh', { type }))}kWh, ${won(sum(rows, 'amount', { type }))}`;
  return given(
    [[{ year: 2025 }, { sessions: rows }]],
    [
      '작년에 충전비 얼마 썼어?',
      `2025년에는 «118회» 충전에 총 **${won(total)}**을 쓰셨습니다. 월평균 약 ${n(total / 12 / 1e4, 1, '만 원')}입니다[^1].

${line('완속')}
${line('급속')}

급속은 kWh당 «347원»으로 완속(«262원»)보다 ${rose(262, 347, 0)} 비쌉니다.`,
    ],
    [
      '10월이랑 11월 충전비 비교해 줘',
      `10월은 ${won(of(9))}, 11월은 ${won(of(10))}으로 11월에 ${won(of(10) - of(9))} ${of(10) > of(9) ? '더' : '덜'} 쓰셨습니다. 충전량은 각각 ${n(sum(rows, 'kwh', { date: month(9) }), 1)}kWh와 ${n(sum(rows, 'kwh', { date: month(10) }), 1)}kWh였습니다[^1].`,
    ],
  );
}

function franchise() {
  const r = seeded(9202);
  const regions = ['수도권', '영남', '충청', '호남'];
  const rows = times(132, (i) => {
    const before = r(2400, 7600) * 1e4 + r(0, 99) * 100;
    const sales = Math.round((before * r(0.86, 1.21, 3)) / 100) * 100;
    return {
      매장: `S${String(i + 1).padStart(3, '0')}`,
      권역: nth(regions, Math.max(0, r(-2, 3))),
      당월매출: sales,
      전월매출: before,
      결제건수: Math.round(sales / r(8200, 11_500)),
    };
  });
  const total = sum(rows, '당월매출');
  const rank = (place: number) => {
    const row = top(rows, '당월매출', place);
    return `${place + 1}. **${row.매장}**(${row.권역}): ${man(row.당월매출)}, 전월 대비 ${change(row.전월매출, row.당월매출)}`;
  };
  return given(
    [[{ month: '2026-05' }, rows]],
    [
      '5월 권역별 가맹점 매출 정리해 줘',
      `5월 «132개» 매장의 매출은 **${man(total)}**으로 전월보다 ${rose(sum(rows, '전월매출'), total)} 늘었습니다[^1].

| 권역 | 매장 수 | 매출 | 비중 |
|---|---:|---:|---:|
${regions.map((권역) => `| ${권역} | ${n(where(rows, { 권역 }).length)} | ${n(sum(rows, '당월매출', { 권역 }) / 1e8, 1, '억 원')} | ${pct(sum(rows, '당월매출', { 권역 }) / total)} |`).join('\n')}`,
    ],
    [
      '매출 상위 매장 세 곳은?',
      `5월 매출 상위 매장입니다[^1].

${times(3, rank).join('\n')}

참고로 전체 매장 평균은 약 ${man(mean(rows, '당월매출'))}입니다.`,
    ],
  );
}

function parcels() {
  const r = seeded(9203);
  const hubs = ['이천', '대전', '칠곡', '장성'];
  const rows = times(124, (i) => {
    const handled = Math.round(r(9000, 13_000) * nth([3.1, 2.4, 1.5, 0.9], i));
    return {
      date: day('2025-12-01', Math.floor(i / 4)),
      hub: nth(hubs, i),
      handled,
      delayed: Math.round(handled * (i === 89 ? 0.094 : r(0.006, 0.026, 4))),
      damaged: r(1, 19),
    };
  });
  const worst = top(rows, 'delayed');
  const total = sum(rows, 'handled');
  return given(
    [[{ month: '2025-12' }, csv(rows)]],
    [
      '12월 물량이랑 지연율 알려 주세요',
      `12월 처리 물량은 약 **${n(total / 1e4, 0, '만')} 건**이고, 이 중 ${n(sum(rows, 'delayed'), 0, '건')}이 지연되어 지연율은 ${pct(sum(rows, 'delayed') / total, 2)}입니다[^1].

${hubs.map((hub) => `- ${hub}: ${n(sum(rows, 'handled', { hub }) / 1e4, 1, '만')} 건, 지연율 ${pct(sum(rows, 'delayed', { hub }) / sum(rows, 'handled', { hub }), 2)}`).join('\n')}`,
    ],
    [
      '지연이 제일 심했던 날은요?',
      `**${inKorean(worst.date)} ${worst.hub} 허브**입니다. 처리한 ${n(worst.handled, 0, '건')} 중 ${n(worst.delayed, 0, '건')}(${pct(worst.delayed / worst.handled)})이 지연됐습니다. 이 허브의 12월 하루 평균 지연은 약 ${n(mean(rows, 'delayed', { hub: worst.hub }), 0, '건')}이었습니다[^1].`,
    ],
  );
}

function academy() {
  const r = seeded(9204);
  const classes = ['기초반', '심화반', '실전반'];
  const rows = times(105, (i) => {
    const before = r(48, 70) + (i % 3) * 9;
    return {
      student: `ST-${410 + i}`,
      class: nth(classes, i),
      march: before,
      june: Math.min(100, before + r(-6, 15)),
      tuition: nth([280_000, 340_000, 390_000], i),
      paid: r(0, 100) > 9,
    };
  });
  const unpaid = where(rows, { paid: false });
  const line = (name: string) => {
    const [a, b] = [mean(rows, 'march', { class: name }), mean(rows, 'june', { class: name })];
    return `| ${name} | ${n(a, 1, '점')} | ${n(b, 1, '점')} |`;
  };
  const better = rows.filter((row) => row.june > row.march).length;
  return given(
    [[{ subject: '수학' }, { students: rows }]],
    [
      '3월보다 6월 모의고사 성적이 올랐나요?',
      `네, 전체 평균이 ${n(mean(rows, 'march'), 1, '점')}에서 ${n(mean(rows, 'june'), 1, '점')}으로 올랐습니다. «105명» 중 ${n(better, 0, '명')}(${pct(better / 105, 0)})의 점수가 상승했습니다[^1].

| 반 | 3월 평균 | 6월 평균 |
|---|---:|---:|
${classes.map(line).join('\n')}`,
    ],
    [
      '수강료 미납이 얼마나 돼요?',
      `미납 학생은 ${n(unpaid.length, 0, '명')}, 미납액은 **${man(sum(unpaid, 'tuition'))}**입니다. 전체 청구액 ${man(sum(rows, 'tuition'))}의 ${pct(sum(unpaid, 'tuition') / sum(rows, 'tuition'))}에 해당합니다[^1]. 납부 안내 문자를 보내 드릴까요?`,
    ],
  );
}

function auction() {
  const r = seeded(9205);
  const rows = times(122, (i) => {
    const average = (r(4300, 4900) + i * 9) * 10;
    return {
      date: day('2025-09-01', i),
      avg_price: average,
      high_price: average + r(600, 1500) * 10,
      volume_boxes: r(1800, 5200),
    };
  });
  const [a, b] = [mean(rows, 'avg_price', { date: month(8) }), mean(rows, 'avg_price', { date: month(11) })];
  const [last, week] = [one(rows, { date: '2025-12-31' }), one(rows, { date: '2025-12-24' })];
  const [high, low] = [top(rows, 'avg_price'), top(rows, 'avg_price', -1)];
  return given(
    [
      [
        { item: '사과', from: '2025-09-01', to: '2025-12-31' },
        { item: '사과', box_kg: 10, prices: rows },
      ],
    ],
    [
      '가을부터 사과 도매가 흐름이 어때?',
      `꾸준히 올랐습니다. «10»kg 한 상자의 월평균 가격이 9월 ${won(a)}에서 12월 ${won(b)}으로 **${rose(a, b)}** 상승했습니다. 일평균 가격이 가장 낮았던 날은 ${inKorean(low.date)}(${won(low.avg_price)}), 가장 높았던 날은 ${inKorean(high.date)}(${won(high.avg_price)})입니다[^1].`,
    ],
    [
      '가장 최근 시세로 200상자 사면?',
      `12월 31일 평균가 ${won(last.avg_price)} 기준으로 «200»상자는 약 **${man(last.avg_price * 200)}**입니다. 일주일 전(${won(week.avg_price)})보다 상자당 ${won(last.avg_price - week.avg_price)} ${last.avg_price > week.avg_price ? '오른' : '내린'} 가격입니다[^1].`,
    ],
  );
}

function game() {
  const r = seeded(9206);
  const rows = times(120, (i) => {
    const dau = r(61_000, 74_000) + (i >= 90 ? 19_000 : 0);
    const payers = Math.round(dau * r(0.018, 0.029, 4));
    return {
      date: day('2025-01-01', i),
      dau,
      installs: r(1400, 3100) + (i >= 90 ? 1500 : 0),
      payers,
      revenue_krw: payers * r(140, 210) * 100,
    };
  });
  const revenue = (m: number) => sum(rows, 'revenue_krw', { date: month(m) });
  const dau = (m: number) => mean(rows, 'dau', { date: month(m) });
  const installs = (m: number) => sum(rows, 'installs', { date: month(m) });
  const best = top(rows, 'revenue_krw');
  return given(
    [[{ from: '2025-01-01', to: '2025-04-30' }, { daily: rows }]],
    [
      '4월 업데이트 효과 있었어? 3월이랑 비교해 줘',
      `네, 4월에 주요 지표가 모두 올랐습니다[^1].

- **평균 DAU**: ${n(dau(2) / 1e4, 1, '만')} 명 → ${n(dau(3) / 1e4, 1, '만')} 명 (${change(dau(2), dau(3))})
- **신규 설치**: ${n(installs(2), 0, '건')} → ${n(installs(3), 0, '건')} (${change(installs(2), installs(3))})
- **매출**: ${man(revenue(2))} → ${man(revenue(3))} (${change(revenue(2), revenue(3))})

다만 같은 기간의 마케팅 영향은 이 데이터만으로 구분하기 어렵습니다.`,
    ],
    [
      '일매출 최고 기록은?',
      `${inKorean(best.date)}의 **${man(best.revenue_krw)}**입니다. 이날 접속자 ${n(best.dau, 0, '명')} 중 ${n(best.payers, 0, '명')}(${pct(best.payers / best.dau)})이 결제했고, 결제자 1인당 평균 ${won(best.revenue_krw / best.payers)}을 썼습니다[^1].`,
    ],
  );
}

const large = [charging, franchise, parcels, academy, auction, game].flatMap((make) => make());

export default [...small, ...large];
