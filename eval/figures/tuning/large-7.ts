import { day, mean, month, one, seeded, sum, times, top, where } from '../data.ts';
import { change, given, inEnglish, inKorean, man, n, pct, usd, won } from '../write.ts';

function tickets() {
  const r = seeded(701);
  const queues = ['Billing', 'Technical', 'Account', 'Shipping'];
  const rows = times(140, (i) => ({
    id: 9000 + i,
    queue: queues[r(0, 3)] ?? '',
    priority: ['low', 'normal', 'urgent'][r(0, 2)] ?? '',
    reply_minutes: r(4, 190),
    sla_minutes: 120,
    csat: r(1, 5),
    reopened: r(0, 9) > 7,
  }));
  const late = rows.filter((row) => row.reply_minutes > row.sla_minutes);
  const happy = rows.filter((row) => row.csat >= 4);
  const again = where(rows, { reopened: true });
  return given(
    [[{ week: 37 }, rows]],
    [
      'How many tickets breached SLA?',
      `${n(late.length)} of ${n(140)} tickets (${pct(late.length / 140)}) missed the «120»-minute target[^1].\n\n| Queue | Tickets | Breached | Rate |\n|---|---|---|---|\n${queues.map((queue) => `| ${queue} | ${n(where(rows, { queue }).length)} | ${n(where(late, { queue }).length)} | ${pct(where(late, { queue }).length / where(rows, { queue }).length, 0)} |`).join('\n')}`,
    ],
    [
      'How satisfied are customers?',
      `The average score is ${n(mean(rows, 'csat'), 2)} out of 5, and ${pct(happy.length / 140, 0)} gave a 4 or 5. ${n(again.length)} tickets were reopened, and those average ${n(mean(again, 'csat'), 1)}[^1].`,
    ],
    [
      'Urgent tickets?',
      `There were ${n(where(rows, { priority: 'urgent' }).length)} urgent tickets, answered in ${n(mean(rows, 'reply_minutes', { priority: 'urgent' }))} minutes on average, against ${n(
        mean(
          rows.filter((row) => row.priority !== 'urgent'),
          'reply_minutes',
        ),
      )} minutes for everything else[^1].`,
    ],
  );
}

function diner() {
  const r = seeded(702);
  const rows = times(91, (i) => ({
    date: day('2025-04-01', i),
    covers: r(80, 210),
    food: r(2400, 6200, 2),
    drinks: r(700, 2600, 2),
    labor: r(1100, 1900, 2),
  }));
  const isWeekend = ({ date }: { date: string }) => new Date(date).getUTCDay() % 6 === 0;
  const [ends, weekdays] = [rows.filter(isWeekend), rows.filter((row) => !isWeekend(row))];
  const sales = (some: typeof rows) => sum(some, 'food') + sum(some, 'drinks');
  const [may, june] = [where(rows, { date: month(4) }), where(rows, { date: month(5) })];
  const best = top(rows, 'covers');
  return given(
    [[{ quarter: '2025-Q2' }, rows]],
    [
      'Weekends vs weekdays?',
      `Weekends average ${n(mean(ends, 'covers'))} covers and ${usd(mean(ends, 'food'))} in food a day, and weekdays ${n(mean(weekdays, 'covers'))} covers and ${usd(mean(weekdays, 'food'))}[^1].`,
    ],
    [
      'How was June?',
      `June sales were ${usd(sales(june))} (${change(sales(may), sales(june))} on May), of which drinks made up ${pct(sum(june, 'drinks') / sales(june), 0)}. Labor was ${usd(sum(june, 'labor'))}, or ${pct(sum(june, 'labor') / sales(june))} of sales, and the average guest spent ${usd(sales(june) / sum(june, 'covers'), 2)}[^1].`,
    ],
    [
      'How was the last week?',
      `In the last 7 days you served ${n(sum(rows.slice(-7), 'covers'))} covers, against ${n(sum(rows.slice(-14, -7), 'covers'))} the week before. The quarter's record is still ${inEnglish(best.date)}, with ${n(best.covers)} covers and ${usd(best.food + best.drinks, 2)} in sales[^1].`,
    ],
    [
      'First half of May?',
      `From May 1 to May 15, food sales were ${usd(sum(may.slice(0, 15), 'food'))}, and from May 16 to May 31 they were ${usd(sum(may.slice(15), 'food'))}[^1].`,
    ],
  );
}

function countries() {
  const r = seeded(703);
  const names = ['Germany', 'France', 'Spain', 'Japan', 'Korea', 'Canada', 'Mexico', 'Brazil', 'India'];
  const rows = names.flatMap((country) =>
    times(12, (m) => ({
      country,
      month: month(m),
      installs: r(900, 9000),
      trials: r(80, 700),
      revenue: r(2000, 24_000),
    })),
  );
  const of = (...some: string[]) => rows.filter(({ country }) => some.includes(country));
  const totals = names.map((country) => ({ country, revenue: sum(rows, 'revenue', { country }) }));
  const [all, three] = [sum(rows, 'revenue'), times(3, (i) => top(totals, 'revenue', i))];
  const [first, second] = [
    rows.filter((row) => row.month < month(6)),
    rows.filter((row) => row.month >= month(6)),
  ];
  return given(
    [[{ year: 2025 }, { rows }]],
    [
      'Revenue by region?',
      `- **Europe** (Germany, France, Spain): ${usd(sum(of('Germany', 'France', 'Spain'), 'revenue'))}\n- **Asia** (Japan, Korea, India): ${usd(sum(of('Japan', 'Korea', 'India'), 'revenue'))}\n- **Americas** (Canada, Mexico, Brazil): ${usd(sum(of('Canada', 'Mexico', 'Brazil'), 'revenue'))}\n\nEurope is ${pct(sum(of('Germany', 'France', 'Spain'), 'revenue') / all, 0)} of the ${usd(all / 1e6, 2, 'M')} total[^1].`,
    ],
    [
      'How concentrated is revenue?',
      `The top three countries bring in ${pct(sum(three, 'revenue') / all)} of revenue, or ${usd(sum(three, 'revenue'))}. The average country makes ${usd(all / 9)} a year, and ${top(totals, 'revenue', -1).country} the least, ${usd(top(totals, 'revenue', -1).revenue)}[^1].`,
    ],
    [
      'H2 against H1?',
      `H2 revenue was ${usd(sum(second, 'revenue'))} against ${usd(sum(first, 'revenue'))} in H1 (${change(sum(first, 'revenue'), sum(second, 'revenue'))}). Monthly revenue averaged ${usd(all / 12)}, and ${pct(sum(rows, 'trials') / sum(rows, 'installs'))} of installs started a trial[^1].`,
    ],
    [
      'How is Europe doing?',
      `Europe made ${usd(sum(of('Germany', 'France', 'Spain'), 'revenue'))} from ${n(sum(of('Germany', 'France', 'Spain'), 'installs'))} installs. Germany contributed ${usd(sum(of('Germany'), 'revenue'))}[^1].`,
    ],
  );
}

function ledger() {
  const r = seeded(704);
  const rows = times(160, (i) => ({
    date: day('2025-07-01', Math.floor(i / 2.6)),
    memo: i % 5 ? (['Supplies', 'Software', 'Travel', 'Rent'][i % 4] ?? '') : 'Client payment',
    amount: i % 5 ? -r(40, 1400, 2) : r(1500, 5200, 2),
    fee: r(0, 4, 2),
  }));
  const [ins, outs] = [rows.filter((row) => row.amount > 0), rows.filter((row) => row.amount < 0)];
  const big = outs.filter((row) => row.amount < -1000);
  const august = { date: month(7) };
  return given(
    [[{ account: 'operating' }, rows]],
    [
      'Cash flow in August?',
      `In August ${usd(sum(ins, 'amount', august), 2)} came in and ${usd(sum(outs, 'amount', august), 2)} went out over ${n(where(outs, august).length)} payments, a net of ${usd(sum(rows, 'amount', august), 2)}[^1].`,
    ],
    [
      'Any big expenses?',
      `${n(big.length)} expenses were over «$1,000», and they add up to ${usd(sum(big, 'amount'))}, or ${pct(sum(big, 'amount') / sum(outs, 'amount'), 0)} of all spending. Software and Travel together cost ${usd(sum(outs, 'amount', { memo: 'Software' }) + sum(outs, 'amount', { memo: 'Travel' }))}[^1].`,
    ],
  );
}

function stock() {
  const r = seeded(705);
  const kinds = ['의류', '잡화', '식품', '가전'];
  const rows = times(110, (i) => ({
    코드: `P${2000 + i}`,
    분류: kinds[i % 4] ?? '',
    재고: i % 7 ? r(5, 400) : 0,
    안전재고: r(3, 12) * 10,
    단가: r(30, 900) * 100,
    월판매: r(10, 300),
  }));
  const low = rows.filter((row) => row.재고 < row.안전재고);
  const out = rows.filter((row) => row.재고 === 0);
  const valued = rows.map((row) => ({ ...row, value: row.재고 * row.단가, sales: row.월판매 * row.단가 }));
  const item = one(rows, { 코드: 'P2031' });
  return given(
    [[{ 창고: '이천' }, rows]],
    [
      '재고 부족한 상품 얼마나 돼?',
      `전체 ${n(110, 0, '개')} 품목 중 ${n(low.length, 0, '개')}(${pct(low.length / 110)})가 안전재고에 못 미치고, 그중 ${n(out.length, 0, '개')}는 품절입니다. 안전재고까지 채우려면 ${n(sum(low, '안전재고') - sum(low, '재고'), 0, '개')}가 필요합니다[^1].`,
    ],
    [
      '분류별 재고 금액은?',
      `총 재고 금액은 ${man(sum(valued, 'value'))}입니다[^1].\n\n${kinds.map((분류) => `- ${분류}: ${man(sum(valued, 'value', { 분류 }))} (${pct(sum(valued, 'value', { 분류 }) / sum(valued, 'value'))})`).join('\n')}`,
    ],
    [
      'P2031 상태는?',
      `P2031은 재고 ${n(item.재고, 0, '개')}, 단가 ${won(item.단가)}입니다. 한 달에 ${n(item.월판매, 0, '개')}씩 팔려 약 ${n(item.재고 / item.월판매, 1)}개월분이 남았습니다[^1].`,
    ],
  );
}

function members() {
  const r = seeded(706);
  const rows = times(130, (i) => ({
    memberId: 4000 + i,
    gender: i % 3 ? 'F' : 'M',
    age: r(20, 59),
    visits: r(0, 24),
    paid: r(6, 48) * 10_000,
    joined: day('2025-01-02', i * 2),
  }));
  const aged = (from: number) => rows.filter(({ age }) => age >= from && age < from + 10);
  const idle = rows.filter(({ visits }) => visits < 5);
  const best = top(rows, 'paid');
  return given(
    [[{ branch: 'gangnam' }, rows]],
    [
      '연령대별 회원 현황',
      `| 연령대 | 회원 수 | 평균 결제액 |\n|---|---|---|\n${[20, 30, 40, 50].map((from) => `| ${from}대 | ${n(aged(from).length, 0, '명')} | ${won(mean(aged(from), 'paid'))} |`).join('\n')}\n\n전체 ${n(130, 0, '명')}의 평균 나이는 ${n(mean(rows, 'age'), 1, '세')}입니다[^1].`,
    ],
    [
      '잘 안 나오는 회원은?',
      `방문이 5회 미만인 회원은 ${n(idle.length, 0, '명')}으로 전체의 ${pct(idle.length / 130)}이고, 이들의 결제액은 ${man(sum(idle, 'paid'))}입니다[^1].`,
    ],
    [
      '남녀 비율은?',
      `여성이 ${n(where(rows, { gender: 'F' }).length, 0, '명')}(${pct(where(rows, { gender: 'F' }).length / 130, 0)}), 남성이 ${n(where(rows, { gender: 'M' }).length, 0, '명')}입니다. 평균 방문은 여성 ${n(mean(rows, 'visits', { gender: 'F' }), 1, '회')}, 남성 ${n(mean(rows, 'visits', { gender: 'M' }), 1, '회')}입니다. 최고 결제액은 ${inKorean(best.joined)}에 가입한 회원의 ${man(best.paid)}입니다[^1].`,
    ],
  );
}

export default [tickets, diner, countries, ledger, stock, members].flatMap((make) => make());
