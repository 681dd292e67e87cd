import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { tempFolder } from '../../packages/gateway/src/testing/folder.ts';
import { fromRoot } from '../../scripts/lib/paths.ts';

const source = 'packages/gateway/src';
const names = readdirSync(fromRoot(source, 'extensions')).filter((name) => !name.endsWith('.ts'));

function remove(copy, file, entry) {
  const path = join(copy, source, file);
  writeFileSync(path, readFileSync(path, 'utf8').replace(new RegExp(entry, 'gm'), ''));
}

/** Does what docs/maintainers/architecture.md says: deletes the folder, and the entries that name it. */
function deleteExtension(copy, name) {
  rmSync(join(copy, source, 'extensions', name), { recursive: true });
  const variable = name.replace(/-(\w)/g, (_, letter) => letter.toUpperCase());
  remove(copy, 'extensions/index.ts', `^import .*'./${name}/.*\n|\\b${variable}(,|(?=]))`);
  remove(copy, 'extensions/types.ts', `^export .*'./${name}/.*\n`);
  remove(copy, 'cli/command-list.ts', `^  ['\\w-]+: {[^}]*/extensions/${name}/[^}]*},\n`);
}

/** Has the built gateway run a function tool and answer, and prints the run. */
const program = `
  import { createGateway, signToken } from 'agent-run/gateway';
  const replies = [
    [{ type: 'tool-call', toolCallId: 'c1', toolName: 'greeting', input: '{}' }],
    [{ type: 'text-start', id: 't' }, { type: 'text-delta', id: 't', delta: 'Hello.' }, { type: 'text-end', id: 't' }],
  ];
  const finish = { type: 'finish', finishReason: { unified: 'stop' }, usage: { inputTokens: {}, outputTokens: {} } };
  const doStream = async () => ({ stream: ReadableStream.from([...replies.shift(), finish]) });
  const model = { specificationVersion: 'v4', provider: 'test', modelId: 'test', supportedUrls: {}, doStream };
  const tools = { greeting: { description: 'Gives the greeting.', risk: 'read', run: () => 'Hello.' } };
  const secret = 'a-secret-that-only-tests-use';
  const gateway = createGateway({ secret, db: ':memory:', agents: { main: { model, tools } } });
  const headers = { Authorization: 'Bearer ' + (await signToken({ user: 'u1', secret })), Accept: 'application/x-ndjson' };
  const thread = '/v1/threads/a-thread-for-this-test';
  const body = JSON.stringify({ id: 'c1', type: 'send', agent: 'main', text: 'Hi' });
  await (await gateway.request(thread + '/commands', { method: 'POST', headers, body })).text();
  const { runs } = await (await gateway.request(thread, { headers })).json();
  console.log(JSON.stringify({ ...runs[0], described: (await gateway.request('/openapi.json')).ok }));
  await gateway.close();`;

it.each([...names.map((name) => [name, [name]]), ['any extension', names]])(
  'the gateway checks, builds and answers without %s',
  (_title, deleted) => {
    const copy = tempFolder({
      'program.mjs': program,
      'tsconfig.gateway.json': JSON.stringify({
        extends: './tsconfig.json',
        // Without any extension, extensions/types.ts is empty.
        compilerOptions: { moduleDetection: 'force' },
        include: [`${source}/index.ts`, `${source}/cli/main.ts`],
      }),
    });
    const filter = (path) => !/\/(dist|node_modules)$/.test(path);
    for (const part of ['package.json', 'tsconfig.json', 'packages', 'scripts'])
      cpSync(fromRoot(part), join(copy, part), { recursive: true, filter });
    symlinkSync(fromRoot('node_modules'), join(copy, 'node_modules'));
    // The demo is a user of most extensions, and no part of the gateway.
    remove(copy, 'cli/command-list.ts', '^  demo: {[^}]*},\n');
    for (const name of deleted) deleteExtension(copy, name);

    const node = (...args) => execFileSync(process.execPath, args, { cwd: copy, encoding: 'utf8' });
    const checked = spawnSync(fromRoot('node_modules/.bin/tsc'), ['--project', 'tsconfig.gateway.json'], {
      cwd: copy,
      encoding: 'utf8',
    });
    expect(checked).toMatchObject({ stdout: '', status: 0 });
    node('scripts/build.ts', 'protocol', 'gateway');
    expect(JSON.parse(node('program.mjs'))).toMatchObject({
      status: 'done',
      steps: [{ tool: 'greeting', output: 'Hello.' }],
      parts: [{ text: 'Hello.' }],
      described: true,
    });
  },
);
