import { spawnSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { ensureProgram } from '../../../../../scripts/lib/programs.ts';
import { history } from './testing/history.ts';

// conda-forge's Prometheus comes without it.
const promtool = { commands: ['promtool'], setting: 'PROMTOOL_PATH', apt: 'prometheus' };

it('serves metrics that promtool accepts', async () => {
  const program = ensureProgram(promtool);
  const { operator } = await history();
  const input = await (await operator.fetch('GET', '/metrics')).text();
  expect(input).toContain('agent_run_steps_failed_total');
  expect(spawnSync(program, ['check', 'metrics'], { input, encoding: 'utf8' })).toMatchObject({
    status: 0,
    stderr: '',
  });
});
