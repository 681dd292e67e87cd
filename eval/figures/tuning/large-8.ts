import { day, mean, month, one, seeded, sum, times, top, where } from '../data.ts';
import { change, given, inEnglish, inKorean, man, n, pct, usd, won } from '../write.ts';

function claims() {
  const r = seeded(801);
  const types = ['Auto', 'Home', 'Travel'];
  const rows = times(125, (i) => {
    const [claimed, status] = [r(200, 14_000), ['approved', 'approved', 'denied', 'pending'][r(0, 3)] ?? ''];
    return {
      claim: `CL-${5200 + i}`,
      type: types[r(0, 2)] ?? '',
      status,
      claimed,
      paid: status === 'approved' ? Math.round(claimed * r(0.6, 1, 2)) : 0,
      days_open: r(1, 75),
    };
  });
  const [pending, approved] = [where(rows, { status: 'pending' }), where(rows, { status: 'approved' })];
  const stale = pending.filter((row) => row.days_open > 30);
  const biggest = top(pending, 'claimed');
  return given(
    [[{ quarter: 'Q3' }, { claims: rows }]],
    [
      'Summarise claims',
      `Of ${n(125)} claims, ${n(approved.length)} were approved (${pct(approved.length / 125, 0)}), ${n(where(rows, { status: 'denied' }).length)} denied and ${n(pending.length)} are pending. We paid ${usd(sum(rows, 'paid'))}, which is ${pct(sum(approved, 'paid') / sum(approved, 'claimed'), 0)} of what was claimed on approved ones[^1].`,
    ],
    [
      'Anything stuck?',
      `${n(stale.length)} pending claims have been open more than «30» days, worth ${usd(sum(stale, 'claimed'))}. The largest pending claim is ${biggest.claim}, for ${usd(biggest.claimed)}[^1].`,
    ],
    [
      'By type?',
      `| Type | Claims | Paid | Avg days open |\n|---|---|---|---|\n${types.map((type) => `| ${type} | ${n(where(rows, { type }).length)} | ${usd(sum(rows, 'paid', { type }))} | ${n(mean(rows, 'days_open', { type }), 1)} |`).join('\n')}\n\nAuto and Home together account for ${pct(1 - sum(rows, 'paid', { type: 'Travel' }) / sum(rows, 'paid'), 0)} of payouts[^1].`,
    ],
  );
}

function timesheets() {
  const r = seeded(802);
  const names = ['Ada', 'Bruno', 'Carmen', 'Dmitri', 'Esi', 'Felix', 'Gita', 'Hana'];
  const rows = names.flatMap((person, p) =>
    times(13, (w) => ({
      person,
      week: day('2025-07-07', w * 7),
      billable: r(18, 38),
      internal: r(2, 14),
      rate: 110 + p * 15,
    })),
  );
  const billed = rows.map((row) => ({
    ...row,
    fees: row.billable * row.rate,
    hours: row.billable + row.internal,
  }));
  const use = (person: string) => sum(billed, 'billable', { person }) / sum(billed, 'hours', { person });
  return given(
    [[{ quarter: '2025-Q3' }, rows]],
    [
      'Utilisation?',
      `The team billed ${n(sum(rows, 'billable'))} of ${n(sum(billed, 'hours'))} hours, a utilisation of ${pct(sum(rows, 'billable') / sum(billed, 'hours'))}. Ada is at ${pct(use('Ada'))} and Felix at ${pct(use('Felix'))}[^1].`,
    ],
    [
      'What did we bill?',
      `${usd(sum(billed, 'fees'))} for the quarter, at a blended rate of ${usd(sum(billed, 'fees') / sum(rows, 'billable'), 2)} an hour. Hana brought in ${usd(sum(billed, 'fees', { person: 'Hana' }))} from ${n(sum(rows, 'billable', { person: 'Hana' }))} hours[^1].`,
    ],
    [
      'How did Gita do in August?',
      `Gita billed ${n(sum(rows, 'billable', { person: 'Gita', week: month(7) }))} hours in August, an average of ${n(mean(rows, 'billable', { person: 'Gita', week: month(7) }), 1)} a week, against ${n(sum(rows, 'billable', { person: 'Gita', week: month(6) }))} in July[^1].`,
    ],
  );
}

function pages() {
  const r = seeded(803);
  const rows = times(90, (i) => ({
    path: `/${['blog', 'docs', 'product'][i % 3]}/page-${i}`,
    section: ['Blog', 'Docs', 'Product'][i % 3] ?? '',
    views: r(200, 30_000),
    prev_views: r(200, 30_000),
    bounce_rate: r(0.2, 0.8, 3),
    signups: r(0, 160),
  }));
  const down = rows.filter((row) => row.views < row.prev_views);
  const five = times(5, (i) => top(rows, 'views', i));
  const best = top(rows, 'signups');
  return given(
    [[{ range: '30d' }, rows]],
    [
      'How is traffic?',
      `Views came to ${n(sum(rows, 'views') / 1e6, 2, 'M')}, ${change(sum(rows, 'prev_views'), sum(rows, 'views'))} on the previous period. ${n(down.length)} of ${n(90)} pages lost traffic. The top 5 pages drew ${n(sum(five, 'views'))} views, ${pct(sum(five, 'views') / sum(rows, 'views'))} of the total[^1].`,
    ],
    [
      'Which section converts?',
      `${['Blog', 'Docs', 'Product'].map((section) => `- **${section}**: ${n(sum(rows, 'signups', { section }))} signups, ${n((sum(rows, 'signups', { section }) / sum(rows, 'views', { section })) * 1000, 1)} per 1,000 views`).join('\n')}\n\nThe best page is \`${best.path}\`, with ${n(best.signups)} signups and a ${pct(best.bounce_rate, 0)} bounce rate[^1].`,
    ],
  );
}

function clinics() {
  const r = seeded(804);
  const places = ['강남', '분당', '일산', '송도', '수원'];
  const rows = places.flatMap((지점) =>
    times(31, (i) => ({
      지점,
      날짜: day('2025-08-01', i),
      예약: r(40, 90),
      노쇼: r(0, 9),
      매출: r(180, 620) * 10_000,
    })),
  );
  const of = (key: '예약' | '노쇼' | '매출', 지점: string) => sum(rows, key, { 지점 });
  const best = top(rows, '매출');
  const first = one(rows, { 지점: '분당', 날짜: '2025-08-15' });
  return given(
    [[{ month: '2025-08' }, rows]],
    [
      '지점별 노쇼율 알려줘',
      `전체 노쇼율은 ${pct(sum(rows, '노쇼') / sum(rows, '예약'))}(${n(sum(rows, '예약'), 0, '건')} 중 ${n(sum(rows, '노쇼'), 0, '건')})입니다[^1].\n\n${places.map((place) => `- ${place}: ${pct(of('노쇼', place) / of('예약', place))}`).join('\n')}`,
    ],
    [
      '매출은 어땠어?',
      `8월 매출은 ${man(sum(rows, '매출'))}, 하루 평균 ${man(sum(rows, '매출') / 31)}입니다. 강남과 분당이 합쳐서 ${pct((of('매출', '강남') + of('매출', '분당')) / sum(rows, '매출'))}를 차지합니다. 하루 최고는 ${inKorean(best.날짜)} ${best.지점}점의 ${man(best.매출)}입니다[^1].`,
    ],
    [
      '광복절 분당점은?',
      `8월 15일 분당점은 예약 ${n(first.예약, 0, '건')}에 매출 ${won(first.매출)}으로, 지점 일평균(${man(of('매출', '분당') / 31)}) 대비 ${change(of('매출', '분당') / 31, first.매출, 0)}입니다[^1].`,
    ],
  );
}

function builds() {
  const r = seeded(805);
  const rows = times(150, (i) => ({
    run: 7000 + i,
    date: day('2025-09-01', Math.floor(i / 11)),
    job: ['lint', 'unit', 'e2e'][i % 3] ?? '',
    ok: r(0, 9) > 1,
    seconds: r(40, 200) * (1 + (i % 3) * 2),
    cost: r(0.05, 0.9, 2),
  }));
  const failed = where(rows, { ok: false });
  const slowest = top(rows, 'seconds');
  return given(
    [[{ repo: 'web' }, rows]],
    [
      'How healthy is CI?',
      `${n(failed.length)} of ${n(150)} runs failed, a pass rate of ${pct(1 - failed.length / 150)}. Failed runs wasted ${n(sum(failed, 'seconds') / 3600, 1)} hours and ${usd(sum(failed, 'cost'), 2)}[^1].`,
    ],
    [
      'What is slow?',
      `e2e averages ${n(mean(rows, 'seconds', { job: 'e2e' }) / 60, 1)} minutes, ${n(mean(rows, 'seconds', { job: 'e2e' }) / mean(rows, 'seconds', { job: 'lint' }), 1, 'x')} as long as lint, and takes ${pct(sum(rows, 'seconds', { job: 'e2e' }) / sum(rows, 'seconds'), 0)} of all CI time. The slowest run took ${n(slowest.seconds)} seconds, on ${inEnglish(slowest.date)}[^1].`,
    ],
  );
}

export default [claims, timesheets, pages, clinics, builds].flatMap((make) => make());
