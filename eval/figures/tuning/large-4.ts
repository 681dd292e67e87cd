import { csv, day, mean, month, one, seeded, sum, times, top } from '../data.ts';
import { change, fell, given, inEnglish, inKorean, man, n, pct, rose, usd, won } from '../write.ts';

function bikes() {
  const r = seeded(31);
  const stations = ['Central Station', 'Riverside', 'University', 'Old Market', 'Airport Road'];
  const rows = stations.flatMap((station, s) =>
    times(31, (i) => ({
      station,
      date: day('2025-05-01', i),
      trips: r(260, 380) - s * 45,
      avg_minutes: r(11, 27, 1),
      faults: r(0, 7),
    })),
  );
  const trips = (like = {}) => sum(rows, 'trips', like);
  const peak = top(rows, 'trips');
  return given(
    [[{ month: '2025-05' }, rows]],
    [
      'Ridership in May',
      `Riders made ${n(trips())} trips in May, or about ${n(trips() / 31)} a day. Central Station alone handled ${pct(trips({ station: 'Central' }) / trips(), 0)} of them, and it also set the single-day record of ${n(peak.trips)} on ${inEnglish(peak.date)}.[^1]`,
    ],
    [
      'Should we close Airport Road?',
      `It's clearly the weakest station. Airport Road saw ${n(trips({ station: 'Airport' }))} trips, ${fell(trips({ station: 'Old' }), trips({ station: 'Airport' }), 0)} fewer than Old Market, while still logging ${n(sum(rows, 'faults', { station: 'Airport' }))} faults[^1]. I'd look at moving some docks before closing it.`,
    ],
    [
      '대여소별 이용 현황 표',
      `| 대여소 | 이용 건수 | 평균 이용 시간 |\n|---|--:|--:|\n${stations.map((station) => `| ${station} | ${n(trips({ station }))}건 | ${n(mean(rows, 'avg_minutes', { station }), 1, '분')} |`).join('\n')}\n\n5월 한 달 기준입니다[^1].`,
    ],
  );
}

function cafe() {
  const r = seeded(32);
  const menu: [string, number][] = [
    ['아메리카노', 4500],
    ['카페라떼', 5000],
    ['콜드브루', 5500],
    ['크루아상', 4200],
    ['치즈케이크', 6800],
    ['자몽에이드', 6000],
  ];
  const rows = times(28, (i) =>
    menu.map(([메뉴, 단가], m) => {
      const 수량 = Math.round(r(80, 130) / (m + 1));
      return { 일자: day('2026-02-01', i), 메뉴, 단가, 수량, 매출: 수량 * 단가 };
    }),
  ).flat();
  const sales = (like = {}) => sum(rows, '매출', like);
  const latte = one(rows, { 일자: '2026-02-14', 메뉴: '카페라떼' });
  return given(
    [[{ 기간: '2026-02' }, { 판매내역: rows }]],
    [
      '2월 장사 어땠어?',
      `2월 총매출은 ${man(sales())}, 일평균 ${man(sales() / 28)}입니다. 아메리카노가 ${n(sum(rows, '수량', { 메뉴: '아메' }))}잔 팔려 매출의 ${pct(sales({ 메뉴: '아메' }) / sales())}를 책임졌어요[^1].`,
    ],
    [
      '디저트 매출은?',
      `치즈케이크는 ${won(sales({ 메뉴: '치즈' }))}, 크루아상은 ${won(sales({ 메뉴: '크루' }))}으로 디저트 매출은 모두 ${won(sales({ 메뉴: '치즈' }) + sales({ 메뉴: '크루' }))}입니다.[^1]`,
    ],
    [
      '밸런타인데이에 라떼 얼마나 팔렸어?',
      `${inKorean(latte.일자)}에는 카페라떼가 ${n(latte.수량)}잔(${won(latte.매출)}) 팔렸습니다. 그날 전체 매출은 ${won(sales({ 일자: latte.일자 }))}이었습니다[^1].`,
    ],
    [
      '아메리카노 300원 올리면?',
      `현재 «4,500원»에서 «4,800원»으로 올리면 인상률은 ${rose(4500, 4800)}입니다. 2월 판매량 ${n(sum(rows, '수량', { 메뉴: '아메' }))}잔이 유지된다면 월 ${won(sum(rows, '수량', { 메뉴: '아메' }) * 300)}을 더 벌 수 있습니다.[^1]`,
    ],
  );
}

function donations() {
  const r = seeded(33);
  const rows = ['Direct mail', 'Online', 'Events', 'Corporate', 'Legacies'].flatMap((source, s) =>
    times(24, (m) => ({
      period: month(m % 12).replace('2025', m < 12 ? '2024' : '2025'),
      source,
      gifts: r(40, 700),
      raised: r(9000, 15_000, 2) * (m % 12 === 11 ? 3 : 1) + (s === 1 ? m * 500 : 0),
      fees: r(200, 900, 2),
    })),
  );
  const raised = (period: string, source = '') => sum(rows, 'raised', { period, source });
  const line = (source: string) =>
    `| ${source} | ${usd(raised('2024', source))} | ${usd(raised('2025', source))} | ${change(raised('2024', source), raised('2025', source))} |`;
  return given(
    [[{ years: [2024, 2025] }, csv(rows.map((row) => ({ ...row, raised: row.raised.toFixed(2) })))]],
    [
      'Did we raise more than last year?',
      `Yes. You raised ${usd(raised('2025') / 1e3, 0, 'k')} in 2025 against ${usd(raised('2024') / 1e3, 0, 'k')} in 2024, an increase of ${rose(raised('2024'), raised('2025'))}. Online giving did most of the work, adding ${usd(raised('2025', 'Online') - raised('2024', 'Online'))}[^1].`,
    ],
    [
      'Table by source',
      `Year-over-year by source[^1]:\n\n| Source | 2024 | 2025 | YoY |\n|---|---|---|---|\n${['Online', 'Direct mail', 'Events', 'Corporate'].map(line).join('\n')}`,
    ],
    [
      'How much do we depend on December?',
      `Quite a lot: December 2025 brought in ${usd(raised('2025-12'))}, or ${pct(raised('2025-12') / raised('2025'), 0)} of the year's income. November, by comparison, raised ${usd(raised('2025-11'))}.[^1]`,
    ],
    [
      '2025년 수수료',
      `2025년에 낸 수수료는 총 ${n(sum(rows, 'fees', { period: '2025' }), 0, '달러')}로, 모금액의 ${pct(sum(rows, 'fees', { period: '2025' }) / raised('2025'))} 수준입니다[^1].`,
    ],
  );
}

function league() {
  const r = seeded(34);
  const forenames = ['Marco', 'Theo', 'Luis', 'Kenji', 'Omar', 'Piet', 'Sami', 'Yann'];
  const family = ['Adler', 'Brandt', 'Costa', 'Diallo', 'Eze', 'Flynn', 'Greco', 'Horvat', 'Ito'];
  const rows = times(72, (i) => ({
    player: `${forenames[i % 8]} ${family[i % 9]}`,
    team: ['Falcons', 'Otters', 'Comets', 'Giants', 'Pilots', 'Wolves'][i % 6] ?? '',
    games: r(48, 72),
    points: r(320, 1750),
    rebounds: r(110, 720),
    assists: r(60, 520),
    fg_pct: r(0.39, 0.58, 3),
  }));
  const [first, second, who] = [
    top(rows, 'points'),
    top(rows, 'points', 1),
    one(rows, { player: 'Kenji Diallo' }),
  ];
  return given(
    [[{ season: '2025-26' }, { players: rows }]],
    [
      'Who leads in scoring?',
      `${first.player} of the ${first.team} leads with ${n(first.points)} points in ${n(first.games)} games (${n(first.points / first.games, 1)} per game). ${second.player} is next on ${n(second.points)}.[^1]`,
    ],
    [
      'Kenji Diallo stats',
      `**Kenji Diallo**, ${who.team}[^1]\n\n- Points: ${n(who.points)}\n- Rebounds: ${n(who.rebounds)}\n- Assists: ${n(who.assists)}\n- Shooting: ${pct(who.fg_pct)} from the field`,
    ],
    [
      'Otters랑 Wolves 득점 비교',
      `Otters는 총 ${n(sum(rows, 'points', { team: 'Otters' }))}점, Wolves는 ${n(sum(rows, 'points', { team: 'Wolves' }))}점으로 ${n(sum(rows, 'points', { team: 'Otters' }) - sum(rows, 'points', { team: 'Wolves' }))}점 차이입니다[^1].`,
    ],
  );
}

export default [bikes, cafe, donations, league].flatMap((make) => make());
