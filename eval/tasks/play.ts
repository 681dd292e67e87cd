import type { Agent, Config } from 'agent-run/gateway';
import { createAgents } from '../../demo/src/agents.ts';
import { openShop } from '../../demo/src/shop/shop.ts';
import { changeConditions } from '../../demo/src/tools/conditions.ts';
import { checkCases } from '../../packages/gateway/src/testing/cases/check.ts';
import { play, type Played } from '../../packages/gateway/src/testing/cases/play.ts';
import { readCases } from '../../packages/gateway/src/testing/cases/read.ts';
import { openSandbox } from '../../packages/gateway/src/testing/cases/sandbox.ts';
import { judge } from './judge.ts';
import type { Task } from './task.ts';

/** Plays a task as `agent-run eval` does, but on a shop of its own whose writes are real, and then looks at that shop. */
export async function playTask(
  { outcome, ...task }: Task,
  model: Agent['model'],
  limits?: Config['limits'],
): Promise<Played> {
  // The gateway tells the model the date in UTC, and the shop must agree with it.
  const today = new Date().toISOString().slice(0, 10);
  const shop = openShop(':memory:', () => today);
  changeConditions(shop, { failureRate: 0, latencyMs: 0 });
  const { assistant, analyst } = createAgents(shop, model);
  const sandbox = await openSandbox({ agents: { assistant, analyst }, limits }, {}, console.error);
  try {
    const file = readCases(
      'task',
      Buffer.from(JSON.stringify({ agent: 'assistant', live: true, cases: [task] })),
    );
    const { cases, mistakes } = await checkCases(sandbox, file, () => true);
    if (mistakes.length > 0) throw new Error(mistakes.join('\n'));
    const played = await play(sandbox, cases[0]!);
    const faults =
      played.faults.length > 0 ? played.faults : judge(shop, played.runs.at(-1)!.answer, outcome);
    return { ...played, faults };
  } finally {
    await sandbox.close();
    shop.close();
  }
}
