import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { obedient, order, stepOf } from './testing/agent.ts';
import { official, scratchFolder } from './testing/partners.ts';

const startMs = 25_000;
const read = { risk: 'read' };

it('reads and writes through the filesystem server, with the settings of each tool', async () => {
  const folder = scratchFolder();
  const [notes, copy, picture] = ['notes.txt', 'copy.txt', 'dot.png'].map((name) => join(folder, name));
  writeFileSync(notes, '안녕 🙂');
  writeFileSync(picture, 'pixels');
  const tools = {
    read_text_file: { ...read, label: 'Open {path}', show: ({ content }) => ({ length: content.length }) },
    read_media_file: read,
    write_file: { allow: (_user, { path }) => path !== notes },
  };
  const files = { ...official('filesystem', folder), startMs, tools, except: ['move_file'] };
  const { user, model, offered, visitor } = await obedient({ access: 'public', mcp: { files } });

  expect(await stepOf(user.send(order('files__read_text_file', { path: notes })))).toMatchObject({
    source: 'mcp',
    description: `Open ${notes}`,
    output: { length: 5 },
  });
  expect(model.heard().at(-1)).toContain('안녕 🙂');

  const asked = await stepOf(user.send(order('files__write_file', { path: copy, content: 'x' })));
  expect([asked.state, asked.description, existsSync(copy)]).toEqual([
    'waiting',
    `Write File: ${copy}`,
    false,
  ]);
  await user.approve();
  expect(readFileSync(copy, 'utf8')).toBe('x');

  const refused = await stepOf(user.send(order('files__write_file', { path: notes, content: '' })));
  expect(refused.error.kind).toBe('permission_denied');
  const missing = await stepOf(user.send(order('files__read_text_file', { path: join(folder, 'no.txt') })));
  expect(missing.error.message).toContain('ENOENT');

  const media = await stepOf(user.send(order('files__read_media_file', { path: picture })));
  expect(await (await user.fetch('GET', `/v1/files/${media.images[0]}`)).text()).toBe('pixels');
  expect(JSON.stringify(media.output)).not.toContain(btoa('pixels'));

  // The server says that this one only reads.
  expect(await stepOf(user.send(order('files__list_directory', { path: folder })))).toMatchObject({
    risk: 'write',
    state: 'waiting',
  });
  expect(await offered()).not.toContain('files__move_file');
  expect(await offered(await visitor())).toEqual(['files__read_text_file', 'files__read_media_file']);
}, 60_000);

it('takes progress, structured content, images and a form from the "everything" server', async () => {
  vi.stubEnv('AGENT_RUN_CANARY', 'for the gateway alone');
  onTestFinished(() => void vi.unstubAllEnvs());
  const only = [
    'get-env',
    'get-sum',
    'get-structured-content',
    'get-tiny-image',
    'get-resource-links',
  ].concat('trigger-long-running-operation', 'trigger-elicitation-request');
  const tools = Object.fromEntries(only.map((name) => [name, read]));
  const all = { ...official('everything', 'stdio'), env: { GIVEN: '1' }, startMs, only, tools };
  const { user, offered } = await obedient({ mcp: { all } });
  const step = (tool, input) => stepOf(user.send(order(`all__${tool}`, input)));
  await expect.poll(() => offered(), { timeout: 20_000 }).toHaveLength(only.length);

  // macOS adds the first, and the tests' network guard the others.
  const added = /^(__CF|NODE_OPTIONS$|AGENT_RUN_TEST_(SERVERS|PROXY)$)/;
  const inherited = Object.keys((await step('get-env')).output).filter((name) => !added.test(name));
  expect(inherited.filter((name) => !/^(HOME|LOGNAME|PATH|SHELL|TERM|USER)$/.test(name))).toEqual(['GIVEN']);
  expect(await step('get-sum', { a: 2, b: 3 })).toMatchObject({
    description: 'Get Sum: 2, 3',
    output: 'The sum of 2 and 3 is 5.',
  });
  expect((await step('get-structured-content', { location: 'Chicago' })).output).toMatchObject({
    temperature: expect.any(Number),
  });
  expect((await step('get-tiny-image')).images).toHaveLength(1);
  expect((await step('get-resource-links', { count: 1 })).output).toContain('demo://');
  expect((await step('trigger-long-running-operation', { duration: 0.3, steps: 3 })).progress).toMatchObject({
    total: 3,
  });

  await user.start(order('all__trigger-elicitation-request'));
  const [question] = (await user.until(({ questions }) => questions[0])).questions;
  expect(question.prompt).toMatch(/^all: Please provide/);
  expect((await user.command({ type: 'reply', request: question.id, value: {} })).status).toBe(422);
  const done = await stepOf(user.do({ type: 'reply', request: question.id, value: { name: 'Ada' } }));
  expect(done.output).toContain('Name: Ada');
}, 60_000);
