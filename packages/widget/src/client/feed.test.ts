import { expect } from '@open-wc/testing';
import { hang, networkError, refusal, until } from '../testing/fake-gateway.ts';
import { gateway, openPage, useGateway } from '../testing/sessions.ts';

useGateway();

const ended = (page) => until(() => page.now.thread.runs.at(-1)?.ended && page.now.connection === 'idle');
const show = () => document.dispatchEvent(new Event('visibilitychange'));

for (const transport of ['ndjson', 'sse']) {
  describe(`a stream in ${transport}`, () => {
    it('gives the exact text when bytes come one at a time', async () => {
      gateway.byteByByte = true;
      const text = '안녕 🙂\r\n\u2028data: x\n\n\ud83d\ufeff';
      const page = openPage({ transport });
      await page.send('Hi');
      gateway.thread.answer(text);
      await ended(page);
      expect(page.now.thread.runs[0].parts[0].text).to.equal(text);
    });

    it('ends in the same view, unseen, when it is cut after event N, for every N', async () => {
      for (let cut = 1; cut <= 8; cut++) {
        gateway.cutAfter = cut;
        const page = openPage({ transport, thread: `cut-after-event-${cut}` });
        await page.send('Hi');
        const { thread } = gateway;
        thread.emit({ type: 'step.started', step: 's1' }, { type: 'step.finished', step: 's1', output: 1 });
        thread.emit({ type: 'text.delta', part: 'p0', offset: 0, text: 'So' }).answer('Hello');
        await ended(page);
        expect(page.now.thread).to.deep.equal(thread.state);
        expect(page.events).to.deep.equal(thread.events);
        expect(page.states.map(({ connection }) => connection)).not.to.include('reconnecting');
      }
      expect(gateway.requests('/commands')).to.have.length(8);
      const resumed = gateway.requests('/events')[0];
      expect(resumed.query.get('after')).to.equal('1');
      expect(resumed.headers.get('last-event-id')).to.equal(transport === 'sse' ? '1' : null);
    });

    it('resumes when pings stop coming', async () => {
      const page = openPage({ transport }, { silence: 30, healthy: 1 });
      await page.send('Hi');
      gateway.thread.events.push({ seq: 2, at: 1, run: 'r1', type: 'run.finished', reason: 'stopped' });
      await until(() => page.now.thread.seq === 2);
      expect(page.errors).to.be.empty;
    });

    it('gets a fresh token when the old one has expired', async () => {
      const tokens = [];
      const getToken = () => {
        tokens.push(`h.${btoa(JSON.stringify({ sub: 'ann', n: tokens.length }))}.s`);
        return tokens.at(-1);
      };
      gateway.cutAfter = 2;
      const page = openPage({ transport, getToken });
      await page.send('Hi');
      gateway.expired.add(tokens[0]);
      gateway.thread.answer('Hello');
      await ended(page);
      expect(tokens).to.have.length(2);
      expect(page.errors).to.be.empty;
    });
  });
}

describe('a gateway that stays away', () => {
  async function loseGateway(fault, timing) {
    gateway.cutAfter = 1;
    gateway.intercept = (request) => (request.path.endsWith('/events') ? fault(request) : undefined);
    const page = openPage({}, timing);
    await page.send('Hi');
    await until(() => page.now.connection === 'offline');
    gateway.thread.answer('Hello');
    return page;
  }

  const faults = {
    'refuses connections': networkError,
    'never answers': hang,
    'is a 502 from a proxy': () => new Response('Bad gateway', { status: 502 }),
    'ends each stream at once': () => new Response('{"type":"ping"}\n'),
  };
  for (const [name, fault] of Object.entries(faults)) {
    it(`is reported once if it ${name}, and can be tried again`, async () => {
      const page = await loseGateway(fault, fault === hang ? { reply: 300 } : {});
      expect(page.states.map(({ connection }) => connection)).to.include('reconnecting');
      expect(page.errors.map(({ failure }) => failure.code)).to.deep.equal(['unreachable']);
      gateway.intercept = undefined;
      page.session.reconnect();
      await ended(page);
      expect(page.now.error).to.equal(undefined);
    });
  }

  it('is found again unasked', async () => {
    const page = await loseGateway(networkError, { poll: 5 });
    const tries = gateway.requests('/events').length;
    await until(() => gateway.requests('/events').length > tries + 2);
    gateway.intercept = undefined;
    await ended(page);
    expect(page.now.error).to.equal(undefined);
    expect(page.errors).to.have.length(1);
  });

  it('is not asked again after a refusal', async () => {
    const page = await loseGateway(() => refusal(403, 'agent_not_allowed'));
    expect(page.now.error.failure.code).to.equal('agent_not_allowed');
    expect(gateway.requests('/events')).to.have.length(1);
  });
});

describe('a run that waits for a person', () => {
  async function waiting(timing, expiresAt) {
    const page = openPage({ thread: `waiting-thread-${gateway.threads.size}0` }, timing);
    await page.send('Refund it');
    gateway.thread.ask(expiresAt);
    await until(() => page.now.connection === 'idle');
    return page;
  }

  it('holds no connection, even in seven widgets', async () => {
    for (let count = 0; count < 7; count++) await waiting();
    expect(gateway.openStreams).to.equal(0);
  });

  it('is read again now and then, with no sign until there is news', async () => {
    const page = await waiting({ poll: 5 });
    const published = page.states.length;
    await until(() => gateway.requests('/events').length > 2);
    expect(page.states).to.have.length(published);
    gateway.thread.answer('Decided elsewhere');
    await ended(page);
  });

  it('is read again sooner while staff decide', async () => {
    const page = await waiting({ poll: 60_000 });
    gateway.thread.emit({
      type: 'approval.requested',
      approval: 'a2',
      step: 's1',
      input: {},
      approver: 'finance',
    });
    show();
    await until(() => page.now.thread.runs[0].approvals.length === 2 && page.now.connection === 'idle');
    gateway.thread.emit({ type: 'approval.resolved', approval: 'a2', decision: 'approved', by: 'staff' });
    await until(() => page.now.thread.runs[0].approvals[1].by === 'staff');
  });

  it('is read again when its approval expires', async () => {
    const page = await waiting({}, Date.now() + 50);
    gateway.thread.emit({ type: 'approval.resolved', approval: 'a1', decision: 'expired' });
    await until(() => page.now.thread.runs[0].approvals[0].decision === 'expired');
  });

  it('is read again when the tab is shown, which sends no command', async () => {
    const page = await waiting();
    gateway.thread.answer('Decided elsewhere');
    show();
    await ended(page);
    expect(gateway.requests('/commands')).to.have.length(1);
  });

  it('goes on in one tab when another decides', async () => {
    const first = await waiting();
    const second = openPage();
    await until(() => second.now.thread.runs[0]?.approvals.length);
    await second.session.command({ type: 'approve', approval: 'a1' });
    await until(() => first.now.connection === 'live');
    gateway.thread.answer('Refunded');
    await Promise.all([ended(first), ended(second)]);
  });
});

it('keeps its one stream when the tab is hidden and shown during a run', async () => {
  const page = openPage();
  await page.send('Hi');
  await until(() => page.now.connection === 'live');
  show();
  gateway.thread.emit({ type: 'text.delta', part: 'p', offset: 0, text: 'Hel' });
  await until(() => page.now.thread.seq === 2);
  expect(gateway.requests('/events')).to.be.empty;
  expect(gateway.requests('/commands')).to.have.length(1);
});

it('publishes once for events that come together', async () => {
  const page = openPage();
  await page.send('Hi');
  await until(() => page.now.thread.seq === 1 && page.now.agent);
  const published = page.states.length;
  const deltas = Array.from({ length: 100 }, (_, offset) => ({
    type: 'text.delta',
    part: 'p',
    offset,
    text: 'x',
  }));
  gateway.thread.emit(...deltas);
  await until(() => page.now.thread.seq === 101);
  expect(page.states).to.have.length(published + 1);
});
