import { trialPrefix, withChanges, changesBetween } from '@agent-run/protocol';
import { decodeJwt } from 'jose/jwt/decode';
import { describe, expect, inject, it, onTestFinished, vi } from 'vitest';
import { routesOf } from '../../../core/host.ts';
import { allRoutes } from '../../../core/http/openapi.ts';
import { signClaims } from '../../../core/identity/tokens.ts';
import { isEditable } from '../../../shared/editable.ts';
import { Client, lastingDatabase, readTool, secret, setUp, spyTool } from '../../../testing/gateway.ts';
import { call, scriptedModel } from '../../../testing/model.ts';
import { extensions } from '../../index.ts';

const path = '/v1/admin/agents/main/content';
const shop = 'https://shop.example';
const blog = {
  secret: 'the-secret-of-the-blog-0123456789',
  agents: ['main'],
  roles: ['editor'],
  origins: ['https://blog.example'],
};
const answer = (id, text = 'Yes.') => ({ id, question: `About ${id}?`, answer: text });

/** What the console does. */
function desk(client) {
  const read = async () => (await client.request('GET', path)).body;
  const patch = (...changes) => client.request('PATCH', path, { changes });
  const act = async (action, body) =>
    client.request('POST', `${path}/${action}`, { revision: (await read()).revision, ...body });
  async function set(fields) {
    const { draft } = await read();
    return patch(...changesBetween(draft, { ...draft, ...fields }));
  }
  return {
    client,
    read,
    patch,
    act,
    set,
    publish: async (fields) => (await set(fields), act('publish')),
    history: async (query = '') => (await client.request('GET', `${path}/versions${query}`)).body,
    trial: (stage) => new Client(client.gateway, trialPrefix(stage) + client.token),
  };
}

async function withEditor(agent = {}, config = {}) {
  const model = agent.model ?? scriptedModel('Hello.');
  const setup = await setUp(
    { model, access: 'public', editable: true, instructions: 'From the config.', ...agent },
    { origins: [shop], ...config },
  );
  const editorAs = async (options) => desk(await setup.as({ roles: ['editor'], ...options }));
  return {
    ...setup,
    model,
    editorAs,
    ann: await editorAs({ user: 'ann' }),
    /** The instructions that the model gets for this caller. */
    async toldFor(client) {
      await client.fresh().send();
      return model.requests.at(-1).prompt[0].content;
    },
  };
}

const listed = async (client) => (await client.request('GET', '/v1/agents')).body.agents[0];

describe('a draft', () => {
  it('reaches only its trial, until it is published', async () => {
    const { ann, visitor, user, gateway, toldFor } = await withEditor();
    const words = { greeting: 'Welcome', starters: ['Opening hours?'] };
    await ann.set({ instructions: 'From the editor.', ...words });

    for (const client of [await visitor(), user, ann.client, ann.trial('live')]) {
      expect(await toldFor(client)).toMatch(/From the config/);
      expect(await listed(client)).not.toHaveProperty('greeting');
    }
    expect(await toldFor(ann.trial('draft'))).toMatch(/From the editor/);
    expect(await listed(ann.trial('draft'))).toMatchObject(words);

    await ann.act('publish');
    const told = await toldFor(await visitor());
    expect(told).toMatch(/From the editor/);
    expect(told).not.toMatch(/From the config/);
    expect(await listed(new Client(gateway))).toMatchObject(words);
  });

  it('can be tried by editors only', async () => {
    const { user, visitor, gateway } = await withEditor();
    for (const { token } of [user, await visitor()]) {
      const reply = await new Client(gateway, trialPrefix('draft') + token).request('GET', '/v1/agents');
      expect(reply.status).toBe(401);
    }
  });

  it('follows instructions that are a function, which the editor does not see', async () => {
    const { ann, user, toldFor } = await withEditor({ instructions: ({ id }) => `You help ${id}.` });
    expect((await ann.publish({ instructions: 'Be brief.' })).body).not.toHaveProperty('instructions');
    expect(await toldFor(user)).toContain('You help u1.\n\nBe brief.');
  });

  it('is published to a gateway that starts later, or runs beside this one', async () => {
    const db = await lastingDatabase();
    const first = await withEditor({}, { db });
    await first.ann.publish({ greeting: 'One' });
    if (!inject('postgres')) await first.gateway.close();
    const second = await withEditor({}, { db });
    expect((await listed(second.user)).greeting).toBe('One');
    await (inject('postgres') ? first : second).ann.publish({ greeting: 'Two', instructions: 'Anew.' });
    expect((await listed(second.user)).greeting).toBe('Two');
    expect(await second.toldFor(second.user)).toMatch(/Anew/);
  });
});

describe('a trial', () => {
  it.each(['live', 'draft'])('of %s shows a write and never runs it', async (stage) => {
    const tools = { asks: spyTool(), silent: spyTool({ approval: 'never' }) };
    const model = scriptedModel([call('silent'), call('asks')], 'Done.');
    const { ann } = await withEditor({ model, tools, access: 'signed-in' });
    const trial = ann.trial(stage);
    await trial.send();
    const run = await trial.approve();
    expect(run.steps.map(({ error }) => error?.code)).toEqual(['only_trial', 'only_trial']);
    expect([tools.asks.inputs, tools.silent.inputs]).toEqual([[], []]);
  });

  it("has a visitor's tools on a public agent, and none that would trouble staff", async () => {
    const tools = {
      look: readTool(),
      refund: spyTool(),
      subscribe: spyTool({ visitors: true }),
      escalate: readTool({ approver: 'finance' }),
    };
    const { ann, model } = await withEditor({ tools });
    await ann.trial('draft').send();
    const offered = model.requests[0].tools.map(({ name }) => name);
    expect(offered.filter((name) => name in tools).toSorted()).toEqual(['look', 'subscribe']);
  });

  it('gives no agent and no tool that the editor lacks', async () => {
    const payroll = readTool({ allow: ({ roles }) => roles.includes('hr') });
    const closed = { model: scriptedModel('No.'), editable: true, allow: () => false };
    const { ann } = await withEditor(
      { model: scriptedModel(call('payroll'), 'Done.'), tools: { payroll } },
      { agents: { closed } },
    );
    expect((await ann.trial('draft').send()).steps[0].error.code).toBe('not_allowed');
    expect(payroll.inputs).toEqual([]);
    expect((await ann.trial('draft').command({ type: 'send', agent: 'closed', text: 'Go' })).status).toBe(
      403,
    );
  });

  it('counts in no measure, and ends when its editor is revoked', async () => {
    const { ann, as, gateway } = await withEditor();
    await ann.trial('draft').send();
    const operator = await as({ user: 'op', roles: ['operator'] });
    expect((await operator.request('GET', '/v1/admin/measures')).body.total.runs).toBe(0);
    await gateway.revokeUser('ann');
    expect((await ann.trial('draft').request('GET', '/v1/agents')).body.error.code).toBe('token_revoked');
  });
});

describe('two editors', () => {
  it('keep both changes to different parts, and the first to the same part', async () => {
    const { ann, editorAs } = await withEditor();
    const bo = await editorAs({ user: 'bo' });
    await Promise.all([
      ann.patch({ part: 'greeting', to: 'Ann’s' }, { part: 'answer:a', to: answer('a') }),
      bo.patch({ part: 'starters', from: [], to: ['Bo’s'] }, { part: 'answer:b', to: answer('b') }),
    ]);
    const { body } = await bo.patch(
      { part: 'greeting', to: 'Bo’s' },
      { part: 'answer:a', from: answer('a', 'Older.') },
    );
    expect(body.draft).toMatchObject({ greeting: 'Ann’s', starters: ['Bo’s'] });
    expect(body.draft.answers.map(({ id }) => id).toSorted()).toEqual(['a', 'b']);
  });

  it.each(['publish', 'discard', 'restore'])(
    'cannot %s over a change that they have not seen',
    async (action) => {
      const { ann, editorAs } = await withEditor();
      const { revision } = (await ann.publish({ greeting: 'One' })).body;
      const after = (await (await editorAs({ user: 'bo' })).set({ greeting: 'Half a thou' })).body;
      const reply = await ann.act(action, { revision, version: action === 'restore' ? 0 : undefined });
      expect([reply.status, reply.body.error.code]).toEqual([409, 'content_changed']);
      expect(await ann.read()).toEqual(after);
    },
  );

  it('make one version when they publish at once', async () => {
    const { ann } = await withEditor();
    const { revision } = (await ann.set({ greeting: 'One' })).body;
    const replies = await Promise.all([1, 2, 3].map(() => ann.act('publish', { revision })));
    expect(replies.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([200, 409, 409]);
    expect((await ann.history()).versions).toHaveLength(1);
  });
});

describe('the history', () => {
  it('says what each version changed, and going back keeps what is not published yet', async () => {
    const { ann, user } = await withEditor();
    await ann.publish({ greeting: 'One', answers: [answer('a')] });
    await ann.publish({ greeting: 'Two', starters: ['Second?'] });
    await ann.set({ starters: ['Unpublished?'] });
    const { draft, live, version } = (await ann.act('restore', { version: 1 })).body;
    expect([version, live.greeting, live.starters]).toEqual([3, 'One', []]);
    expect(draft).toMatchObject({ greeting: 'One', starters: ['Unpublished?'] });

    const { versions } = await ann.history();
    expect(versions).toMatchObject([
      { version: 3, restored: 1, name: 'ann' },
      { version: 2 },
      { version: 1 },
    ]);
    expect(versions[1].changes).toContainEqual({ part: 'greeting', from: 'One', to: 'Two' });
    const blank = { starters: [], sources: [], excluded: [], answers: [] };
    expect(versions.reduceRight((content, { changes }) => withChanges(content, changes), blank)).toEqual(
      live,
    );

    await ann.act('restore', { version: 0 });
    expect(await listed(user)).not.toHaveProperty('greeting');
    expect((await ann.act('discard')).body.draft).toEqual(blank);
  });

  it('holds the latest 100 versions, in pages', async () => {
    const { ann } = await withEditor();
    for (let n = 1; n <= 103; n++) {
      const from = n > 1 ? `${n - 1}` : undefined;
      const { revision } = (await ann.patch({ part: 'greeting', from, to: `${n}` })).body;
      await ann.client.request('POST', `${path}/publish`, { revision });
    }
    const versions = [];
    for (let query = ''; query !== undefined;) {
      const page = await ann.history(query);
      versions.push(...page.versions);
      query = page.next && `?before=${page.next}`;
    }
    expect(versions.map(({ version }) => version)).toEqual(Array.from({ length: 100 }, (_, n) => 103 - n));
    expect(versions.at(-1).changes).toEqual([{ part: 'greeting', from: '3', to: '4' }]);
    expect((await ann.act('restore', { version: 1 })).body.error.code).toBe('unknown_version');
  });

  it('is audited without its text, and loses the name of an editor who is erased', async () => {
    const { ann, as, editorAs } = await withEditor();
    await ann.set({ greeting: 'WORDS' });
    await ann.publish({ greeting: 'WORDS, and more' });
    await ann.set({ answers: [answer('a', 'WORDS')] });
    await ann.act('discard');
    await ann.act('restore', { version: 0 });
    const operator = await as({ user: 'op', roles: ['operator'] });
    const { entries } = (await operator.request('GET', '/v1/admin/audit')).body;
    expect(
      entries.toReversed().map(({ action, actor, agent, content }) => [action, actor.id, agent, content]),
    ).toEqual([
      ['content.changed', 'ann', 'main', { parts: ['greeting'] }],
      ['content.published', 'ann', 'main', { parts: ['greeting'], version: 1 }],
      ['content.changed', 'ann', 'main', { parts: ['answers'] }],
      ['content.discarded', 'ann', 'main', { parts: ['answers'] }],
      ['content.restored', 'ann', 'main', { parts: ['greeting'], version: 2, restored: 0 }],
    ]);
    expect(JSON.stringify(entries)).not.toContain('WORDS');

    await operator.request('DELETE', '/v1/admin/users/ann');
    const { versions } = await (await editorAs({ user: 'bo' })).history();
    expect(versions.map(({ name }) => name)).toEqual([undefined, undefined]);
  });
});

describe('an editor', () => {
  const model = scriptedModel('Hello.');
  const answering = { model, access: 'public', knowledge: { site: shop } };
  it.each([
    ['a public agent that only answers', true, answering],
    ['one that hands over too', true, { ...answering, handover: true, tools: undefined }],
    ['one that says no', false, { ...answering, editable: false }],
    ['one for signed-in users', false, { ...answering, access: undefined }],
    ['one with tools', false, { ...answering, tools: { refund: spyTool() } }],
    ['one with an MCP server', false, { ...answering, mcp: { crm: { url: shop } } }],
    ['a public agent that knows no site', false, { model, access: 'public' }],
    ['an internal agent that says yes', true, { model, tools: { refund: spyTool() }, editable: true }],
    ['another backend, whatever it says', false, { agui: { url: shop }, editable: true }],
  ])('may edit %s: %s', (_, expected, agent) => expect(isEditable(agent)).toBe(expected));

  it('finds no agent that is not meant for them, and its content stops counting', async () => {
    const db = await lastingDatabase();
    const before = await withEditor({}, { db });
    await before.ann.publish({ instructions: 'From the editor.' });
    await before.gateway.close();
    const { ann, user, toldFor } = await withEditor({ editable: undefined }, { db });
    expect((await ann.client.request('GET', '/v1/admin/content')).body.agents).toEqual([]);
    expect((await ann.patch({ part: 'greeting', to: 'Hi' })).status).toBe(404);
    expect(await toldFor(user)).toMatch(/From the config/);
  });

  it('changes a shared agent for their own site only', async () => {
    const other = { model, editable: true };
    const { ann, editorAs, gateway, user, toldFor } = await withEditor(
      {},
      { sites: { blog }, agents: { other } },
    );
    const blogger = await editorAs({ user: 'ann', site: 'blog', secret: blog.secret });
    await blogger.publish({ greeting: 'The blog', instructions: 'For the blog.' });
    const onPage = (Origin) => Object.assign(new Client(gateway), { headers: { Origin } });
    expect((await listed(onPage(blog.origins[0]))).greeting).toBe('The blog');
    expect(await listed(onPage(shop))).not.toHaveProperty('greeting');
    expect(await toldFor(user)).toMatch(/From the config/);
    expect((await ann.read()).version).toBe(0);
    expect((await blogger.client.request('GET', '/v1/admin/agents/other/content')).status).toBe(404);
    expect((await blogger.set({ sources: [shop] })).body.error.code).toBe('source_not_allowed');
  });

  it.each([
    ['tools', { refund: {} }],
    ['access', 'public'],
    ['__proto__', { editable: true }],
    ['greeting', 'x'.repeat(201)],
    ['starters', undefined],
    ['answer:a', answer('b')],
    ['answer:a', answer('a', ' ')],
    ['answer:a', { ...answer('a'), url: 'javascript:alert(1)' }],
    ['sources', ['https://shop.example.org/']],
    ['sources', ['http://shop.example/']],
    ['sources', ['https://ann:pw@shop.example/']],
    ['sources', ['file:///notes']],
  ])('cannot set %s to a wrong value (%#)', async (part, to) => {
    const { ann } = await withEditor({}, { origins: [shop, '*'] });
    expect((await ann.patch({ part, from: part === 'sources' ? [] : undefined, to })).status).toBe(400);
    expect((await ann.read()).revision).toBe(0);
  });

  it('gets the hand-overs of a public agent, and none from an internal one or from a trial', async () => {
    const asking = (question) =>
      scriptedModel(({ prompt }) =>
        prompt.at(-1).role === 'user' ? call('hand_over', { question, contact: 'sam@example.com' }) : 'Done.',
      );
    const { ann, user, as } = await withEditor(
      { model: asking('Public'), handover: true },
      { agents: { hr: { model: asking('Internal'), handover: true } } },
    );
    for (const [client, agent] of [
      [user, 'main'],
      [user.fresh(), 'hr'],
      [ann.trial('draft'), 'main'],
    ]) {
      await client.do({ type: 'send', agent, text: 'A person, please' });
      await client.approve();
    }
    const inboxOf = async (client) => (await client.request('GET', '/v1/admin/handovers')).body;
    const { handovers } = await inboxOf(await as({ user: 'op', roles: ['operator'] }));
    expect(handovers.map(({ question }) => question).toSorted()).toEqual(['Internal', 'Public']);
    expect(await inboxOf(ann.client)).toMatchObject({ open: 1, handovers: [{ question: 'Public' }] });
    const { id } = handovers.find(({ agent }) => agent === 'hr');
    expect((await ann.client.request('PATCH', `/v1/admin/handovers/${id}`, { done: true })).status).toBe(404);
  });

  it('reads no conversation on any route, with their token or a trial', async () => {
    const setup = await withEditor({
      model: scriptedModel(call('look'), ['PRIVATE answer', call('refund', { why: 'PRIVATE input' })]),
      tools: { look: readTool({ run: () => 'PRIVATE result' }), refund: spyTool({ approver: 'finance' }) },
    });
    const { ann, user } = setup;
    await user.send('PRIVATE goal');
    const values = { thread: user.thread, run: 'r1', step: 's1', agent: 'main', user: 'u1' };
    const routes = await allRoutes(routesOf(extensions));
    expect(routes.filter(([key]) => key.includes('/v1/admin/')).length).toBeGreaterThan(20);
    for (const [key] of routes) {
      const [method, template] = key.split(' ');
      if (template.startsWith('/v1/me')) continue;
      const address = template.replace(/\{(\w+)\}/g, (_, name) => values[name] ?? 'none');
      for (const client of [ann.client, ann.trial('draft')]) {
        const response = await client.fetch(method, address, method === 'GET' ? undefined : {});
        expect([key, await response.text()]).toEqual([key, expect.not.stringContaining('PRIVATE')]);
      }
    }
    expect((await user.run()).goal).toBe('PRIVATE goal');
  });
});

describe('a sign-in link', () => {
  const claims = { sub: 'ann', aud: 'agent-run', roles: ['editor', 'operator'], name: 'Ann Lee' };
  const trade = (gateway, token) => new Client(gateway, token).request('POST', '/v1/admin/session');

  it("is traded once, for an editor's token that outlasts it and cannot be traded again", async () => {
    const { gateway, logs } = await withEditor({}, { sites: { blog } });
    const link = await signClaims({ ...claims, iss: 'blog', console_session: 3600 }, blog.secret, 60);
    const { token } = (await trade(gateway, link)).body;
    expect(decodeJwt(token)).toMatchObject({ iss: 'blog', roles: ['editor'] });
    expect((await trade(gateway, link)).body.error.code).toBe('link_used');
    expect((await trade(gateway, token)).status).toBe(400);

    vi.setSystemTime(Date.now() + 600_000);
    onTestFinished(() => vi.useRealTimers());
    expect((await trade(gateway, link)).body.error.code).toBe('token_expired');
    const { body } = await desk(new Client(gateway, token)).publish({ greeting: 'Hi' });
    expect(body.published.name).toBe('Ann Lee');
    expect(JSON.stringify(logs)).not.toContain(link);
  });

  it('gives twelve hours at most, and no other role', async () => {
    const { gateway } = await withEditor();
    const link = await signClaims({ ...claims, console_session: 1e9 }, secret, 60);
    const { exp, iat, roles } = decodeJwt((await trade(gateway, link)).body.token);
    expect(exp - iat).toBeLessThanOrEqual(12 * 3600 + 1);
    expect(roles).toEqual(['editor']);
  });
});
