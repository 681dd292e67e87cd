import { csv, day, mean, month, one, seeded, sum, times, top, where } from '../data.ts';
import { change, given, inKorean, man, n, pct, rose, won } from '../write.ts';

function branches() {
  const r = seeded(521);
  const names = ['강남점', '홍대점', '판교점', '해운대점'];
  const rows = names.flatMap((지점, s) =>
    times(31, (i) => {
      const 결제건수 = r(150, 240) - s * 22;
      return {
        지점,
        일자: day('2025-08-01', i),
        결제건수,
        매출: 결제건수 * r(170, 215) * 100,
        취소건수: r(0, 6),
      };
    }),
  );
  const sales = (지점 = '') => sum(rows, '매출', { 지점 });
  const pangyo = where(rows, { 지점: '판교점' });
  const [best, worst] = [top(pangyo, '매출'), top(pangyo, '매출', -1)];
  return given(
    [[{ month: '2025-08' }, rows]],
    [
      '8월 지점별 매출 보고해줘',
      `8월 전 지점 매출은 **${man(sales())}**, 결제는 ${n(sum(rows, '결제건수'), 0, '건')}입니다[^1].

| 지점 | 매출 | 비중 |
|---|---:|---:|
${names.map((name) => `| ${name} | ${won(sales(name))} | ${pct(sales(name) / sales())} |`).join('\n')}

강남점 매출은 해운대점의 약 ${n(sales('강남점') / sales('해운대점'), 1, '배')}입니다[^1].`,
    ],
    [
      '판교점은 하루에 보통 얼마 팔아?',
      `하루 평균 약 ${man(mean(pangyo, '매출'))}입니다. 가장 많이 판 날은 ${inKorean(best.일자)}(${won(best.매출)}), 가장 적은 날은 ${inKorean(worst.일자)}(${won(worst.매출)})이었습니다[^1].`,
    ],
  );
}

function keywords() {
  const r = seeded(522);
  const goods = [
    '캠핑의자',
    '텐트',
    '침낭',
    '랜턴',
    '타프',
    '코펠',
    '아이스박스',
    '캠핑테이블',
    '버너',
    '에어매트',
  ];
  const rows = goods.flatMap((item, g) =>
    ['', ' 추천', ' 가격', ' 할인', ' 후기', ' 세트', ' 브랜드'].map((tail, t) => {
      const clicks = r(120, 2400);
      const conversions = (g * 7 + t) % 23 === 9 ? 0 : Math.round(clicks * r(0.008, 0.045, 4));
      return {
        keyword: item + tail,
        impressions: clicks * r(28, 70),
        clicks,
        cost: clicks * r(28, 92) * 10,
        conversions,
        revenue: conversions * r(48, 130) * 1000,
      };
    }),
  );
  const idle = rows.filter((row) => row.conversions === 0);
  const best = top(rows, 'revenue');
  return given(
    [[{ period: '2025-08', level: 'keyword' }, rows]],
    [
      '지난달 검색광고 성과 요약',
      `8월에는 광고비 ${man(sum(rows, 'cost'))}으로 매출 ${man(sum(rows, 'revenue'))}을 올려 **ROAS ${pct(sum(rows, 'revenue') / sum(rows, 'cost'), 0)}**를 기록했습니다[^1].

- 클릭 ${n(sum(rows, 'clicks'), 0, '회')}, 클릭률 ${pct(sum(rows, 'clicks') / sum(rows, 'impressions'), 2)}
- 평균 클릭 비용 ${won(sum(rows, 'cost') / sum(rows, 'clicks'))}
- 전환 ${n(sum(rows, 'conversions'), 0, '건')}
- 매출 1위 키워드는 '${best.keyword}'(${man(best.revenue)})`,
    ],
    [
      '돈만 쓰고 전환 없는 키워드 찾아줘',
      `전환이 없는 키워드는 ${n(idle.length, 0, '개')}입니다[^1].

${idle.map((row) => `- ${row.keyword}: 클릭 ${n(row.clicks, 0, '회')}, 광고비 ${won(row.cost)}`).join('\n')}

모두 중지하면 한 달에 약 ${man(sum(idle, 'cost'))}을 아낄 수 있습니다. 중지할까요?`,
    ],
  );
}

function attendance() {
  const r = seeded(523);
  const teams = ['개발팀', '영업팀', '물류팀', '경영지원팀'];
  const rows = times(88, (i) => ({
    사번: `S${2100 + i}`,
    부서: teams[i % 4] ?? '',
    연장근로: r(0, i % 4 === 2 ? 92 : 50) / 2,
    연차부여: r(15, 21),
    연차사용: r(4, 28) / 2,
    지각: r(0, 3),
  }));
  const heavy = rows.filter((row) => row.연장근로 > 40);
  const hours = (부서: string) => n(mean(rows, '연장근로', { 부서 }), 1, '시간');
  const [granted, used] = [sum(rows, '연차부여'), sum(rows, '연차사용')];
  return given(
    [[{ month: '2025-09' }, rows]],
    [
      '야근 많은 부서가 어디야? 40시간 넘은 사람도 알려줘',
      `**물류팀**이 1인 평균 ${hours('물류팀')}으로 가장 많습니다. 개발팀은 ${hours('개발팀')}, 영업팀은 ${hours('영업팀')}, 경영지원팀은 ${hours('경영지원팀')}입니다[^1].

«40시간»을 넘긴 직원은 ${n(heavy.length, 0, '명')}으로 모두 물류팀입니다: ${heavy.map((row) => `${row.사번}(${n(row.연장근로, row.연장근로 % 1 ? 1 : 0, '시간')})`).join(', ')}[^1].`,
    ],
    [
      '전사 연차 소진율은?',
      `${pct(used / granted)}입니다. 직원 ${n(rows.length, 0, '명')}에게 부여된 ${n(granted, 0, '일')} 중 ${n(used, used % 1 ? 1 : 0, '일')}을 사용했고, 1인당 평균 ${n((granted - used) / rows.length, 1, '일')}이 남아 있습니다[^1].`,
    ],
  );
}

function callCentre() {
  const r = seeded(524);
  const rows = times(61, (i) => {
    const inbound = r(820, 1180) + (i > 30 ? 140 : 0);
    return {
      date: day('2025-08-01', i),
      inbound,
      answered: Math.round(inbound * r(i > 30 ? 0.84 : 0.9, 0.97, 3)),
      avg_wait_sec: r(25, 70) + (i > 30 ? 18 : 0),
      agents: r(22, 28),
      csat: r(4.1, 4.8, 2),
    };
  });
  const of = (key: 'inbound' | 'answered', m: number) => sum(rows, key, { date: month(m) });
  const rate = (m: number) => of('answered', m) / of('inbound', m);
  const peak = top(rows, 'inbound');
  return given(
    [[{ from: '2025-08-01', to: '2025-09-30' }, csv(rows)]],
    [
      '9월 콜센터 실적 8월이랑 비교해줘',
      `9월에는 문의가 늘면서 응대율이 떨어졌습니다. 인입은 ${n(of('inbound', 7), 0, '건')}에서 ${n(of('inbound', 8), 0, '건')}으로 ${rose(of('inbound', 7), of('inbound', 8))} 늘었고, 응대율은 ${pct(rate(7))}에서 ${pct(rate(8))}로 낮아졌습니다[^1]. 일평균 대기 시간도 ${n(mean(rows, 'avg_wait_sec', { date: month(7) }), 0, '초')}에서 ${n(mean(rows, 'avg_wait_sec', { date: month(8) }), 0, '초')}로 길어졌습니다[^1].`,
    ],
    [
      '전화 제일 많았던 날은?',
      `${inKorean(peak.date)}로, ${n(peak.inbound, 0, '건')}이 들어왔습니다. 상담원 ${n(peak.agents, 0, '명')}이 ${n(peak.answered, 0, '건')}을 받았고 ${n(peak.inbound - peak.answered, 0, '건')}은 놓쳤습니다[^1].`,
    ],
  );
}

function expenses() {
  const r = seeded(525);
  const kinds = [
    ['식대', 180],
    ['교통비', 60],
    ['소모품비', 240],
    ['접대비', 620],
  ] as const;
  const rows = times(108, (i) => {
    const [계정, most] = kinds[r(0, 3)] ?? kinds[0];
    const 공급가액 = r(most, most * 9) * 100;
    return {
      전표: `C-${9001 + i}`,
      일자: day('2025-09-01', Math.floor(i / 3.6)),
      계정: String(계정),
      공급가액,
      부가세: 공급가액 / 10,
      합계: 공급가액 + 공급가액 / 10,
      증빙: i % 17 === 3 ? '미제출' : '제출',
    };
  });
  const missing = where(rows, { 증빙: '미제출' });
  const totals = kinds
    .map(([계정]) => ({ 계정, total: sum(rows, '합계', { 계정 }) }))
    .toSorted((a, b) => b.total - a.total);
  const largest = top(missing, '합계');
  return given(
    [
      [
        { card: '법인', month: '2025-09' },
        { total_count: rows.length, items: rows },
      ],
    ],
    [
      '9월 법인카드 계정별로 얼마 썼어?',
      `9월 사용액은 ${n(rows.length, 0, '건')}, 총 **${won(sum(rows, '합계'))}**(부가세 포함)입니다[^1].

${totals.map(({ 계정, total }) => `- ${계정}: ${won(total)} (${n(where(rows, { 계정 }).length, 0, '건')})`).join('\n')}

${top(totals, 'total').계정}가 전체의 ${pct(top(totals, 'total').total / sum(rows, '합계'), 0)}를 차지합니다.`,
    ],
    [
      '영수증 안 낸 건 있어?',
      `네, 증빙 미제출이 ${n(missing.length, 0, '건')}, 합계 ${won(sum(missing, '합계'))}입니다. 가장 큰 건은 ${inKorean(largest.일자)} ${largest.계정} ${won(largest.합계)}(${largest.전표})입니다[^1].`,
    ],
  );
}

function centres() {
  const r = seeded(526);
  const names = ['용인', '대전', '김해'];
  const rows = names.flatMap((center, c) =>
    times(30, (i) => {
      const orders = r(4200, 5600) - c * 1300;
      return {
        center,
        date: day('2025-09-01', i),
        orders,
        delayed: r(10, c === 1 ? 190 : 70),
        mispicks: r(0, 9),
        workers: r(52, 64) - c * 14,
      };
    }),
  );
  const of = (key: 'orders' | 'delayed' | 'mispicks', center = '') => sum(rows, key, { center });
  const row = one(rows, { center: '용인', date: '2025-09-30' });
  const before = one(rows, { center: '용인', date: '2025-09-29' });
  return given(
    [[{ month: '2025-09' }, { rows }]],
    [
      '센터별 출고 지연 현황 보여줘',
      `| 센터 | 주문 | 지연 | 지연율 |
|---|---:|---:|---:|
${names.map((name) => `| ${name} | ${n(of('orders', name))} | ${n(of('delayed', name))} | ${pct(of('delayed', name) / of('orders', name), 2)} |`).join('\n')}

9월 전체 지연율은 ${pct(of('delayed') / of('orders'), 2)}입니다. 지연 ${n(of('delayed'), 0, '건')} 중 ${pct(of('delayed', '대전') / of('delayed'), 0)}가 대전에서 나와, 대전 센터부터 점검하시는 것이 좋겠습니다[^1].`,
    ],
    [
      '어제 용인 물량 얼마였어?',
      `9월 30일 용인 센터 주문은 **${n(row.orders, 0, '건')}**(전일 대비 ${change(before.orders, row.orders)})이었습니다. 지연은 ${n(row.delayed, 0, '건')}, 근무 인원은 ${n(row.workers, 0, '명')}이었습니다[^1].`,
    ],
  );
}

function products() {
  const r = seeded(527);
  const kinds = ['니트', '셔츠', '슬랙스', '코트', '원피스', '재킷', '스커트', '가디건'];
  const rows = ['베이직', '오버핏', '울', '린넨', '코튼', '슬림', '크롭', '클래식', '데일리'].flatMap(
    (style) =>
      kinds.map((kind) => {
        const [price, sold] = [r(29, 149) * 1000 + 900, r(15, 640)];
        return {
          name: `${style} ${kind}`,
          price,
          sold,
          sales: price * sold,
          returned: Math.round(sold * r(0.02, 0.16, 3)),
          stock: r(10, 480),
        };
      }),
  );
  const best = times(5, (i) => top(rows, 'sales', i));
  const item = one(rows, { name: '울 코트' });
  return given(
    [[{ period: '2025-Q3' }, rows]],
    [
      '3분기 매출 상위 5개 상품',
      `${best.map((row, i) => `${i + 1}. **${row.name}**: ${man(row.sales)} (${n(row.sold, 0, '개')})`).join('\n')}

다섯 상품을 합하면 ${man(sum(best, 'sales'))}으로, 3분기 전체 매출 약 ${n(sum(rows, 'sales') / 1e8, 1, '억 원')}의 ${pct(sum(best, 'sales') / sum(rows, 'sales'))}입니다[^1].`,
    ],
    [
      '울 코트 반품 많은 편이야?',
      `울 코트는 ${n(item.sold, 0, '개')} 중 ${n(item.returned, 0, '개')}가 반품되어 반품률이 ${pct(item.returned / item.sold)}입니다. 전체 평균 ${pct(sum(rows, 'returned') / sum(rows, 'sold'))}보다 ${item.returned / item.sold > sum(rows, 'returned') / sum(rows, 'sold') ? '높은' : '낮은'} 편입니다[^1].`,
    ],
  );
}

export default [branches, keywords, attendance, callCentre, expenses, centres, products].flatMap((make) =>
  make(),
);
