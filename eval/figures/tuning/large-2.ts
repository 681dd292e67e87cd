import { csv, day, mean, month, one, seeded, sum, times, top, where } from '../data.ts';
import { change, fell, given, inEnglish, inKorean, man, n, pct, rose, usd, won } from '../write.ts';

function cloud() {
  const r = seeded(11);
  const rows = [
    'Compute',
    'Object Storage',
    'Managed SQL',
    'CDN',
    'Logging',
    'Queues',
    'GPU Training',
  ].flatMap((service, s) =>
    ['prod', 'staging'].flatMap((env) =>
      times(12, (m) => ({
        month: month(m),
        service,
        env,
        cost_usd: Number(
          (r(900, 1100, 2) * (8 - s) * (env === 'prod' ? 1 : 0.2) * (s === 6 ? 1 + m : 1)).toFixed(2),
        ),
        usage_hours: r(300, 9000),
      })),
    ),
  );
  const cost = (like = {}) => sum(rows, 'cost_usd', like);
  const gpu = (m: number) => cost({ service: 'GPU', month: month(m - 1) });
  const line = (service: string) => {
    const [a, b] = [cost({ service, month: '2025-11' }), cost({ service, month: '2025-12' })];
    return `| ${service} | ${usd(b, 2)} | ${change(a, b)} |`;
  };
  return given(
    [[{ year: 2025 }, { results: rows }]],
    [
      'Why is our bill growing?',
      `It's almost entirely GPU Training, which went from ${usd(gpu(1))} in January to ${usd(gpu(12))} in December, roughly ${n(gpu(12) / gpu(1), 1, 'x')}. Over the same period the whole bill rose ${rose(cost({ month: '2025-01' }), cost({ month: '2025-12' }), 0)}.[^1]`,
    ],
    [
      'December by service',
      `**December 2025**[^1]\n\n| Service | Cost | vs. November |\n|---|---:|---:|\n${['GPU Training', 'Compute', 'Object Storage', 'Managed SQL', 'CDN'].map(line).join('\n')}`,
    ],
    [
      'What does staging cost?',
      `Staging cost ${usd(cost({ env: 'staging' }) / 1e3, 1, 'k')} for the year, which is ${pct(cost({ env: 'staging' }) / cost())} of the ${usd(cost() / 1e3, 0, 'k')} total. Compute is ${usd(cost({ env: 'staging', service: 'Compute' }))} of that[^1].`,
    ],
    [
      '4분기 CDN 비용',
      `4분기 CDN 비용은 총 ${usd([9, 10, 11].reduce((total, m) => total + cost({ service: 'CDN', month: month(m) }), 0))}입니다. 10월 ${usd(cost({ service: 'CDN', month: '2025-10' }))}, 11월 ${usd(cost({ service: 'CDN', month: '2025-11' }))}, 12월 ${usd(cost({ service: 'CDN', month: '2025-12' }))}로 큰 변동은 없었습니다[^1].`,
    ],
  );
}

function flats() {
  const r = seeded(12);
  const rows = times(110, (i) => ({
    매물번호: 70_100 + i,
    구: ['마포구', '송파구', '노원구', '성동구'][i % 4] ?? '',
    거래일: day('2025-10-01', r(0, 80)),
    면적: r(49, 114, 1),
    거래가격: r(700, 1300) * [13, 18, 7, 15][i % 4]! * 1e5,
  }));
  const avg = (구: string) => mean(rows, '거래가격', { 구 });
  const best = top(rows, '거래가격');
  const nowon = where(rows, { 구: '노원' });
  return given(
    [[{ city: '서울' }, rows]],
    [
      '구별 평균 거래가',
      `최근 거래 «110건»을 기준으로 한 구별 평균입니다[^1].\n\n- 송파구: ${man(avg('송파'))}\n- 성동구: ${man(avg('성동'))}\n- 마포구: ${man(avg('마포'))}\n- 노원구: ${man(avg('노원'))}\n\n송파구가 노원구의 약 ${n(avg('송파') / avg('노원'), 1, '배')}입니다.`,
    ],
    [
      '제일 비싼 거래는?',
      `최고가는 ${inKorean(best.거래일)}에 거래된 ${best.구} 매물(매물번호 ${best.매물번호})로, 전용 ${n(best.면적, 1)}㎡가 ${man(best.거래가격)}에 팔렸습니다. ㎡당 약 ${man(best.거래가격 / best.면적)}입니다.[^1]`,
    ],
    [
      '노원 시세 범위',
      `노원구에서는 ${n(nowon.length)}건이 거래되었고, 가격은 ${n(top(nowon, '거래가격', -1).거래가격 / 1e8, 1, '억')}~${n(top(nowon, '거래가격').거래가격 / 1e8, 1, '억 원')} 사이였습니다. 평균 면적은 ${n(mean(nowon, '면적'), 1)}㎡입니다[^1].`,
    ],
  );
}

function solar() {
  const r = seeded(13);
  const rows = times(122, (i) => ({
    date: day('2025-06-01', i),
    produced_kwh: Number((r(24, 41, 1) - i * 0.09).toFixed(1)),
    consumed_kwh: r(14, 29, 1),
    exported_kwh: r(4, 16, 1),
  }));
  const made = (date = '') => sum(rows, 'produced_kwh', { date });
  const best = top(rows, 'produced_kwh');
  const out = sum(rows, 'exported_kwh', { date: '2025-07' });
  return given(
    [
      [{ site: 'home' }, csv(rows)],
      [{}, { export_price_per_kwh: 0.085, import_price_per_kwh: 0.27 }],
    ],
    [
      'How was the summer?',
      `Your panels produced ${n(made() / 1e3, 2, ' MWh')} from June through September, averaging ${n(made() / 122, 1, ' kWh')} a day. The best day was ${inEnglish(best.date)} (${n(best.produced_kwh, 1, ' kWh')}). September's output was ${fell(made('2025-06'), made('2025-09'), 0)} lower than June's, which is normal for the season[^1].`,
    ],
    [
      'What did I earn from exports in July?',
      `You exported ${n(out, 1, ' kWh')} in July[^1]. At «$0.085» per kWh[^2], that earned you ${usd(out * 0.085, 2)}.`,
    ],
    [
      '8월 발전량이랑 사용량',
      `8월 발전량은 ${n(made('2025-08'), 0, 'kWh')}, 사용량은 ${n(sum(rows, 'consumed_kwh', { date: '2025-08' }), 0, 'kWh')}로 ${n(made('2025-08') - sum(rows, 'consumed_kwh', { date: '2025-08' }), 0, 'kWh')}가 남았습니다.[^1]`,
    ],
  );
}

function warehouse() {
  const r = seeded(14);
  const rows = [
    'Bolt',
    'Hinge',
    'Bracket',
    'Gasket',
    'Valve',
    'Bearing',
    'Clamp',
    'Spring',
    'Washer',
    'Pulley',
  ].flatMap((part, p) =>
    ['Brass', 'Steel', 'Nylon', 'Zinc', 'Copper', 'Titanium', 'Rubber', 'Alloy'].map((material, m) => ({
      sku: `P-${1200 + p * 8 + m}`,
      name: `${material} ${part}`,
      site: m % 2 ? 'Reno' : 'Dayton',
      on_hand: r(20, 2400),
      reorder_point: r(150, 500),
      unit_cost: r(0.4, 38, 2),
      defect_pct: r(0.1, 6, 1),
    })),
  );
  const low = top(rows, 'on_hand', -1);
  const value = (site = '') =>
    where(rows, { site }).reduce((total, row) => total + row.on_hand * row.unit_cost, 0);
  const bad = (place: number) => {
    const row = top(rows, 'defect_pct', place);
    return `${place + 1}. ${row.name} (${row.sku}) — ${n(row.defect_pct, 1, '%')}, ${n(row.on_hand)} in stock`;
  };
  const valve = one(rows, { name: 'Steel Valve' });
  return given(
    [[{}, { count: 80, items: rows }]],
    [
      'What should I reorder first?',
      `Start with the **${low.name}** (${low.sku}). Only ${n(low.on_hand)} are left against a reorder point of ${n(low.reorder_point)}. Making up the ${n(low.reorder_point - low.on_hand)}-unit gap at ${usd(low.unit_cost, 2)} apiece would cost ${usd((low.reorder_point - low.on_hand) * low.unit_cost, 2)}.[^1]`,
    ],
    [
      'Stock value by site',
      `Inventory is worth about ${usd(value() / 1e6, 2, 'M')} at cost: ${usd(value('Reno'))} in Reno and ${usd(value('Dayton'))} in Dayton. That covers ${n(sum(rows, 'on_hand'))} units over «80» SKUs[^1].`,
    ],
    [
      'Worst defect rates',
      `These parts have the highest defect rates[^1]:\n\n${[0, 1, 2].map(bad).join('\n')}\n\nFor comparison, the average across the catalogue is ${n(mean(rows, 'defect_pct'), 1, '%')}.`,
    ],
    [
      'Steel Valve 재고, 환율 1,380원으로 단가도',
      `Steel Valve는 ${valve.site} 창고에 ${n(valve.on_hand)}개 있습니다. 단가는 ${usd(valve.unit_cost, 2)}이고[^1], 환율 «1,380원»을 적용하면 약 ${won(valve.unit_cost * 1380)}입니다.`,
    ],
  );
}

export default [cloud, flats, solar, warehouse].flatMap((make) => make());
