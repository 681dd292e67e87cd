import type { ModelUsage, Rate } from '@agent-run/protocol';
import type { Db } from '../../core/store/database.ts';
import { tokenKinds } from '../../core/store/tallies.ts';
import { Groups, measuresOf, pricedOf, usageOf, type Sums } from './measures.ts';
import { bounds, counts, durations } from './metrics.ts';

const rates = {
  run_completion: 'runCompletionRate',
  approval: 'approvalRate',
  tool_failure: 'toolFailureRate',
  rollback: 'rollbackRate',
  user_intervention: 'userInterventionRate',
  unsafe_action_blocked: 'unsafeActionBlockedRate',
} as const;

/** A site's numbers for all time, in Prometheus's text format. Only a model's name can need escaping in a label. */
export async function prometheus(db: Db, site: string): Promise<string> {
  const rows = await db
    .selectFrom('tallies')
    .select(['agent', 'tool', 'name', 'amount'])
    .where('site', '=', site)
    .where('grain', '=', 'all')
    .execute();
  const [series, agents] = [new Groups<string>(), new Groups<string>()];
  for (const { agent, tool, name, amount } of rows) {
    series.add(`agent="${agent}"${tool && `,tool="${tool}"`}`, name, amount);
    agents.add(`agent="${agent}"`, name, amount);
  }

  const lines: string[] = [];
  const family = (name: string, type: string, help: string): string => {
    lines.push(`# HELP agent_run_${name} ${help}`, `# TYPE agent_run_${name} ${type}`);
    return `agent_run_${name}`;
  };
  for (const [name, help] of Object.entries(counts)) {
    // A rating can be changed, so these can fall.
    const metric = name.startsWith('feedback')
      ? family(name, 'gauge', help)
      : family(`${name}_total`, 'counter', help);
    for (const [labels, sums] of series)
      if (sums.has(name)) lines.push(`${metric}{${labels}} ${sums.get(name)}`);
  }
  const tokens = family(
    'model_tokens_total',
    'counter',
    'Tokens by model. Input includes cached_input, and output includes reasoning.',
  );
  for (const [labels, sums] of agents) {
    for (const usage of usageOf(sums)) {
      const model = JSON.stringify(usage.model);
      for (const kind of tokenKinds)
        lines.push(
          `${tokens}{${labels},model=${model},kind="${kind.replace('Input', '_input')}"} ${usage[kind]}`,
        );
    }
  }
  const byModel = (metric: string, valueOf: (usage: ModelUsage, sums: Sums) => number): void => {
    for (const [labels, sums] of agents)
      for (const usage of usageOf(sums))
        lines.push(`${metric}{${labels},model=${JSON.stringify(usage.model)}} ${valueOf(usage, sums)}`);
  };
  byModel(
    family(
      'model_cost_usd_total',
      'counter',
      'US dollars by model, as each call was priced when it was made.',
    ),
    (usage, sums) => pricedOf(usage, sums).dollars,
  );
  byModel(
    family('model_unpriced_tokens_total', 'counter', 'Tokens that had no price, and are not in the cost.'),
    (usage, sums) => pricedOf(usage, sums).unpriced,
  );
  for (const [name, help] of Object.entries(durations)) {
    const metric = family(`${name}_seconds`, 'histogram', help);
    for (const [labels, sums] of series) {
      const sum = sums.get(`${name}.sum`);
      if (sum === undefined) continue;
      let count = 0;
      for (const [index, bound] of [...bounds.map((ms) => ms / 1000), '+Inf'].entries()) {
        count += sums.get(`${name}.${index}`) ?? 0;
        lines.push(`${metric}_bucket{${labels},le="${bound}"} ${count}`);
      }
      lines.push(`${metric}_sum{${labels}} ${sum / 1000}`, `${metric}_count{${labels}} ${count}`);
    }
  }
  for (const [name, measure] of Object.entries(rates)) {
    const metric = family(`${name}_ratio`, 'gauge', `The ${name.replaceAll('_', ' ')} rate, over all time.`);
    for (const [labels, sums] of agents) {
      const { value }: Rate = measuresOf(sums)[measure];
      if (value !== null) lines.push(`${metric}{${labels}} ${value}`);
    }
  }
  return `${lines.join('\n')}\n`;
}
