import { csv, day, mean, month, one, seeded, sum, times, top, where } from '../data.ts';
import { change, given, inEnglish, n, pct, rose, usd } from '../write.ts';

function store() {
  const r = seeded(501);
  const rows = times(92, (i) => {
    const orders = r(70, 130) + Math.floor(i / 4);
    return {
      date: day('2025-06-01', i),
      sessions: r(3100, 4900),
      orders,
      revenue: Number((orders * r(58, 76, 2)).toFixed(2)),
      refunds: r(40, 420, 2),
    };
  });
  const of = (key: 'revenue' | 'orders' | 'sessions' | 'refunds', m: number) =>
    sum(rows, key, { date: month(m) });
  const best = top(rows, 'revenue');
  const line = (name: string, m: number) =>
    `| ${name} | ${usd(of('revenue', m))} | ${n(of('orders', m))} | ${usd(of('revenue', m) / of('orders', m), 2)} |`;
  return given(
    [[{ from: '2025-06-01', to: '2025-08-31', interval: 'day' }, rows]],
    [
      'How were sales this summer?',
      `The store took **${usd(sum(rows, 'revenue'))}** from ${n(sum(rows, 'orders'))} orders between June and August[^1].

| Month | Revenue | Orders | Average order |
|---|---:|---:|---:|
${line('June', 5)}
${line('July', 6)}
${line('August', 7)}

August finished ${rose(of('revenue', 5), of('revenue', 7))} above June. Your best day was ${inEnglish(best.date)}, at ${usd(best.revenue, 2)}[^1].`,
    ],
    [
      'What was our conversion rate in August?',
      `${pct(of('orders', 7) / of('sessions', 7), 2)}, from ${n(of('orders', 7))} orders in ${n(of('sessions', 7))} sessions. July's was ${pct(of('orders', 6) / of('sessions', 6), 2)}[^1].`,
    ],
  );
}

function receivables() {
  const r = seeded(502);
  const names = [
    'Alder Dental',
    'Corvin Labs',
    'Eastgate Motors',
    'Juniper Hotels',
    'Marlow Print',
    'Quill Legal',
    'Tarn Brewing',
    'Vesper Media',
  ];
  const rows = times(120, (i) => ({
    invoice: `INV-${6100 + i}`,
    customer: names[r(0, 7)] ?? '',
    amount: r(240, 9800, 2),
    terms_days: 30,
    days_overdue: Math.max(0, r(-70, 100)),
  }));
  const aged = (from: number, to: number) =>
    rows.filter((row) => row.days_overdue >= from && row.days_overdue <= to);
  const late = aged(1, 999);
  const bucket = (name: string, from: number, to: number) =>
    `| ${name} | ${n(aged(from, to).length)} | ${usd(sum(aged(from, to), 'amount'), 2)} |`;
  const owed = names.map((customer) => ({
    customer,
    total: sum(late, 'amount', { customer }),
    count: where(late, { customer }).length,
  }));
  const [first, second, third] = [top(owed, 'total'), top(owed, 'total', 1), top(owed, 'total', 2)];
  const worst = top(where(late, { customer: first.customer }), 'days_overdue');
  return given(
    [[{ status: 'unpaid' }, { count: rows.length, invoices: rows }]],
    [
      'Give me an AR aging summary',
      `There are ${n(rows.length)} unpaid invoices worth ${usd(sum(rows, 'amount'), 2)}, and ${pct(sum(late, 'amount') / sum(rows, 'amount'), 0)} of that balance is past due[^1].

| Age | Invoices | Balance |
|---|---:|---:|
${bucket('Current', 0, 0)}
${bucket('1–30 days', 1, 30)}
${bucket('31–60 days', 31, 60)}
${bucket('Over 60 days', 61, 999)}`,
    ],
    [
      'Who should I chase first?',
      `Start with **${first.customer}**, which has ${usd(first.total)} overdue across ${n(first.count)} invoices. The oldest, ${worst.invoice} for ${usd(worst.amount, 2)}, is ${n(worst.days_overdue)} days late[^1]. Next are ${second.customer} (${usd(second.total)}) and ${third.customer} (${usd(third.total)})[^1].`,
    ],
  );
}

function warehouse() {
  const r = seeded(503);
  const kinds = ['Fasteners', 'Plumbing', 'Electrical', 'Paint'];
  const rows = times(96, (i) => ({
    sku: `HW-${3000 + i * 7}`,
    category: kinds[i % 4] ?? '',
    on_hand: i % 29 === 5 ? r(3, 25) : r(130, 900),
    reorder_point: r(6, 12) * 10,
    unit_cost: r(1.2, 38, 2),
    sold_30d: r(20, 260),
  }));
  const low = rows.filter((row) => row.on_hand < row.reorder_point);
  const valued = rows.map((row) => ({ ...row, value: row.on_hand * row.unit_cost }));
  const byKind = kinds.map((category) => ({ category, value: sum(valued, 'value', { category }) }));
  return given(
    [[{ warehouse: 'main' }, rows]],
    [
      'What needs reordering?',
      `${n(low.length)} of your ${n(rows.length)} SKUs are below their reorder point[^1]:

${low.map((row) => `- **${row.sku}** (${row.category}): ${n(row.on_hand)} on hand, reorder point ${n(row.reorder_point)}, ${n(row.sold_30d)} sold in the last 30 days`).join('\n')}

Shall I draft a purchase order for these?`,
    ],
    [
      "What's our inventory worth?",
      `About **${usd(sum(valued, 'value') / 1000, 0, 'K')}** at cost, for ${n(sum(rows, 'on_hand'))} units. ${top(byKind, 'value').category} is the largest category, at ${usd(top(byKind, 'value').value / 1000, 0, 'K')}[^1].`,
    ],
  );
}

function accounts() {
  const r = seeded(504);
  const [heads, tails] = [
    ['Arc', 'Bolt', 'Cinder', 'Drift', 'Ember', 'Fathom', 'Grove', 'Helix', 'Isle'],
    ['Labs', 'Health', 'Freight', 'Studio', 'Capital', 'Foods', 'Energy', 'Retail', 'Legal', 'Robotics'],
  ];
  const rows = times(90, (i) => {
    const [plan, price, seats] =
      i % 9 === 4
        ? ['Enterprise', 42, r(90, 320)]
        : i % 3 === 0
          ? ['Business', 28, r(20, 80)]
          : ['Starter', 12, r(4, 24)];
    return {
      account: `${heads[Math.floor(i / 10)]} ${tails[i % 10]}`,
      plan,
      seats,
      active_seats: Math.round(seats * r(0.35, 1, 2)),
      mrr: seats * price,
      health: r(28, 98),
    };
  });
  const risky = rows.filter((row) => row.health < 40);
  const plan = (name: string) =>
    `- **${name}:** ${usd(sum(rows, 'mrr', { plan: name }))} from ${n(where(rows, { plan: name }).length)} accounts (${pct(sum(rows, 'mrr', { plan: name }) / sum(rows, 'mrr'), 0)})`;
  const biggest = times(3, (i) => top(risky, 'mrr', i));
  return given(
    [[{ status: 'active' }, { accounts: rows }]],
    [
      'Break down MRR by plan',
      `Total MRR is ${usd(sum(rows, 'mrr'))}[^1]:

${['Enterprise', 'Business', 'Starter'].map(plan).join('\n')}

The average Enterprise account pays ${usd(mean(rows, 'mrr', { plan: 'Enterprise' }))} a month[^1].`,
    ],
    [
      'Which accounts have a health score under 40, and how much is at risk?',
      `${n(risky.length)} accounts score under «40», putting **${usd(sum(risky, 'mrr'))}** of MRR at risk, or ${pct(sum(risky, 'mrr') / sum(rows, 'mrr'))} of the total[^1]. These are the largest:

| Account | MRR | Health | Active seats |
|---|---:|---:|---:|
${biggest.map((row) => `| ${row.account} | ${usd(row.mrr)} | ${n(row.health)} | ${n(row.active_seats)} of ${n(row.seats)} |`).join('\n')}`,
    ],
  );
}

function people() {
  const r = seeded(505);
  const teams = [
    ['Engineering', 148],
    ['Sales', 104],
    ['Support', 66],
    ['Engineering', 148],
    ['Marketing', 98],
  ] as const;
  const rows = times(114, (i) => {
    const [department, base] = teams[r(0, 4)] ?? teams[0];
    return {
      id: `E${1040 + i}`,
      department: String(department),
      salary: (base * 2 + r(-36, 44)) * 500,
      tenure_years: r(0.2, 9, 1),
      rating: r(2, 5),
    };
  });
  const line = (department: string) =>
    `| ${department} | ${n(where(rows, { department }).length)} | ${usd(mean(rows, 'salary', { department }))} |`;
  const support = sum(rows, 'salary', { department: 'Support' });
  return given(
    [[{ fields: ['department', 'salary', 'tenure_years', 'rating'] }, rows]],
    [
      'Headcount and average salary by department',
      `| Department | Headcount | Average salary |
|---|---:|---:|
${['Engineering', 'Sales', 'Support', 'Marketing'].map(line).join('\n')}

That's ${n(rows.length)} people in all, with an annual base payroll of ${usd(sum(rows, 'salary') / 1e6, 1, ' million')}[^1].`,
    ],
    [
      'What would a 4% raise for Support cost?',
      `About **${usd(support * 0.04)}** a year. Support's ${n(where(rows, { department: 'Support' }).length)} employees earn ${usd(support)} in base pay today[^1], and a «4%» raise would take that to ${usd(support * 1.04)}. This leaves out payroll taxes and benefits.`,
    ],
  );
}

function shipments() {
  const r = seeded(506);
  const carriers = ['Redline', 'Polar Freight', 'Swiftway'];
  const rows = times(135, (i) => {
    const c = r(0, 2);
    const days = r(1, 4 + c * 0.6);
    return {
      id: `SH-${88_200 + i}`,
      carrier: carriers[c] ?? '',
      weight_kg: r(4, 180, 1),
      cost: r(38, 210 - c * 25, 2),
      transit_days: days,
      status: days > 4 ? 'late' : 'on_time',
    };
  });
  const count = (like: Partial<(typeof rows)[number]>) => where(rows, like).length;
  const line = (carrier: string) =>
    `- **${carrier}:** ${pct(count({ carrier, status: 'on_time' }) / count({ carrier }), 0)} on time over ${n(count({ carrier }))} shipments, averaging ${n(mean(rows, 'transit_days', { carrier }), 1)} days and ${usd(mean(rows, 'cost', { carrier }), 2)} each`;
  const dearest = top(rows, 'cost');
  return given(
    [[{ delivered_in: '2025-08' }, rows]],
    [
      'Compare our carriers for August',
      `Redline was the most reliable, and Swiftway the cheapest[^1].

${carriers.map(line).join('\n')}

Overall, ${n(count({ status: 'late' }))} of ${n(rows.length)} shipments arrived late[^1].`,
    ],
    [
      'Total freight spend last month?',
      `You spent ${usd(sum(rows, 'cost'), 2)} on freight in August, roughly ${usd(sum(rows, 'cost') / sum(rows, 'weight_kg'), 2)} per kg. The most expensive shipment was ${dearest.id} with ${dearest.carrier}, at ${usd(dearest.cost, 2)}[^1].`,
    ],
  );
}

function cloud() {
  const r = seeded(507);
  const rows = times(62, (i) => ({
    date: day('2025-07-01', i),
    compute: r(610, 720, 2),
    database: r(280, 310, 2),
    storage: r(92 + i / 3, 96 + i / 3, 2),
    network: i > 42 ? r(190, 260, 2) : r(55, 80, 2),
    logging: r(30, 48, 2),
  }));
  const keys = ['compute', 'database', 'storage', 'network', 'logging'] as const;
  const of = (key: (typeof keys)[number], m: number) => sum(rows, key, { date: month(m) });
  const all = (m: number) => keys.reduce((total, key) => total + of(key, m), 0);
  return given(
    [[{ from: '2025-07-01', to: '2025-08-31', format: 'csv' }, csv(rows)]],
    [
      'Why is the August cloud bill higher?',
      `Mostly network costs. The bill rose from ${usd(all(6))} in July to ${usd(all(7))} in August (${change(all(6), all(7))}), and network accounts for ${usd(of('network', 7) - of('network', 6))} of the increase[^1].

It jumped on August 13, from ${usd(one(rows, { date: '2025-08-12' }).network, 2)} the day before to ${usd(one(rows, { date: '2025-08-13' }).network, 2)}, and hasn't come back down[^1]. I'd check what was deployed that day. Storage also crept up ${rose(of('storage', 6), of('storage', 7), 0)}.`,
    ],
    [
      'What do we spend on the database per day?',
      `Around ${usd(mean(rows, 'database'))} a day, and it's steady: between ${usd(top(rows, 'database', -1).database)} and ${usd(top(rows, 'database').database)} throughout July and August[^1].`,
    ],
  );
}

function card() {
  const r = seeded(508);
  const shops = [
    ['Greenleaf Market', 'Groceries', 120],
    ['Noodle Bar', 'Dining', 48],
    ['Metro Transit', 'Transport', 14],
    ['Corner Coffee', 'Dining', 11],
    ['Hartley Home', 'Shopping', 140],
  ] as const;
  let balance = 9400;
  const rows = times(110, (i) => {
    const [merchant, category, most] = shops[r(0, 4)] ?? shops[0];
    const amount = -r(most / 4, most, 2);
    balance = Number((balance + amount).toFixed(2));
    return {
      id: 730_410 + i * 13,
      date: day('2025-07-01', Math.floor(i * 0.565)),
      merchant: String(merchant),
      category: String(category),
      amount,
      balance,
    };
  });
  const spent = (like: Partial<(typeof rows)[number]>) => sum(rows, 'amount', like);
  const august = { date: '2025-08' };
  const last = top(where(rows, { merchant: 'Hartley' }), 'id');
  return given(
    [[{ account: 'checking', since: '2025-07-01' }, { transactions: rows }]],
    [
      'How much did I spend eating out in August?',
      `You spent **${usd(spent({ ...august, category: 'Dining' }), 2)}** on dining in August: ${usd(spent({ ...august, merchant: 'Noodle' }), 2)} at Noodle Bar and ${usd(spent({ ...august, merchant: 'Corner' }), 2)} at Corner Coffee. In July it was ${usd(spent({ date: '2025-07', category: 'Dining' }), 2)}[^1].`,
    ],
    [
      'What was my last charge at Hartley Home?',
      `It was ${usd(last.amount, 2)} on ${inEnglish(last.date)}, which left your balance at ${usd(last.balance, 2)}[^1].`,
    ],
  );
}

function newsletters() {
  const r = seeded(509);
  const rows = times(84, (i) => {
    const delivered = r(21_000, 23_000) + i * 60;
    const opens = Math.round(delivered * r(0.28, 0.46, 4));
    return {
      sent_on: day('2025-01-06', i * 3),
      type: i % 3 === 0 ? 'promo' : 'digest',
      delivered,
      opens,
      clicks: Math.round(opens * r(0.05, i % 3 === 0 ? 0.16 : 0.1, 4)),
      unsubscribes: r(12, i % 3 === 0 ? 95 : 45),
    };
  });
  const rate = (key: 'opens' | 'clicks', type: string) =>
    sum(rows, key, { type }) / sum(rows, 'delivered', { type });
  const best = top(rows, 'clicks');
  return given(
    [[{ year: 2025 }, rows]],
    [
      'Do promos or digests perform better?',
      `Promos get more clicks but cost you more subscribers. Open rates are close (${pct(rate('opens', 'promo'))} for promos, ${pct(rate('opens', 'digest'))} for digests), while the click rate is ${pct(rate('clicks', 'promo'))} against ${pct(rate('clicks', 'digest'))}[^1]. The average promo loses ${n(mean(rows, 'unsubscribes', { type: 'promo' }))} subscribers, and the average digest ${n(mean(rows, 'unsubscribes', { type: 'digest' }))}[^1].`,
    ],
    [
      'Which email got the most clicks this year?',
      `The ${inEnglish(best.sent_on)} ${best.type}, with **${n(best.clicks)} clicks**. It reached ${n(best.delivered)} people and ${pct(best.opens / best.delivered)} of them opened it[^1].`,
    ],
  );
}

function reps() {
  const r = seeded(510);
  const names = ['Amara', 'Ben', 'Chloe', 'Dev', 'Elena', 'Farid', 'Grace', 'Hugo', 'Imani', 'Jonas'];
  const rows = names.flatMap((rep) =>
    times(9, (m) => ({
      rep,
      month: month(m),
      bookings: r(280, 1150) * 100,
      won: r(3, 12),
      lost: r(6, 22),
      meetings: r(18, 60),
    })),
  );
  const quotas = names.map((rep) => ({ rep, ytd_quota: r(12, 14) * 50_000 }));
  const totals = quotas.map(({ rep, ytd_quota }) => ({
    rep,
    quota: ytd_quota,
    booked: sum(rows, 'bookings', { rep }),
  }));
  const lead = (i: number) => {
    const { rep, booked, quota } = top(totals, 'booked', i);
    return `${i + 1}. **${rep}**: ${usd(booked)} (${pct(booked / quota, 0)} of quota)`;
  };
  const [sep, aug] = [
    one(rows, { rep: 'Elena', month: month(8) }),
    one(rows, { rep: 'Elena', month: month(7) }),
  ];
  return given(
    [
      [{ year: 2025, by: ['rep', 'month'] }, rows],
      [{ year: 2025 }, quotas],
    ],
    [
      'Top 3 reps this year, and how is the team doing against quota?',
      `${times(3, lead).join('\n')}

The team has booked ${usd(sum(rows, 'bookings') / 1e6, 2, 'M')}[^1] against a year-to-date quota of ${usd(sum(quotas, 'ytd_quota') / 1e6, 2, 'M')}[^2], so it stands at ${pct(sum(rows, 'bookings') / sum(quotas, 'ytd_quota'), 0)}.`,
    ],
    [
      'How did Elena do in September?',
      `Elena booked ${usd(sep.bookings)} in September, ${sep.bookings > aug.bookings ? 'up' : 'down'} from ${usd(aug.bookings)} in August. She won ${n(sep.won)} deals and lost ${n(sep.lost)}, a ${pct(sep.won / (sep.won + sep.lost), 0)} win rate, and held ${n(sep.meetings)} meetings[^1].`,
    ],
  );
}

export default [
  store,
  receivables,
  warehouse,
  accounts,
  people,
  shipments,
  cloud,
  card,
  newsletters,
  reps,
].flatMap((make) => make());
