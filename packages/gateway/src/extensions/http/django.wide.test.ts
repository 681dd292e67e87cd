import { spawn } from 'node:child_process';
import { expect, it, onTestFinished, vi } from 'vitest';
import { freePort } from '../../../../../scripts/lib/loopback.ts';
import { ensureProgram } from '../../../../../scripts/lib/programs.ts';
import { secret, setUp, states } from '../../testing/gateway.ts';
import { call, scriptedModel } from '../../testing/model.ts';

const example = new URL('../../../../../examples/django/', import.meta.url);

const withDjango = {
  // Debian's own Python is the one that sees Debian's packages.
  commands: ['python3', '/usr/bin/python3'],
  setting: 'PYTHON_PATH',
  apt: 'python3-django python3-jwt',
  conda: ['django', 'pyjwt'],
  check: ['-c', 'import django, jwt'],
};

async function startDjango() {
  const program = ensureProgram(withDjango);
  const address = `127.0.0.1:${await freePort()}`;
  const django = spawn(program, ['-B', 'refunds.py', 'runserver', '--noreload', address], {
    cwd: example,
    env: { ...process.env, AGENT_RUN_SECRET: secret },
    stdio: 'ignore',
  });
  onTestFinished(() => void django.kill());
  await vi.waitFor(() => fetch(`http://${address}`), { timeout: 60_000, interval: 100 });
  return `http://${address}`;
}

it('previews, refunds, is refused and undoes against the Django example', { timeout: 300_000 }, async () => {
  const url = await startDjango();
  vi.stubEnv('SHOP_URL', url);
  onTestFinished(() => vi.unstubAllEnvs());
  const { support } = (await import(new URL('agent-run.config.mjs', example).href)).default.agents;
  const refund = (amount) => call('refund', { order: 'A-17', amount });
  const { as } = await setUp({
    ...support,
    model: scriptedModel(refund(100), 'Done.', refund(50), 'No.', refund(1), 'No.'),
  });
  const customer = await as({ user: 'customer-1' });

  expect(await customer.send()).toMatchObject({
    steps: [{ description: 'Refund 100 on order A-17', source: 'http' }],
    approvals: [{ reversibility: 'restore', preview: { paid: 120, 'refunded so far': 0 } }],
  });
  expect((await customer.approve()).steps[0].output).toEqual({ before: 0, after: 100 });
  await customer.send();
  expect((await customer.approve()).steps[0].error).toEqual({
    kind: 'tool_error',
    message: 'Only 20 is left to refund.',
  });
  await customer.do({ type: 'undo', step: 's1' });
  expect(states((await customer.snapshot()).runs[0])).toEqual(['refund undone']);

  expect((await (await as({ user: 'customer-2' })).send()).steps[0].error.message).toBe(
    'You have no order A-17.',
  );
  const withUsersToken = await fetch(`${url}/orders/A-17/refund`, {
    method: 'POST',
    headers: { 'Agent-Run-Identity': customer.token },
    body: '{"amount":1}',
  });
  expect(withUsersToken.status).toBe(401);
});
