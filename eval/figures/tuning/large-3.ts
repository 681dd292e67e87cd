import { csv, day, mean, month, one, seeded, sum, times, top } from '../data.ts';
import { change, fell, given, inKorean, man, n, pct, rose, usd, won } from '../write.ts';

function hotel() {
  const r = seeded(21);
  const rows = times(61, (i) =>
    ['Standard', 'Deluxe', 'Suite'].map((room_type, t) => {
      const rooms_available = [80, 40, 14][t] ?? 0;
      const rooms_sold = Math.round(rooms_available * r(0.55, 0.85, 2) * (i < 30 ? 1 : 1.14));
      return {
        night: day('2025-06-01', i),
        room_type,
        rooms_available,
        rooms_sold,
        revenue: Number((rooms_sold * r(110, 140, 2) * (1 + t * 0.7)).toFixed(2)),
      };
    }),
  ).flat();
  const of = (key: 'revenue' | 'rooms_sold' | 'rooms_available', night = '', room_type = '') =>
    sum(rows, key, { night, room_type });
  const full = (night: string, type = '') =>
    of('rooms_sold', night, type) / of('rooms_available', night, type);
  const line = (type: string) =>
    `| ${type} | ${n(of('rooms_sold', '2025-07', type))} | ${pct(full('2025-07', type))} | ${usd(of('revenue', '2025-07', type))} |`;
  return given(
    [
      [
        { from: '2025-06-01', to: '2025-07-31' },
        { property: 'Harbour View', nights: rows },
      ],
    ],
    [
      'July versus June?',
      `July was the stronger month. Room revenue came to ${usd(of('revenue', '2025-07') / 1e3, 0, 'K')}, ${rose(of('revenue', '2025-06'), of('revenue', '2025-07'), 0)} ahead of June, and occupancy climbed from ${pct(full('2025-06'))} to ${pct(full('2025-07'))}[^1].`,
    ],
    [
      'July by room type',
      `| Room type | Nights sold | Occupancy | Revenue |\n|:--|--:|--:|--:|\n${['Standard', 'Deluxe', 'Suite'].map(line).join('\n')}\n| **All rooms** | **${n(of('rooms_sold', '2025-07'))}** | **${pct(full('2025-07'))}** | **${usd(of('revenue', '2025-07'))}** |\n\nAll figures are for July 2025.[^1]`,
    ],
    [
      'How did July 4 go?',
      `On July 4 you sold ${n(of('rooms_sold', '2025-07-04'))} of «134» rooms and took ${usd(of('revenue', '2025-07-04'), 2)}, an average rate of ${usd(of('revenue', '2025-07-04') / of('rooms_sold', '2025-07-04'), 2)} per room.[^1]`,
    ],
    [
      '스위트 매출 비중',
      `두 달간 스위트(Suite) 매출은 ${n(of('revenue', '', 'Suite'), 0, '달러')}로, 전체 객실 매출의 ${pct(of('revenue', '', 'Suite') / of('revenue'))}를 차지했습니다[^1].`,
    ],
  );
}

function deliveries() {
  const r = seeded(22);
  const rows = times(30, (i) =>
    ['김포', '용인', '대구', '양산'].map((센터, c) => ({
      날짜: day('2025-11-01', i),
      센터,
      출고건수: r(3200, 4800) - c * 500,
      지연건수: r(20, 90) * (c === 1 ? 3 : 1),
      운송비: r(7000, 12_000) * 1010,
    })),
  ).flat();
  const of = (key: '출고건수' | '지연건수' | '운송비', 센터 = '') => sum(rows, key, { 센터 });
  const worst = top(rows, '지연건수');
  return given(
    [[{ month: '2025-11' }, { rows }]],
    [
      '11월 배송 지연 현황',
      `11월 출고 ${n(of('출고건수'))}건 가운데 ${n(of('지연건수'))}건이 지연되어 지연율은 ${pct(of('지연건수') / of('출고건수'), 2)}입니다[^1].\n\n특히 **용인 센터**의 지연율이 ${pct(of('지연건수', '용인') / of('출고건수', '용인'))}로 높습니다. ${inKorean(worst.날짜)}에는 하루에만 ${n(worst.지연건수)}건이 지연됐습니다.`,
    ],
    [
      '센터별 운송비',
      `11월 운송비는 모두 ${n(of('운송비') / 1e8, 1, '억 원')}입니다.[^1]\n\n${['김포', '용인', '대구', '양산'].map((c) => `- ${c}: ${man(of('운송비', c))} (건당 ${won(of('운송비', c) / of('출고건수', c))})`).join('\n')}`,
    ],
    [
      '김포랑 양산 물량 차이',
      `김포는 ${n(of('출고건수', '김포'))}건, 양산은 ${n(of('출고건수', '양산'))}건을 출고했습니다. 김포가 ${rose(of('출고건수', '양산'), of('출고건수', '김포'), 0)} 더 많습니다[^1].`,
    ],
  );
}

function grades() {
  const r = seeded(23);
  const rows = times(96, (i) => ({
    student_id: `S${2400 + i}`,
    section: ['Morning', 'Afternoon', 'Evening'][i % 3] ?? '',
    midterm: r(45, 92),
    final: r(52, 99),
    attendance_pct: r(62, 100, 1),
    homework: r(55, 100),
  }));
  const avg = (section = '') => mean(rows, 'final', { section });
  const pupil = one(rows, { student_id: 'S2437' });
  const failing = rows.filter(({ final }) => final < 60).length;
  return given(
    [[{ course: 'STAT 201' }, csv(rows)]],
    [
      'How did the class do on the final?',
      `The «96» students averaged ${n(avg(), 1)} on the final, up from ${n(mean(rows, 'midterm'), 1)} on the midterm. Scores ran from ${n(top(rows, 'final', -1).final)} to ${n(top(rows, 'final').final)}.[^1]\n\nBy section:\n- Morning: ${n(avg('Morning'), 1)}\n- Afternoon: ${n(avg('Afternoon'), 1)}\n- Evening: ${n(avg('Evening'), 1)}`,
    ],
    [
      'Look up S2437',
      `S2437 is in the ${pupil.section.toLowerCase()} section. They scored ${n(pupil.midterm)} on the midterm and ${n(pupil.final)} on the final, with ${n(pupil.attendance_pct, 1, '%')} attendance[^1].`,
    ],
    [
      '기말 60점 미만 비율은?',
      `기말고사에서 «60»점 미만을 받은 학생은 ${failing > 12 ? n(failing) : failing}명으로 전체 «96명»의 ${pct(failing / 96)}입니다. 전체 평균 출석률은 ${n(mean(rows, 'attendance_pct'), 1, '%')}입니다.[^1]`,
    ],
  );
}

function apps() {
  const r = seeded(24);
  const countries = ['United States', 'Japan', 'Germany', 'Brazil', 'India', 'Canada'];
  const rows = countries.flatMap((country, c) =>
    ['iOS', 'Android'].flatMap((platform) =>
      times(12, (m) => ({
        month: month(m),
        country,
        platform,
        installs: Math.round(r(9000, 11_000) * (7 - c) * (c === 3 ? 1 - m * 0.05 : 1 + m * 0.04)),
        proceeds: (r(4000, 6000, 2) * (7 - c) * (platform === 'iOS' ? 1.8 : 1)).toFixed(2),
        rating: r(3.9, 4.8, 2),
      })),
    ),
  );
  const numbers = rows.map((row) => ({ ...row, proceeds: Number(row.proceeds) }));
  const got = (like = {}) => sum(numbers, 'installs', like);
  const paid = (like = {}) => sum(numbers, 'proceeds', like);
  const item = (country: string) =>
    `* **${country}** – ${n(got({ country, month: '2025-12' }) / 1e3, 1, 'k')} installs (${change(got({ country, month: '2025-11' }), got({ country, month: '2025-12' }))} MoM)`;
  return given(
    [[{ year: 2025 }, { report: { rows } }]],
    [
      'Year in review',
      `## 2025 in review\n\nThe app was installed ${n(got() / 1e6, 1, ' million')} times and earned ${usd(paid() / 1e6, 2, 'M')}[^1]. iOS generated ${pct(paid({ platform: 'iOS' }) / paid(), 0)} of proceeds even though installs were split almost evenly. The United States is still the biggest market at ${usd(paid({ country: 'United' }) / 1e3, 0, 'k')}.`,
    ],
    [
      'Top markets in December',
      `December's top markets[^1]:\n\n${countries.slice(0, 3).map(item).join('\n')}`,
    ],
    [
      'Any market shrinking?',
      `Brazil is the only one. Monthly installs slid from ${n(got({ country: 'Brazil', month: '2025-01' }))} in January to ${n(got({ country: 'Brazil', month: '2025-12' }))} by December, a ${fell(got({ country: 'Brazil', month: '2025-01' }), got({ country: 'Brazil', month: '2025-12' }), 0)} drop. Ratings don't explain it: they averaged ${n(mean(numbers, 'rating', { country: 'Brazil' }), 2)} there.[^1]`,
    ],
    [
      '일본 안드로이드 실적',
      `일본의 Android 설치 수는 연간 약 ${n(got({ country: 'Japan', platform: 'Android' }) / 1e4, 1, '만')} 건이고, 수익은 ${usd(paid({ country: 'Japan', platform: 'Android' }))}입니다[^1].`,
    ],
  );
}

export default [hotel, deliveries, grades, apps].flatMap((make) => make());
