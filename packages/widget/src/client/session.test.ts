import { expect } from '@open-wc/testing';
import { hang, networkError, refusal, tokenFor, until } from '../testing/fake-gateway.ts';
import { codeOf, gateway, openPage, useGateway } from '../testing/sessions.ts';

useGateway();

const stored = () => JSON.stringify([localStorage, sessionStorage]);
const bearers = (ending) =>
  gateway.requests(ending).map(({ headers }) => headers.get('authorization')?.slice(7));

async function annAtWork(settings) {
  const page = openPage(settings);
  await page.send('Ann’s question');
  await until(() => page.now.thread.runs.length);
  page.now.controls.keepDraft('Ann’s draft');
  return page;
}

async function expectNothingOfAnn(page) {
  await until(() => !page.now.loading && page.now.thread.runs.length === 0);
  expect(page.draft).to.equal('');
  expect((await page.now.controls.threads.list({})).threads).to.be.empty;
}

describe('two users of one browser', () => {
  it('share nothing across page loads, and each finds their own again', async () => {
    (await annAtWork()).session.close();
    await expectNothingOfAnn(openPage({ token: tokenFor('bob') }));
    await expectNothingOfAnn(openPage({ getToken: () => null }));
    const again = openPage();
    await until(() => again.now.thread.runs.length);
    expect(again.draft).to.equal('Ann’s draft');
  });

  for (const [who, token] of Object.entries({
    'another user': tokenFor('bob'),
    'no one': '',
    'an opaque one': 'bob',
  })) {
    it(`share nothing when the token changes to ${who} in a live page`, async () => {
      const page = await annAtWork();
      page.session.configure({ ...page.settings, token });
      await expectNothingOfAnn(page);
      expect(gateway.openStreams).to.equal(0);
    });
  }

  it('share nothing when the site’s cookie changed while the tab was hidden', async () => {
    let answer = () => Response.json({ token: tokenFor('ann') });
    gateway.intercept = ({ path }) => (path === '/agent-token' ? answer() : undefined);
    const page = await annAtWork({ tokenUrl: '/agent-token' });
    answer = () => new Response(null, { status: 401 });
    document.dispatchEvent(new Event('visibilitychange'));
    await until(() => page.now.error?.failure.code === 'sign_in_required');
    expect([page.now.thread.runs, page.draft]).to.deep.equal([[], '']);
  });

  it('never send one’s message with the other’s token', async () => {
    let token = tokenFor('ann');
    const page = await annAtWork({ getToken: () => token });
    gateway.expired.add(token);
    token = tokenFor('bob');
    expect(await codeOf(page.send('Ann’s secret'))).to.equal('cancelled');
    expect(bearers('/commands')).not.to.include(token);
    await expectNothingOfAnn(page);
  });
});

describe('a signed-in user', () => {
  it('keeps the run and its stream when the token is renewed', async () => {
    const page = await annAtWork();
    page.session.configure({ ...page.settings, token: tokenFor('ann') });
    gateway.thread.answer('Hello');
    await until(() => page.now.thread.runs[0].ended);
    expect(page.draft).to.equal('Ann’s draft');
    expect(gateway.requests('/events')).to.be.empty;
  });

  it('stays one user when an opaque token changes, and is no one’s while that cannot be told', async () => {
    const page = await annAtWork({ token: 'ann:1' });
    page.session.configure({ ...page.settings, token: 'ann:2' });
    await page.session.identified();
    expect([page.draft, page.now.thread.runs.length]).to.eql(['Ann’s draft', 1]);
    gateway.intercept = networkError;
    page.session.configure({ ...page.settings, token: 'bob:1' });
    await page.session.identified();
    expect([page.draft, page.now.thread.runs.length]).to.eql(['', 0]);
  });

  it('has no token in storage', async () => {
    for (const token of [tokenFor('ann'), 'opaque-secret']) {
      await annAtWork({ token });
      expect(stored()).to.include('Ann’s draft').and.not.include(token);
    }
  });

  it('is told of an expired token that cannot be renewed, and goes on with a new one', async () => {
    const page = await annAtWork();
    gateway.expired.add(page.settings.token);
    expect(await codeOf(page.send('More'))).to.equal('token_expired');
    page.session.configure({ ...page.settings, token: tokenFor('ann') });
    expect(await codeOf(page.send('More'))).to.equal('accepted');
  });

  it('is not asked for a token on each render of a framework', async () => {
    let calls = 0;
    const render = () => () => (calls++, tokenFor('ann'));
    const page = await annAtWork({ getToken: render() });
    for (let count = 0; count < 50; count++) page.session.configure({ ...page.settings, getToken: render() });
    await page.session.identified();
    expect(calls).to.be.at.most(3);
    expect(page.draft).to.equal('Ann’s draft');
  });
});

describe('a visitor', () => {
  it('gets a token only on writing, and is the same one in each widget and on the next page', async () => {
    const [first, second] = [openPage({ token: '' }), openPage({ token: '' })];
    await until(() => first.now.agent && second.now.agent);
    expect(gateway.seen.map(({ path }) => path)).to.deep.equal(['/v1/agents', '/v1/agents']);
    await Promise.all([first.send('One'), second.send('Two')]);
    const next = openPage({ token: '' });
    await until(() => next.now.thread.runs.length);
    expect(gateway.requests('/visitors')).to.have.length(1);
  });

  it('is renewed as the same visitor halfway through the token’s life', async () => {
    const now = Date.now() / 1000;
    const old = tokenFor('visitor-7', { iat: now - 100, exp: now + 10 });
    gateway.intercept = ({ path, headers }) =>
      path === '/v1/visitors' && !headers.has('authorization') ? Response.json({ token: old }) : undefined;
    const page = openPage({ token: '' });
    await page.send('One');
    await page.send('Two');
    expect(bearers('/visitors')).to.deep.equal([undefined, old]);
    expect(gateway.thread.events).to.have.length(2);
  });

  it('becomes a new one when the token has expired', async () => {
    const page = await annAtWork({ token: '' });
    gateway.expired.add(bearers('/commands')[0]);
    page.now.controls.open();
    await page.send('Again');
    expect(gateway.thread.user).to.equal('visitor-2');
  });

  it('keeps the draft when the page hands over a token late', async () => {
    const page = openPage({ token: '' });
    await until(() => !page.now.loading);
    page.now.controls.keepDraft('Typed early');
    page.session.configure({ ...page.settings, token: tokenFor('ann') });
    await page.session.identified();
    expect(page.draft).to.equal('Typed early');
  });
});

describe('a mistake in the setup shows before anyone types', () => {
  const page404 = () => new Response('<h1>Not found</h1>', { status: 404 });
  const mistakes = [
    ['agent_missing', { agent: '' }],
    ['unknown_agent', { agent: 'helpr' }],
    ['agent_unavailable', { agent: 'analyst', token: '' }],
    ['thread_invalid', { thread: 'short' }],
    ['get_token_failed', { getToken: () => Promise.reject(new Error('no')) }],
    ['get_token_failed', { getToken: () => new Promise(() => {}) }],
    ['token_url_failed', { tokenUrl: '/agent-token' }, page404],
    ['unreachable', {}, networkError],
    ['unreachable', {}, hang],
    ['not_a_gateway', {}, page404],
    ['origin_not_allowed', {}, () => refusal(403, 'origin_not_allowed')],
  ];
  for (const [code, settings, intercept] of mistakes) {
    it(code, async () => {
      gateway.intercept = intercept;
      const page = openPage(settings, code === 'unreachable' || settings.getToken ? { reply: 20 } : {});
      await until(() => page.now.error && !page.now.loading);
      expect(page.errors.map(({ failure }) => failure.code)).to.deep.equal([code]);
    });
  }
});
