// What everyday requests cost on a store of the usual size and on one ten times as large, and how long a start takes.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createGateway, signToken } from 'agent-run/gateway';
import { scriptedModel } from '../packages/gateway/src/testing/model.ts';
import { bin } from '../scripts/lib/paths.ts';
import { printTable, ratio, spread } from './figures.ts';

const secret = randomUUID();
const folder = mkdtempSync(join(tmpdir(), 'agent-run-bench-'));
const config = join(folder, 'config.mjs');
writeFileSync(config, "export default { agents: { chat: { access: 'public', model: 'ollama:unused' } } };");
const headers = {
  Authorization: `Bearer ${await signToken({ user: 'bench', secret })}`,
  Accept: 'application/x-ndjson',
};

async function time(work: () => Promise<unknown>, times = 21): Promise<number[]> {
  const all: number[] = [];
  for (let round = 0; round < times; round++) {
    const began = performance.now();
    await work();
    all.push(performance.now() - began);
  }
  return all;
}

async function measure(size: number): Promise<Record<string, number[]>> {
  const db = join(folder, `${size}.db`);
  const model = scriptedModel(
    () => ((model.requests.length = 0), 'An answer of the usual length. '.repeat(30)),
  );
  const gateway = createGateway({
    db,
    secret,
    agents: { chat: { model } },
    limits: { runsPerMinute: 1e6, tokensPerDay: 1e12 },
  });
  const ask = async (path: string, expected: string, body?: object): Promise<void> => {
    const response = await gateway.request(`/v1/threads${path}`, {
      headers,
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
    });
    assert.ok((await response.text()).includes(expected));
  };
  const seen = new Map<string, number>();
  const send = async (thread: string): Promise<void> => {
    await ask(`/${thread}/commands?after=${seen.get(thread) ?? 0}`, '"completed"', {
      id: randomUUID(),
      type: 'send',
      agent: 'chat',
      text: 'A question',
    });
    seen.set(thread, (seen.get(thread) ?? 0) + 5);
  };

  const long = randomUUID();
  for (let run = 0; run < size; run++) await Promise.all([send(long), send(randomUUID())]);
  const figures: Record<string, number[]> = {
    'List threads': await time(() => ask('', '"next"')),
    'Search threads, finding none': await time(() => ask('?q=nothing', '"threads":[]')),
    'Open the long thread': await time(() => ask(`/${long}?limit=10`, '"earlier":true')),
    'A run in a new thread': await time(() => send(randomUUID())),
    'A run in the long thread': await time(() => send(long)),
  };
  await gateway.close();

  figures['`agent-run serve`, from start to stop'] = await time(async () => {
    const child = spawn(process.execPath, [bin, 'serve', '--port', '0', '--config', config, '--db', db]);
    await once(child.stdout, 'data');
    child.kill();
    await once(child, 'exit');
  }, 5);
  return figures;
}

// The first pass only warms the code up.
const [, small, large] = [await measure(99), await measure(100), await measure(1000)];
printTable([
  ['ms', '100 threads, and one of 100 runs', '1,000 threads, and one of 1,000 runs', 'Ratio'],
  ...Object.entries(small).map(([name, usual]) => [
    name,
    spread(usual),
    spread(large[name] ?? []),
    ratio(large[name] ?? [], usual),
  ]),
]);
rmSync(folder, { recursive: true });
