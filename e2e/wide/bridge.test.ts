// The real command, in a pseudo-terminal, between a gateway and real MCP servers.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { getRequestListener } from '@hono/node-server';
import { expect, it, onTestFinished } from 'vitest';
import { signToken } from '../../packages/gateway/src/index.ts';
import { obedient, order, stepOf } from '../../packages/gateway/src/extensions/mcp/testing/agent.ts';
import { official, overStdio } from '../../packages/gateway/src/extensions/mcp/testing/partners.ts';
import { tempFolder } from '../../packages/gateway/src/testing/folder.ts';
import { secret } from '../../packages/gateway/src/testing/gateway.ts';
import { listen } from '../../packages/gateway/src/testing/listen.ts';
import { freePort } from '../../scripts/lib/loopback.ts';
import { bin } from '../../scripts/lib/paths.ts';
import { ensureProgram, python } from '../../scripts/lib/programs.ts';
import { runCli } from '../support/cli.ts';

const inTerminal = [
  ensureProgram(python),
  '-c',
  'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))',
];
const after = ({ command, args }) => ['--', command, ...args];

async function gatewayWith(limits = {}) {
  const setup = await obedient({ bridge: true }, { limits });
  const { user } = setup;
  const server = createServer(getRequestListener(setup.gateway.fetch));
  const url = await listen(server, await freePort());

  async function bridge(args, { terminal = true } = {}) {
    const [program, ...rest] = [
      ...(terminal ? inTerminal : []),
      process.execPath,
      bin,
      'bridge',
      '--gateway',
      url,
      ...args,
    ];
    const child = spawn(program, rest, { env: { ...process.env, AGENT_RUN_TOKEN: user.token } });
    let screen = '';
    for (const stream of [child.stdout, child.stderr])
      stream.setEncoding('utf8').on('data', (text) => (screen += text));
    const exit = once(child, 'close').then(([code]) => code);
    onTestFinished(() => child.kill() && exit);
    const sees = (text) => expect.poll(() => screen).toContain(text);
    await sees('Connected');
    return { child, exit, sees, screen: () => screen, type: (keys) => child.stdin.write(keys) };
  }
  /** Has the model call a write, and approves it in the browser's place. */
  async function write(tool, input) {
    const { approvals } = await user.send(order(`bridge__${tool}`, input));
    await user.tell({ type: 'approve', approval: approvals[0].id });
  }
  const status = async () => (await user.request('GET', '/v1/bridge')).body;
  return { ...setup, server, url, bridge, write, status, outcome: () => stepOf(user.settled()) };
}

it('lists each call, asks before a write, and leaves on Ctrl-C', async () => {
  const folder = tempFolder();
  const path = join(folder, 'a.txt');
  const { user, bridge, write, status, outcome } = await gatewayWith({ toolMs: 2000 });
  const reads = ['--read', 'read_text_file', '--read', 'read_media_file'];
  const { type, sees, screen, exit } = await bridge([...reads, ...after(official('filesystem', folder))]);
  expect(await status()).toEqual({ connected: true, tools: 14 });

  // What was typed before a question does not answer it.
  type('y\ry');
  const content = 'a\u202eb\u200b\x1b[2J\x9b\n안녕';
  await write('write_file', { path, content });
  await sees('Run #1 write_file? [y/N]');
  expect(screen()).toContain(String.raw`"content": "a<U+202E>b<U+200B>\u001b[2J<U+009B>\n안녕"`);
  type('\r');
  expect((await outcome()).error).toEqual({
    kind: 'tool_error',
    message: expect.stringContaining('declined'),
  });
  expect(existsSync(path)).toBe(false);

  await write('write_file', { path, content });
  await sees('Run #2');
  await sleep(2500);
  type('y\r');
  expect(await outcome()).toMatchObject({
    state: 'done',
    source: 'bridge',
    description: `Write File: ${path}`,
  });
  expect((await stepOf(user.send(order('bridge__read_text_file', { path })))).output).toEqual({ content });
  await sees('read read_text_file');

  await write('write_file', { path, content: 'late' });
  await sees('Run #4');
  await user.do({ type: 'stop' });
  await sees('#4 Stopped by the gateway.');
  type('y\r');

  // Both are larger than a command may be.
  const picture = Buffer.concat([readFileSync('docs/images/themes.webp'), Buffer.alloc(300_000)]);
  writeFileSync(join(folder, 'b.webp'), picture);
  writeFileSync(join(folder, 'b.txt'), '가'.repeat(150_000) + 'a'.repeat(300_000));
  const { images } = await stepOf(
    user.send(order('bridge__read_media_file', { path: join(folder, 'b.webp') })),
  );
  expect((await (await user.fetch('GET', `/v1/files/${images[0]}`)).arrayBuffer()).byteLength).toBe(
    picture.length,
  );
  const { output } = await stepOf(
    user.send(order('bridge__read_text_file', { path: join(folder, 'b.txt') })),
  );
  expect(output).toMatchObject({
    note: expect.stringContaining('too large'),
    result: { content: expect.stringMatching(/^가+…$/) },
  });

  await write('write_file', { path, content: 'last' });
  await sees('Run #7');
  type('\x03');
  expect(await exit).toBe(0);
  expect((await outcome()).error).toEqual({
    kind: 'tool_error',
    message: expect.stringContaining('did not run'),
  });
  expect([readFileSync(path, 'utf8'), await status()]).toEqual([content, { connected: false, tools: 0 }]);
});

it('takes silence for no', async () => {
  const server = overStdio('legacy');
  const { bridge, write, outcome } = await gatewayWith({ askMs: 300 });
  await bridge(after(server.address));
  await write('echo');
  expect([(await outcome()).error.message, server.journal()]).toEqual([
    expect.stringContaining('Nobody answered'),
    [],
  ]);
});

it('with no terminal runs only what the flags allow, and outlasts its servers’ failures', async () => {
  const [a, b] = [overStdio('legacy'), overStdio('modern')];
  const file = join(tempFolder(), 'mcp.json');
  writeFileSync(file, JSON.stringify({ mcpServers: { a: a.address, b: { type: 'stdio', ...b.address } } }));
  const { bridge, write, outcome, offered } = await gatewayWith();
  const allowed = ['a__die', 'a__echo', 'b__hang', 'b__grow'].flatMap((name) => ['--allow', name]);
  const flags = ['--servers', file, '--timeout', '8', '--except', 'a__pid', ...allowed];
  const { type } = await bridge(flags, { terminal: false });
  const step = (tool) => write(tool).then(outcome);

  type('y\n');
  expect((await step('b__echo')).error.message).toContain('no terminal');
  expect((await step('a__die')).error).toMatchObject({ kind: 'network', outcomeUnknown: true });
  expect((await step('b__hang')).error).toMatchObject({ kind: 'timeout', outcomeUnknown: true });
  expect((await step('a__echo')).output).toBe('echo');
  await step('b__grow');
  await expect.poll(() => offered(), { interval: 1000 }).toContain('bridge__b__grown');
  expect(await offered()).not.toContain('bridge__a__pid');
  expect([a.journal(), b.journal()]).toEqual([
    ['die', 'echo'],
    ['hang', 'cancelled', 'grow'],
  ]);
});

it('waits for a gateway that is away and for a new token, and gives way to a newer bridge', async () => {
  const { user, server, bridge } = await gatewayWith();
  const file = join(tempFolder(), 'token');
  writeFileSync(file, `${user.token}\n`);
  const args = ['--read', 'echo', ...after(overStdio('legacy').address)];
  const { sees, exit, screen } = await bridge(['--token-file', file, ...args], { terminal: false });

  const { port } = server.address();
  server.close().closeAllConnections();
  await sees('The gateway does not answer');
  writeFileSync(file, await signToken({ user: 'u1', secret, expiresInSeconds: -1 }));
  server.listen(port, '127.0.0.1');
  await sees('The token has expired');
  writeFileSync(file, user.token);
  await sees('answers again');
  expect((await stepOf(user.send(order('bridge__echo')))).output).toBe('echo');

  await bridge(args, { terminal: false });
  expect([await exit, screen()]).toEqual([1, expect.stringContaining('Another bridge has connected')]);
});

it('says what is wrong with its command line', async () => {
  const { url, user } = await gatewayWith();
  const server = after(overStdio('legacy').address);
  const to = ['--gateway', url, '--token', user.token];
  for (const [args, message] of [
    [[], 'Name the gateway'],
    [['--gateway', 'http://gateway.invalid'], 'Use https'],
    [['--gateway', url, ...server], 'Give your token'],
    [to, 'Name one MCP server'],
    [[...to, '--servers', 'none.json'], 'could not be read'],
    [[...to, '--', 'no-such-mcp-server'], 'did not start: spawn no-such-mcp-server ENOENT'],
    [[...to, '--read', 'ecko', ...server], '--read ecko: there is no such tool'],
    [['--gateway', url, '--token', 'abc', ...server], 'The token was refused'],
    [['--gateway', `${url}/elsewhere`, '--token', user.token, ...server], 'Check --gateway'],
  ]) {
    const { code, stderr } = await runCli(['bridge', args].flat());
    expect([code > 0, stderr]).toEqual([true, expect.stringContaining(message)]);
  }
});
