import { expect } from '@open-wc/testing';
import { hang, networkError, refusal, until } from '../testing/fake-gateway.ts';
import { codeOf, gateway, openPage, useGateway } from '../testing/sessions.ts';

useGateway();

const onCommands = (answer) => {
  gateway.intercept = (request, serve) => (request.body?.type ? answer(request, serve) : undefined);
};
const goals = (page) => page.now.thread.runs.map(({ goal }) => goal);
const loseReply = (request, serve) => (serve(), networkError());

async function reload(page, settings) {
  page.session.close();
  const next = openPage(settings);
  await until(() => !next.now.loading);
  return next;
}

describe('a message', () => {
  it('shows at once, and exactly once at every moment after', async () => {
    const page = openPage();
    const accepted = page.send('Hi');
    expect(page.now.pending).to.have.length(1);
    const from = page.states.length;
    expect(await accepted).to.deep.equal({ seq: 1 });
    await until(() => page.now.pending.length === 0);
    for (const { pending, thread } of page.states.slice(from))
      expect(pending.length + thread.runs.length).to.equal(1);
  });

  it('keeps its id when its reply is lost, and so starts one run', async () => {
    let lost = 2;
    onCommands((request, serve) => (lost-- > 0 ? loseReply(request, serve) : undefined));
    await openPage().send('Hi');
    expect(gateway.requests('/commands')).to.have.length(3);
    expect(gateway.thread.events).to.have.length(1);
  });

  it('keeps its id when the person sends it again', async () => {
    onCommands(loseReply);
    const page = openPage();
    expect(await codeOf(page.send('Hi'))).to.equal('unreachable');
    gateway.intercept = undefined;
    await page.send(page.draft);
    expect(gateway.thread.events).to.have.length(1);
  });

  it('stays out of the composer if it is an edit, and lends its id only to the same edit', async () => {
    const page = openPage();
    await page.send('One');
    const edit = { type: 'send', text: 'Two', edit: true, run: 'r1' };
    const ids = [];
    onCommands(networkError);
    for (const intent of [edit, edit, { type: 'send', text: 'Two' }]) {
      expect(page.draft).to.equal('');
      const sent = page.session.command(intent);
      ids.push(page.now.pending.at(-1).id);
      await codeOf(sent);
    }
    expect(ids.map((id) => id === ids[0])).to.eql([true, true, false]);
  });

  it('leaves the composer again if it turns out to have arrived', async () => {
    const page = openPage();
    await page.send('One');
    gateway.thread.answer('Done');
    await until(() => page.now.connection === 'idle');
    onCommands(loseReply);
    await codeOf(page.send('Two'));
    await until(() => goals(page).length === 2);
    expect(page.draft).to.equal('');
    expect(page.now.error).to.equal(undefined);
  });

  const failures = {
    unreachable: hang,
    too_large: () => new Response('<h1>nginx</h1>', { status: 413 }),
    rate_limited: () => refusal(429, 'rate_limited'),
    sign_in_required: () => refusal(403, 'sign_in_required'),
    not_a_gateway: () => new Response('<p>Home</p>', { headers: { 'content-type': 'text/html' } }),
  };
  for (const [code, answer] of Object.entries(failures)) {
    it(`returns to the composer on ${code}, before what was typed since`, async () => {
      onCommands(answer);
      const page = openPage({}, answer === hang ? { reply: 200 } : {});
      const sent = codeOf(page.send('First'));
      page.now.controls.keepDraft('Second');
      expect(await sent).to.equal(code);
      expect(page.draft).to.equal('First\n\nSecond');
      expect(page.now.pending).to.be.empty;
      const next = await reload(page);
      expect(next.draft).to.equal('First\n\nSecond');
      expect(next.now.error).to.equal(undefined);
    });
  }

  it('returns to the composer when the page was closed with it on its way', async () => {
    onCommands(hang);
    const page = openPage();
    const sent = codeOf(page.send('Hi'));
    await until(() => gateway.requests('/commands').length);
    const next = await reload(page);
    expect(await sent).to.equal('cancelled');
    expect(next.draft).to.equal('Hi');
    expect(next.now.error.failure.code).to.equal('not_delivered');
  });

  it('does not return if it arrived before the page was closed', async () => {
    onCommands((request, serve) => (serve(), hang(request)));
    const page = openPage();
    void codeOf(page.send('Hi'));
    await until(() => gateway.threads.size);
    const next = await reload(page);
    expect(goals(next)).to.deep.equal(['Hi']);
    expect(next.draft).to.equal('');
  });

  it('returns to the composer when Stop hands it back, also after a reload', async () => {
    const page = openPage();
    await Promise.all([page.send('Go'), page.send('And this'), page.send('And that')]);
    const next = await reload(page);
    await next.session.command({ type: 'stop' });
    await until(() => next.draft);
    expect(next.draft).to.equal('And this\n\nAnd that');
    next.now.controls.keepDraft('');
    expect((await reload(next)).draft).to.equal('');
  });

  it('is still delivered when the person moves to another thread', async () => {
    const page = openPage();
    const sent = page.send('Hi');
    page.now.controls.open();
    await sent;
    expect(gateway.thread.title).to.equal('Hi');
    expect(goals(page)).to.be.empty;
  });
});

describe('a thread', () => {
  it('comes back after a reload with its open approval and its draft', async () => {
    const page = openPage();
    await page.send('Refund it');
    gateway.thread.ask();
    page.now.controls.keepDraft('Half a thou');
    const next = await reload(page);
    expect(next.draft).to.equal('Half a thou');
    await next.session.command({ type: 'approve', approval: 'a1' });
    await until(() => next.now.thread.runs[0].approvals[0].decision === 'approved');
  });

  it('catches up when a decision is refused because someone was quicker', async () => {
    const page = openPage();
    await page.send('Refund it');
    gateway.thread.ask();
    await until(() => page.now.connection === 'idle');
    gateway.thread.emit({ type: 'run.finished', reason: 'stopped' });
    const intent = { type: 'approve', approval: 'a1' };
    expect(await codeOf(page.session.command(intent))).to.equal('conflict');
    await until(() => page.now.thread.runs[0].ended);
    expect(page.now.error.intent).to.include(intent);
  });

  it('names the run that a retry was meant for', async () => {
    const page = openPage();
    await page.send('Hi');
    await until(() => page.now.pending.length === 0);
    await codeOf(page.session.command({ type: 'retry' }));
    expect(gateway.requests('/commands')[1].body.run).to.equal('r1');
  });

  it('opens at its end, and loads earlier runs on demand', async () => {
    const thread = gateway.add('ann');
    for (let run = 1; run <= 25; run++) thread.emit({ type: 'run.started', goal: `${run}` }).answer('Done');
    const page = openPage({ thread: thread.id });
    for (const length of [10, 20, 25]) {
      await until(() => goals(page).length === length);
      expect(page.now.earlier).to.equal(length < 25);
      page.session.loadEarlier();
      page.session.loadEarlier();
    }
    expect(goals(page)).to.deep.equal(thread.state.runs.map(({ goal }) => goal));
    expect(gateway.requests('/events')[0].query.get('after')).to.equal('100');
  });

  it('says so when it is erased during a run, keeps the draft, and starts anew', async () => {
    const page = openPage();
    await page.send('Hi');
    page.now.controls.keepDraft('More');
    gateway.erase(gateway.thread);
    await until(() => page.now.error);
    expect(page.now.error.failure.code).to.equal('thread_not_found');
    expect([goals(page), page.draft]).to.deep.equal([[], 'More']);
    await page.send('More');
    expect(gateway.thread.title).to.equal('More');
  });

  it('says so, once, when it has expired since the last visit', async () => {
    const page = openPage();
    await page.send('Hi');
    await until(() => page.now.pending.length === 0);
    page.session.close();
    gateway.erase(gateway.thread);
    const next = openPage();
    await until(() => next.now.error?.failure.code === 'thread_not_found');
    expect((await reload(next)).now.error).to.equal(undefined);
  });

  it('may be named by the page before it exists', async () => {
    const page = openPage({ thread: 'order-0000000000017' });
    await page.send('Hi');
    expect(gateway.thread.id).to.equal('order-0000000000017');
    expect(page.errors).to.be.empty;
  });

  it('has a draft of its own', async () => {
    const page = openPage();
    await page.send('Hi');
    page.now.controls.keepDraft('For the first');
    page.now.controls.open();
    await until(() => page.draft === '');
    page.now.controls.open(gateway.thread.id);
    await until(() => page.draft === 'For the first');
  });
});
