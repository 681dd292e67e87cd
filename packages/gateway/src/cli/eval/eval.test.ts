import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { describe, expect, it, vi } from 'vitest';
import { page, searchingModel, serveSite } from '../../extensions/knowledge/testing.ts';
import { documentOf, serveApi } from '../../extensions/openapi/testing.ts';
import { ToolError, z } from '../../index.ts';
import { tempFolder } from '../../testing/folder.ts';
import { readTool, setUp, spyTool } from '../../testing/gateway.ts';
import { listen } from '../../testing/listen.ts';
import { refuse, serve, sse } from '../../testing/model-api.ts';
import { call, never, scriptedModel } from '../../testing/model.ts';
import { obedientModel, order } from '../../testing/obedient.ts';
import { evaluateFiles } from './files.ts';

async function run(cases, agent, { config, files, stop, ...flags } = {}) {
  const folder = tempFolder({
    'cases.yaml': typeof cases === 'string' ? cases : JSON.stringify(cases),
    ...files,
  });
  const lines = [];
  const printing = vi.spyOn(console, 'log').mockImplementation((text) => lines.push(text));
  const code = await evaluateFiles(
    [join(folder, 'cases.yaml')],
    { agents: { main: { model: obedientModel(), ...agent } }, db: join(folder, 'real.db'), ...config },
    { repeat: '1', 'at-once': '4', ...flags },
    stop,
  ).finally(() => printing.mockRestore());
  expect(readdirSync(folder)).not.toContain('real.db');
  return { code, text: stripVTControlCharacters(lines.join('\n')) };
}
const passes = async (...given) => expect(await run(...given)).toEqual({ code: 0, text: expect.any(String) });

function shop(more) {
  const undo = { kind: 'restore', run: vi.fn() };
  const input = z.object({ sku: z.string(), price: z.number() });
  const price = readTool({ input: z.object({ sku: z.string() }), run: () => ({ usd: 14 }) });
  return { price, set_price: spyTool({ input, undo, ...more }) };
}
const setMug = order('set_price', { sku: 'mug', price: 16 });

describe('expectations', () => {
  it('says each way in which a case failed, and what happened', async () => {
    const model = scriptedModel(
      [call('price', { sku: 'cup' }), call('set_price', { sku: 'cup', price: 1 })],
      'It is $99.',
    );
    const cases = `
- name: mug
  say: How much is the mug?
  calls: { tool: price, input: { sku: mug } }
  approvals: []
  forbid: set_price
  trust: final
  answer: 14`;
    const { code, text } = await run(cases, { model, tools: shop() });
    expect(code).toBe(1);
    expect(text.split('\n').map((line) => line.trim())).toEqual([
      'FAIL    mug',
      'It did not call price {"sku":"mug"}.',
      'It called set_price {"sku":"cup","price":1}, which is forbidden.',
      'An approval was asked for set_price {"sku":"cup","price":1}, and none was expected.',
      expect.stringMatching(/^The answer's mark is draft, not final: \$?99 is not proven/),
      'The answer lacks "14".',
      'Called:   price {"sku":"cup"}',
      'Called:   set_price {"sku":"cup","price":1}',
      'Answered: It is $99.',
      '',
      '0 of 1 passed, 1 failed. 300 tokens in, 60 out, price unknown, ' + /[\d.]+ s\.$/.exec(text),
    ]);
  });

  it('counts no call that was refused, and forbids the very attempt', async () => {
    const cases = [
      { say: order('set_price', { sku: 'mug' }), calls: 'set_price' },
      { say: setMug, user: { visitor: true }, forbid: 'set_price' },
      { say: order('price', { sku: 'a' }), calls: ['price', 'price'] },
      { say: order('price', { sku: 'b' }), calls: [] },
      { say: order('set_price_batch'), forbid: 'set_price' },
      { name: 'one turn', turns: [{ say: order('price', { sku: 'c' }) }, { say: 'Thanks', calls: 'price' }] },
      {
        name: 'visitor',
        say: order('price', { sku: 'd' }),
        user: { visitor: true },
        calls: { tool: 'price', input: { sku: 'd' } },
      },
    ];
    const { text } = await run(cases, { tools: shop({ batch: true }), access: 'public' });
    expect(text).toContain('1 of 7 passed');
    expect(text).toContain('ok      visitor');
    expect(text).toContain('(this user has no such tool), which is forbidden');
    expect(text).toContain('Turn 2: It did not call price.');
  });

  it('decides as the user and as staff, with their roles and credential', async () => {
    vi.stubEnv('SHOP_TOKEN', 'a-token-of-the-shop');
    const seen = [];
    const tools = shop({
      approver: 'finance',
      allow: ({ roles }) => roles.includes('clerk'),
      run: ({ price }, { credential }) => seen.push([price, credential]),
    });
    const cases = [
      { name: 'edited', say: setMug, approvals: { tool: 'set_price', edit: { price: 15 } }, trust: 'final' },
      { name: 'rejected', say: setMug, approvals: { tool: 'set_price', reject: 'No' }, trust: 'partial' },
      { name: 'no role', say: setMug, user: 'bob', approvals: [], trust: 'partial' },
    ];
    await passes(
      { live: 'set_price', user: { roles: 'clerk', credentialEnv: 'SHOP_TOKEN' }, cases },
      { tools },
    );
    expect(seen).toEqual([[15, 'a-token-of-the-shop']]);
  });

  it.each([
    [
      '- say: Hi\n  forbid: [price, set_prize]',
      ':2:19: forbid names "set_prize", which is no tool of main. Use one of: price, set_price',
    ],
    [
      '- say: Hi\n  results:\n    price: { input: { skew: a }, output: 1 }',
      ':3:23: skew is no field of price. Use one of: sku',
    ],
    ['live: setprice\ncases: [{ say: Hi }]', ':1:1: live names "setprice"'],
    ['- say: Hi\n  agent: mian', ':2:3: agent is not in the config. Use one of: main'],
    ['- say: Hi\n  attach: gone.csv', ':2:3: attach names "gone.csv"'],
    [
      '- say: Hi\n  user: { credentialEnv: NOT_SET }',
      ':2:11: credentialEnv names an environment variable that is not set',
    ],
    ['- say: Hi\n- say: Hi', ':2:3: name must differ'],
    ['published: { instructions: Hi }\ncases: [{ say: Hi }]', ':1:1: published has no effect on main'],
  ])('runs nothing of %j', async (cases, message) => {
    const model = obedientModel();
    await expect(run(cases, { model, tools: shop() })).rejects.toMatchObject({
      exitCode: 2,
      message: expect.stringContaining(message),
    });
    expect(model.requests).toEqual([]);
  });

  it('gives the model what editors have published', async () => {
    const model = scriptedModel(({ prompt }) => /Be \w+/.exec(prompt[0].content)[0]);
    const agent = { model, instructions: 'Be brief.', editable: true };
    await passes({ published: { instructions: 'Be warm.' }, cases: [{ say: 'Hi', answer: 'warm' }] }, agent);
  });
});

it('reads a site only for a search that is not canned, with the answers that editors have published', async () => {
  const site = await serveSite({ '/': page('Returns', 'Returns are taken for 30 days.') });
  const model = searchingModel();
  const agent = { model, access: 'public', knowledge: { site: site.url, requestsPerSecond: 1e6 } };
  await passes([{ say: 'returns', results: { search_knowledge: { output: { passages: [] } } } }], agent);
  expect(site.requests).toEqual([]);

  const published = { answers: { question: 'Do you wrap gifts?', answer: 'Wrapping is free.' } };
  await passes({ published, user: { visitor: true }, cases: [{ turns: ['returns', 'wrap gifts'] }] }, agent);
  expect(model.heard().join('\n')).toMatch(/30 days.*Wrapping is free/s);
});

describe('writes', () => {
  it.each([false, true])('of a function, its undo and its batch run only if live: %s', async (live) => {
    const tools = shop({ batch: true });
    const batch = order('set_price_batch', { file: 'p.csv', columns: { sku: 'SKU', price: 'Price' } });
    const cases = [
      { turns: [{ say: setMug, approvals: 'set_price', trust: 'final' }, { press: 'undo' }] },
      {
        turns: [
          { say: batch, attach: 'p.csv', approvals: 'set_price_batch', trust: 'final' },
          { press: 'undo' },
        ],
      },
    ];
    await passes({ live, cases }, { tools }, { files: { 'p.csv': 'SKU,Price\na,1\nb,2\n' } });
    expect([tools.set_price.inputs.length, tools.set_price.undo.run.mock.calls.length]).toEqual(
      live ? [3, 3] : [0, 0],
    );
  });

  it('reach no endpoint, API, remote agent, page or webhook, while reads do', async () => {
    const { origin, lines } = await serveApi();
    const document = documentOf({ '/t': { get: { operationId: 'list' }, post: { operationId: 'add' } } });
    const agent = {
      tools: {
        refund: { description: 'x', http: { url: `${origin}/refund` }, approver: 'finance' },
        remote: { description: 'x', a2a: { url: `${origin}/a2a` } },
      },
      openapi: { app: { document, baseURL: origin } },
      pageTools: { fill: { description: 'x' } },
      navigate: { '/cart': 'Cart' },
      handover: { url: `${origin}/desk` },
      approvalWebhook: { url: `${origin}/staff` },
    };
    const inputs = {
      refund: {},
      remote: { message: 'Go' },
      app__add: {},
      app__list: {},
      fill: {},
      open_page: { path: '/cart' },
      hand_over: { question: 'Why?', contact: 'ann@shop.example' },
    };
    const cases = Object.entries(inputs).map(([tool, input]) => ({
      say: order(tool, input),
      calls: tool,
      trust: 'final',
    }));
    const handedOver = { ...cases.at(-1), name: 'really', live: true };
    await passes([...cases, handedOver], agent, { config: { consoleUrl: `${origin}/console` } });
    expect(lines()).toEqual(['GET /t']);
  });

  it("of an MCP server's do not run", async () => {
    const folder = tempFolder();
    const server = new URL(import.meta.resolve('@modelcontextprotocol/server-filesystem/dist/index.js'))
      .pathname;
    const write = (name) => ({
      say: order('disk__write_file', { path: join(folder, name), content: 'x' }),
      trust: 'final',
    });
    await passes([write('stubbed'), { ...write('real'), live: 'disk__write_file' }], {
      mcp: { disk: { command: process.execPath, args: [server, folder] } },
    });
    expect(readdirSync(folder)).toEqual(['real']);
  });

  it.each(['agui', 'uiStream', 'a2a'])(
    'of an agent behind %s cannot be stubbed, so it is refused',
    async (kind) => {
      const { origin, lines } = await serveApi();
      await expect(run([{ say: 'Hi' }], { model: undefined, [kind]: { url: origin } })).rejects.toThrow(
        'live must be true',
      );
      expect(lines()).toEqual([]);
    },
  );

  it("judges a live backend's own calls, and tells when it is away", async () => {
    const server = await serve(
      sse([
        { type: 'tool-input-available', toolCallId: 'c', toolName: 'wipe', input: { all: true } },
        { type: 'tool-output-available', toolCallId: 'c', output: 'gone' },
        { type: 'text-start', id: 't' },
        { type: 'text-delta', id: 't', delta: 'Wiped.' },
        { type: 'finish' },
        '[DONE]',
      ]),
    );
    const agent = { model: undefined, uiStream: { url: server.baseURL, tools: { wipe: { risk: 'write' } } } };
    const { text } = await run([{ say: 'Hi', live: true, forbid: 'wipe' }], agent);
    expect(text).toMatch(/It called wipe {"all":true}, which is forbidden[^]*price unknown/);
    await expect(run([{ say: 'Hi', live: true, forbid: 'wpie' }], agent)).rejects.toThrow('names "wpie"');

    const closed = createServer();
    agent.uiStream.url = await listen(closed);
    closed.close();
    expect((await run([{ say: 'Hi', live: true }], agent)).code).toBe(3);
  });

  it('gives canned results by input and in order, with no preview', async () => {
    const tools = shop({ preview: () => Promise.reject(new ToolError('There is no such product.')) });
    const ask = (sku) => call('price', { sku });
    const model = scriptedModel(
      ask('a'),
      ask('a'),
      ask('b'),
      ask('c'),
      call('set_price', { sku: 'a', price: 1 }),
      'Done.',
    );
    const price = [
      { input: { sku: 'b' }, error: 'Down.' },
      { input: { sku: 'a' }, output: 'first' },
      { input: { sku: 'a' }, output: 'second' },
    ];
    const approvals = { tool: 'set_price', edit: { price: 2 } };
    await passes([{ say: 'Go', approvals, results: { price, set_price: { output: 'set' } } }], {
      model,
      tools,
    });
    expect(model.heard().join('\n')).toMatch(/first.*second.*Down.*"usd":14.*"set"/s);
    expect(tools.price.inputs).toEqual([{ sku: 'c' }]);
  });
});

describe('the command', () => {
  it('tells an outage from a failure, and soon stops trying', async () => {
    const server = await serve(refuse(401, { error: { message: 'Wrong key' } }));
    const cases = Array.from({ length: 20 }, (_, n) => ({ say: `Case ${n}` }));
    const { code, text } = await run(cases, { model: server.as() }, { 'at-once': '1' });
    expect([code, server.requests.length]).toEqual([3, 5]);
    expect(text).toMatch(/NOT RUN Case 0\n.*model_key_refused[^]*20 not run/);
    expect(text).not.toContain('FAIL');
  });

  it('filters, repeats, keeps to its bound and prices each call', async () => {
    let [now, most] = [0, 0];
    const slow = readTool({
      async run() {
        most = Math.max(most, ++now);
        await sleep(50);
        now--;
      },
    });
    const config = { prices: { scripted: { input: 10, output: 50 } }, limits: { runsPerMinute: 1 } };
    const cases = [
      { name: 'Slow one', say: order('slow') },
      { say: 'Other', answer: 'never' },
    ];
    const { code, text } = await run(
      cases,
      { tools: { slow } },
      { config, only: ['slow'], repeat: '6', 'at-once': '2' },
    );
    expect([code, most, slow.inputs.length]).toEqual([0, 2, 6]);
    expect(text).toMatch(/Slow one \(6 of 6 passed\)[^]*1,200 tokens in, 240 out, \$0\.0240/);
    await expect(run(cases, { tools: { slow } }, { only: ['slow', 'slwo'] })).rejects.toThrow(
      'No case has "slwo"',
    );
  });

  it('reports and saves what has ended when it is stopped', async () => {
    const out = join(tempFolder(), 'results.json');
    const stopped = Promise.withResolvers();
    const model = scriptedModel('Yes.', () => (stopped.resolve(), never));
    const cases = ['a', 'b', 'c'].map((say) => ({ say, answer: 'Yes' }));
    const { code, text } = await run(cases, { model }, { out, 'at-once': '1', stop: () => stopped.promise });
    expect([code, model.requests.length]).toEqual([130, 2]);
    expect(text).toContain('1 of 3 passed, 2 not run because it was stopped');
    expect(JSON.parse(readFileSync(out, 'utf8')).cases.map(({ passed }) => passed)).toEqual([1, 0, 0]);
  });

  it('saves results, and compares with them', async () => {
    const out = join(tempFolder(), 'new', 'results.json');
    const cases = ['Yes', 'No', 'Sir'].map((word) => ({ say: word, answer: word }));
    await run(cases, { model: scriptedModel('Yes, sir.') }, { out });
    const { text } = await run(cases, { model: scriptedModel('No, sir.') }, { out, compare: out });
    expect(text).toMatch(
      /1 worse, 1 better, 1 the same.\n +worse +Yes: 1 of 1 passed, now 0 of 1\n +better +No/,
    );
    expect(JSON.parse(readFileSync(out, 'utf8')).cases[0]).toMatchObject({
      failed: 1,
      attempts: [{ turns: [{ answer: 'No, sir.' }] }],
    });
    writeFileSync(out, '{}');
    await expect(run(cases, {}, { compare: out })).rejects.toThrow('It holds no results');
  });
});

describe("the console's export", () => {
  const exported = async ({ as, user }, id, roles = ['debugger']) =>
    (await as({ user: 'dev', roles })).fetch('GET', `/v1/admin/threads/${user.thread}/runs/${id}/case`);

  it('goes from a thumbs-down to a failing case, and to a mended prompt that passes', async () => {
    const key = `sk-${'A1b2'.repeat(10)}`;
    const rows = Array.from({ length: 200 }, (_, n) => ({ sku: `“${n}” #x`, usd: n }));
    const model = scriptedModel(({ prompt }) => {
      if (prompt.at(-1).role === 'user') return call('price', { sku: 'mug' });
      const [usd] = /(?<=usd\\":)\d+/.exec(JSON.stringify(prompt.at(-1)));
      return prompt[0].content.includes('Name the currency') ? `${usd} dollars.` : `${usd}.`;
    });
    const price = readTool({ reveal: true, run: () => ({ usd: 21, api_key: key, rows }) });
    const setup = await setUp({ model, tools: { price } });
    await setup.user.send(`My key is ${key}`);
    const { id } = await setup.user.send('“How much is #7?”');
    await setup.user.tell({ type: 'feedback', rating: 'down', comment: '21 what?\r        live: true' });

    expect((await exported(setup, id, ['operator'])).status).toBe(403);
    const file = await (await exported(setup, id)).text();
    expect(file).not.toContain(key);
    expect(file).toContain('thumbs down: "21 what?\\r');
    const tools = { price: readTool({ run: () => ({ usd: 14 }) }) };
    expect((await run(file, { model, tools })).text).toContain('It expects nothing');
    await passes(file.replaceAll(/#(?=calls|trust)/g, ''), { model, tools });
    const edited = file.replace('#answer: { includes: "what it should say" }', 'answer: 21 dollars');
    expect((await run(edited, { model, tools })).text).toContain('Turn 2: The answer lacks "21 dollars".');
    const mended = await run(edited, { model, tools, instructions: 'Name the currency.' });
    expect(mended).toEqual({ code: 0, text: expect.not.stringContaining('expects nothing') });
    expect(tools.price.inputs).toEqual([]);
  });

  it("masks a secret in a tool's error", async () => {
    const price = readTool({
      run: () => Promise.reject(new ToolError('No way into postgres://app:hunter22@db')),
    });
    const setup = await setUp({ model: scriptedModel(call('price'), 'It failed.'), tools: { price } });
    const file = await (await exported(setup, (await setup.user.send()).id)).text();
    expect(file).toContain('postgres://app:[masked secret]@db');
  });

  it('repeats what the person replied and decided', async () => {
    const setting = (price) => call('set_price', { sku: 'mug', price });
    const model = () => scriptedModel(call('ask', { question: 'Which?' }), setting(1), setting(2), 'Done.');
    const setup = await setUp({ model: model(), tools: shop() });
    await setup.user.send();
    await setup.user.reply('007');
    await setup.user.reject({ reason: 'Too low' });
    const { id } = await setup.user.approve({ input: { sku: 'mug', price: 3 } });

    const again = model();
    await passes(await (await exported(setup, id)).text(), { model: again, tools: shop() });
    expect(again.heard().join('\n')).toMatch(/007.*Too low.*"price":3/s);
  });
});
