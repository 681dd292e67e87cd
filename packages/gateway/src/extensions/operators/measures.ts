import { setImmediate } from 'node:timers/promises';
import type { Cost, Duration, Measures, MeasuresReport, ModelUsage, Rate } from '@agent-run/protocol';
import type { Host } from '../../core/extension.ts';
import { grains } from '../../core/store/tallies.ts';
import { bounds, type CountName, type DurationName } from './metrics.ts';
import { costOf, ownPrice, totalOf, type Prices } from './prices.ts';

export type Sums = Map<string, number>;

function durationOf(sums: Sums, name: DurationName): Duration {
  const buckets = [...bounds, Infinity].map((_, index) => sums.get(`${name}.${index}`) ?? 0);
  const count = buckets.reduce((a, b) => a + b);
  if (count === 0) return { value: null, p50: null, p95: null, count };
  const value = (sums.get(`${name}.sum`) ?? 0) / count;
  const percentile = (share: number): number => {
    let rank = share * count;
    const index = buckets.findIndex((size) => (rank -= size) <= 0);
    const [low = 0, high = low] = [bounds[index - 1], bounds[index]];
    return Math.round(high + ((high - low) * rank) / (buckets[index] ?? 1));
  };
  return count === 1
    ? { value, p50: value, p95: value, count }
    : { value, p50: percentile(0.5), p95: percentile(0.95), count };
}

export function measuresOf(sums: Sums): Measures {
  const of = (name: CountName): number => sums.get(name) ?? 0;
  const rate = (count: number, all: number): Rate => ({
    value: all > 0 ? count / all : null,
    count,
    of: all,
  });
  return {
    runCompletionRate: rate(of('runs_completed'), of('runs_ended')),
    approvalRate: rate(of('approvals_approved'), of('approvals_approved') + of('approvals_rejected')),
    toolFailureRate: rate(of('steps_failed'), of('steps_failed') + of('steps_succeeded')),
    rollbackRate: rate(of('writes_undone'), of('writes_succeeded')),
    userInterventionRate: rate(of('runs_intervened'), of('runs_started')),
    timeToFirstProgress: durationOf(sums, 'first_progress'),
    timeToCompletion: durationOf(sums, 'completion'),
    unsafeActionBlockedRate: rate(of('writes_blocked'), of('writes_proposed')),
    toolDuration: durationOf(sums, 'tool_duration'),
    runs: of('runs_started'),
    retries: { tool: of('tool_retries'), model: of('model_retries'), user: of('user_retries') },
    tokens: of('tokens'),
    feedback: { up: of('feedback_up'), down: of('feedback_down') },
  };
}

/** Tallied beside a model's tokens, by the recorder. */
const forPrices = new Set(['priced', 'microdollars', 'freeInput', 'freeOutput']);

export function usageOf(sums: Sums): ModelUsage[] {
  const models = new Map<string, ModelUsage>();
  for (const [name, amount] of sums) {
    const [, kind, model] = /^usage (\w+) (.*)/s.exec(name) ?? [];
    if (!kind || !model || forPrices.has(kind)) continue;
    const usage = models.get(model) ?? { model, input: 0, cachedInput: 0, output: 0, reasoning: 0 };
    models.set(model, { ...usage, [kind]: amount });
  }
  return [...models.values()].toSorted((a, b) => b.input + b.output - a.input - a.output);
}

/** What a model's calls were priced at when they were made, and how many of its tokens had no price then. */
export const pricedOf = (
  { model, input, output }: ModelUsage,
  sums: Sums,
): { dollars: number; unpriced: number } => ({
  dollars: (sums.get(`usage microdollars ${model}`) ?? 0) / 1e6,
  unpriced: Math.max(0, input + output - (sums.get(`usage priced ${model}`) ?? 0)),
});

/** Sums by group. */
export class Groups<Key> extends Map<Key, Sums> {
  of(key: Key): Sums {
    const sums = this.get(key) ?? new Map<string, number>();
    this.set(key, sums);
    return sums;
  }

  add(key: Key, name: string, amount: number): void {
    const sums = this.of(key);
    sums.set(name, (sums.get(name) ?? 0) + amount);
  }
}

export interface MeasuresQuery {
  from: number;
  to: number;
  agent?: string;
  tool?: string;
}

const periodsPerRead = 8;

/** What one agent's calls of one period cost, by model. Null stands for a part whose price is unknown. */
function costsOf(sums: Sums, prices: Prices | undefined): [model: string, dollars: number | null][] {
  return usageOf(sums).flatMap((usage): ReturnType<typeof costsOf> => {
    const { model } = usage;
    const { dollars, unpriced } = pricedOf(usage, sums);
    if (unpriced === 0) return [[model, dollars]];
    // The config's prices have no tiers, so they fit a sum of calls, also of those from before the price was set.
    if (ownPrice(prices, model)) {
      const input = usage.input - (sums.get(`usage freeInput ${model}`) ?? 0);
      const output = usage.output - (sums.get(`usage freeOutput ${model}`) ?? 0);
      return [[model, costOf({ ...usage, input, output }, prices)]];
    }
    return [
      [model, dollars],
      [model, null],
    ];
  });
}

export async function report(
  { db, settings }: Host,
  site: string,
  query: MeasuresQuery,
): Promise<MeasuresReport> {
  const step = query.to - query.from <= 3 * grains.day ? 'hour' : 'day';
  const span = grains[step];
  const from = Math.floor(query.from / span) * span;
  const to = Math.ceil(query.to / span) * span;
  const [total, periods, agents, tools] = [
    new Groups<0>(),
    new Groups<number>(),
    new Groups<string>(),
    new Groups<string>(),
  ];

  const costs = new Map<string, (number | null)[]>();
  const costIn = (group: string): Cost => totalOf(costs.get(group) ?? []);

  function addCosts(period: string, agent: string, sums: Sums): void {
    const parts = costsOf(sums, settings.config.prices);
    const byModel = usageOf(sums).reduce((sum, { input, output }) => sum + input + output, 0);
    // Older versions counted tokens without their model.
    if (byModel < (sums.get('tokens') ?? 0)) parts.push(['', null]);
    for (const [model, dollars] of parts)
      for (const group of ['total', `period ${period}`, `agent ${agent}`, `model ${model}`])
        (costs.get(group) ?? costs.set(group, []).get(group))?.push(dollars);
  }

  let all = db
    .selectFrom('tallies')
    .select(['period', 'agent', 'tool', 'name', 'amount'])
    .where('site', '=', site)
    .where('grain', '=', step);
  if (query.agent) all = all.where('agent', '=', query.agent);
  if (query.tool) all = all.where('tool', 'in', ['', query.tool]);
  for (let start = from; start < to; start += periodsPerRead * span, await setImmediate()) {
    const rows = await all
      .where('period', '>=', start)
      .where('period', '<', Math.min(to, start + periodsPerRead * span))
      .execute();
    const cells = new Groups<string>();
    for (const { period, agent, tool, name, amount } of rows) {
      // Those of the model, or of the answer alone, are not the chosen tool's.
      if (query.tool && !tool && name.endsWith('_retries')) continue;
      total.add(0, name, amount);
      periods.add(period, name, amount);
      agents.add(agent, name, amount);
      if (tool) tools.add(`${agent} ${tool}`, name, amount);
      else cells.add(`${period} ${agent}`, name, amount);
    }
    for (const [cell, sums] of cells) addCosts(...(cell.split(' ') as [string, string]), sums);
  }

  const starts = Array.from({ length: (to - from) / span }, (_, index) => from + index * span);
  return {
    from,
    to,
    step,
    total: { ...measuresOf(total.of(0)), cost: costIn('total') },
    series: starts.map((at) => ({ at, ...measuresOf(periods.of(at)), cost: costIn(`period ${at}`) })),
    agents: [...agents].map(([agent, sums]) => ({
      agent,
      ...measuresOf(sums),
      cost: costIn(`agent ${agent}`),
    })),
    models: usageOf(total.of(0)).map((usage) => ({ ...usage, cost: costIn(`model ${usage.model}`) })),
    tools: [...tools].map(([key, sums]) => {
      const [agent = '', tool = ''] = key.split(' ');
      return { agent, tool, ...measuresOf(sums) };
    }),
  };
}
