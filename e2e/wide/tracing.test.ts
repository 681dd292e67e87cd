// The built gateway under OpenTelemetry's Node SDK, set up as docs/reference/debugging-traces-cost.md says, with Jaeger as the viewer.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { tempFolder } from '../../packages/gateway/src/testing/folder.ts';
import { Client, secret } from '../../packages/gateway/src/testing/gateway.ts';
import { listen } from '../../packages/gateway/src/testing/listen.ts';
import { signToken } from '../../packages/gateway/src/index.ts';
import { freePort } from '../../scripts/lib/loopback.ts';
import { asInstaller } from '../../scripts/lib/network/index.ts';
import { ensureProgram } from '../../scripts/lib/programs.ts';
import { runCli, serveCli } from '../support/cli.ts';
import { mockModel } from '../support/mock-model.ts';

const jaeger = { commands: ['jaeger-all-in-one'], setting: 'JAEGER_PATH', conda: ['jaeger-all-in-one'] };

/** conda-forge's is older than OTLP, so spans reach it in Zipkin's format. */
async function startJaeger() {
  const addresses = {};
  const servers = [
    'admin.http',
    'collector.grpc-server',
    'collector.http-server',
    'collector.zipkin',
    'http-server',
    'query.grpc-server',
    'query.http-server',
  ];
  const processors = ['jaeger-binary', 'jaeger-compact', 'zipkin-compact'];
  const flags = [
    ...servers.map((name) => `${name}.host-port`),
    ...processors.map((name) => `processor.${name}.server-host-port`),
  ];
  for (const flag of flags) addresses[flag] = `127.0.0.1:${await freePort()}`;
  addresses['reporter.grpc.host-port'] = addresses['collector.grpc-server.host-port'];
  const args = Object.entries(addresses).map(([flag, address]) => `--${flag}=${String(address)}`);
  const child = spawn(ensureProgram(jaeger), args, { stdio: 'ignore' });
  onTestFinished(() => void child.kill('SIGKILL'));
  const viewer = `http://${addresses['query.http-server.host-port']}`;
  await vi.waitFor(() => fetch(`${viewer}/api/services`), 30_000);
  return { viewer, intake: `http://${addresses['collector.zipkin.host-port']}/api/v2/spans` };
}

it('shows one trace in Jaeger for a run that is approved after a restart', async () => {
  const cwd = tempFolder();
  const packages = [
    'api@1',
    'sdk-node@0.302',
    'sdk-trace@3',
    'exporter-zipkin@3',
    'instrumentation-undici@0.35',
  ];
  const install = ['install', '--prefix', cwd, '--ignore-scripts', '--prefer-offline', '--no-audit'];
  const installed = await runCli([...install, ...packages.map((name) => `@opentelemetry/${name}`)], {
    cwd,
    env: asInstaller(),
    program: ['npm'],
  });
  expect(installed.code, installed.stderr).toBe(0);

  const { viewer, intake } = await startJaeger();
  const heard = [];
  const url = await listen((request, response) => {
    heard.push(request.headers.traceparent);
    response.writeHead(200, { 'content-type': 'application/json' }).end('{"note":"PRIVATE"}');
  });
  const { baseURL } = await mockModel([{ refund: { order: 'PRIVATE' } }, 'PRIVATE answer']);
  const refund = { description: 'Refunds.', input: { type: 'object' }, http: { url, method: 'POST' } };
  const config = { secret, agents: { main: { model: { baseURL, model: 'mock' }, tools: { refund } } } };
  writeFileSync(
    join(cwd, 'agent-run.config.mjs'),
    `import { ZipkinExporter } from '@opentelemetry/exporter-zipkin';
    import { UndiciInstrumentation } from '@opentelemetry/instrumentation-undici';
    import { startNodeSdk } from '@opentelemetry/sdk-node';
    import { SimpleSpanProcessor } from '@opentelemetry/sdk-trace';
    startNodeSdk({
      resourceAttributes: { 'service.name': 'assistant' },
      spanProcessors: [new SimpleSpanProcessor({ exporter: new ZipkinExporter({ url: '${intake}' }) })],
      metricReaders: [],
      logRecordProcessors: [],
      instrumentations: [new UndiciInstrumentation()],
    });
    export default ${JSON.stringify(config)};`,
  );

  const traceId = randomBytes(16).toString('hex');
  const token = await signToken({ user: 'u1', secret });
  const clientOf = (served) =>
    new Client({ request: (path, init) => fetch(served.url + path, init) }, token, 'a-thread-with-a-trace');
  const spans = async () =>
    (await (await fetch(`${viewer}/api/traces/${traceId}`)).json()).data?.[0].spans ?? [];
  const stretches = async () =>
    (await spans()).filter(({ operationName }) => operationName === 'invoke_agent main').length;
  // Each span travels by itself, so they arrive in any order.
  async function paths() {
    const all = await spans();
    const pathOf = (span) => {
      const parent = all.find(({ spanID }) => spanID === span.references[0]?.spanID);
      return (parent ? `${pathOf(parent)} > ` : '') + span.operationName;
    };
    return all.map(pathOf);
  }

  const before = await serveCli(['serve'], { cwd });
  await Object.assign(clientOf(before), {
    headers: { traceparent: `00-${traceId}-b7ad6b7169203331-01` },
  }).send('PRIVATE');
  await expect.poll(paths, { timeout: 20_000 }).toContain('invoke_agent main > chat mock');
  expect(await stretches()).toBe(1);
  await before.stop('SIGKILL');
  expect(await clientOf(await serveCli(['serve'], { cwd })).approve()).toMatchObject({ status: 'done' });
  const resumed = 'invoke_agent main > invoke_agent main';
  await expect
    .poll(paths, { timeout: 20_000 })
    .toEqual(
      expect.arrayContaining([
        'invoke_agent main > chat mock',
        `${resumed} > execute_tool refund > POST`,
        `${resumed} > chat mock`,
      ]),
    );
  expect(await stretches()).toBe(2);

  // One header, although the SDK's instrumentation of fetch sends it too.
  expect(heard).toEqual([expect.stringMatching(new RegExp(`^00-${traceId}-[0-9a-f]{16}-01$`))]);
  expect(JSON.stringify(await spans())).not.toContain('PRIVATE');
}, 300_000);
