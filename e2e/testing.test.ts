// The examples of docs/reference/testing.md, on the config that `init` writes.
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { tempFolder } from '../packages/gateway/src/testing/folder.ts';
import { fromRoot, root } from '../scripts/lib/paths.ts';
import { runCli } from './support/cli.ts';
import { mockModel } from './support/mock-model.ts';

const page = readFileSync(fromRoot('docs/reference/testing.md'), 'utf8');
const example = (language) => new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``).exec(page)[1];

async function project(files, ...flags) {
  const cwd = tempFolder({ 'package.json': '{ "type": "commonjs" }', ...files });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(root, join(cwd, 'node_modules/agent-run'));
  await runCli(['init', ...flags], { cwd });
  return cwd;
}

it('runs the test under node:test, with no key, and leaves nothing', async () => {
  const cwd = await project({ 'agent.test.mjs': example('js') }, '--model', 'anthropic:any');
  const before = readdirSync(cwd);
  const { code, stdout } = await runCli(['--test'], { cwd, program: [process.execPath] });
  expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringMatching(/pass 1\b/) });
  expect(readdirSync(cwd)).toEqual(before);
});

it('runs the cases, and then finds that a change made one worse', async () => {
  const lookUp = { list_products: {} };
  const second = [{ set_price: { sku: 'mug', price: 16 } }, 'I left it.', lookUp, 'It is $61.'];
  const times = (replies) => [...replies, ...replies, ...replies];
  const model = await mockModel([lookUp, 'It is $14.', ...second, ...times(['No idea.']), ...times(second)]);
  const cwd = await project(
    { 'cases.yaml': example('yaml') },
    '--model',
    'mock',
    '--base-url',
    model.baseURL,
  );
  const [first, again] = example('sh').match(/(?<=^npx agent-run ).*/gm);
  const run = (line) => runCli([...line.split(' '), '--at-once', '1'], { cwd });

  expect(await run(first)).toEqual({ code: 0, stdout: expect.stringContaining('2 of 2 passed'), stderr: '' });
  const { code, stdout } = await run(again);
  expect(code).toBe(1);
  expect(stdout).toMatch(
    /It did not call list_products[^]*worse +looks up a price: 1 of 1 passed, now 0 of 3/,
  );
  expect(readdirSync(cwd)).not.toContain('.agent-run');
});
