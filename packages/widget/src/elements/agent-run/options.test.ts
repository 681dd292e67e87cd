import { expect, fixtureCleanup, nextFrame } from '@open-wc/testing';
import { networkError, until } from '../../testing/fake-gateway.ts';
import { textOf } from '../../testing/mount.ts';
import { click, mountWidget, part, parts, withGateway } from '../../testing/widgets.ts';

let gateway;
withGateway((fake) => {
  gateway = fake;
});

const mount = (attributes = '', children = '') =>
  mountWidget(`<agent-run ${attributes}>${children}</agent-run>`);
const sent = () => gateway.requests('/commands').map(({ body }) => body);

for (const starters of ['One, please | Two |', '["One, please", "Two"]']) {
  it(`offers the starters ${starters}, and sends the one that is picked`, async () => {
    const { widget } = mount(`starters='${starters}'`);
    await part(widget, 'starter');
    expect(parts(widget, 'starter').map(textOf)).to.eql(['One, please', 'Two']);
    await click(widget, 'starter');
    await until(() => gateway.threads.size);
    expect([gateway.thread.title, parts(widget, 'starter')]).to.eql(['One, please', []]);
  });
}

for (const [attributes, notice] of [
  ['', 'This is an AI. The conversation is stored.'],
  ['notice', 'This is an AI. The conversation is stored.'],
  ['notice="Kept for a day." privacy-url="/privacy"', 'Kept for a day. Privacy'],
  ['notice="Off "', undefined],
  ['notice="off" privacy-url="javascript:alert(1)"', undefined],
]) {
  it(`words the notice for [${attributes}]`, async () => {
    const { widget } = mount(attributes);
    await part(widget, 'input');
    expect(parts(widget, 'notice').map(textOf)[0]).to.equal(notice);
  });
}

it('shows slotted children within the default layout', async () => {
  const slots = ['avatar', 'header', 'empty', 'footer', 'launcher-icon'];
  const { widget } = mount('layout="popup"', slots.map((name) => `<b slot="${name}">${name}</b>`).join(''));
  const shown = () => [...widget.children].filter((child) => child.checkVisibility()).map(({ slot }) => slot);
  await part(widget, 'launcher');
  expect(shown()).to.eql(['launcher-icon']);
  await click(widget, 'launcher');
  await part(widget, 'input');
  await until(() => shown().length === 4);
  expect([shown(), parts(widget, 'heading'), parts(widget, 'greeting')]).to.eql([slots.slice(0, 4), [], []]);
});

it('floats a page’s own arrangement', async () => {
  const { widget } = mount('layout="popup" open', '<agent-composer></agent-composer>');
  const panel = await part(widget, 'panel');
  expect((await part(widget, 'input')).getBoundingClientRect().top).to.be.above(
    panel.getBoundingClientRect().top,
  );
});

it('paints the launcher as it paints the send button', async () => {
  for (const style of ['', '--agent-accent: gold']) {
    const { widget } = mount(`layout="popup" open style="${style}"`);
    const input = await part(widget, 'input');
    input.value = 'Hi';
    input.dispatchEvent(new Event('input'));
    await nextFrame();
    const [launcher, send] = ['launcher', 'send'].map((name) => getComputedStyle(parts(widget, name)[0]));
    expect([launcher.color, launcher.backgroundColor]).to.eql([send.color, send.backgroundColor]);
    fixtureCleanup();
  }
});

describe('context', () => {
  it('is read anew for each message, from an attribute, a value or a function', async () => {
    const { widget } = mount(`context='{"plan": "pro"}'`);
    await widget.send('One');
    widget.context = ['a'];
    await widget.send('Two');
    widget.context = async () => sent().length;
    await widget.send('Three');
    await widget.stop();
    expect(sent().map(({ context }) => context)).to.eql([{ plan: 'pro' }, ['a'], 2, undefined]);
  });

  it('stays the same for a message that is sent again, since the gateway may have it', async () => {
    const { widget } = mount();
    widget.context = () => Math.random();
    gateway.intercept = ({ body }) => body && networkError();
    await widget.send('Hi').catch(() => {});
    gateway.intercept = undefined;
    await click(widget, 'reconnect');
    await until(() => gateway.threads.size);
    expect(sent().at(-1)).to.eql(sent()[0]);
  });

  it('holds the message back if it cannot be had, and loses no text', async () => {
    const { widget } = mount();
    widget.context = { count: 1n };
    const error = await widget.send('Hi').catch((thrown) => thrown);
    expect([error.code, sent()]).to.eql(['context_failed', []]);
    await until(() => parts(widget, 'input')[0]?.value === 'Hi');
  });

  for (const selector of ['#nothing', 'p[']) {
    it(`names the selector ${selector}, which finds nothing, and sends the message all the same`, async () => {
      const { page, widget } = mount(`page-context="${selector}"`);
      const codes = [];
      page.addEventListener('agent-error', ({ detail }) => codes.push(detail.code));
      await widget.send('Hi');
      await until(() => codes.length);
      expect([codes, sent()[0].page, parts(widget, 'error')]).to.eql([['page_context_empty'], undefined, []]);
    });
  }
});

it('reads the audit trail when its button is pressed, page by page', async () => {
  const thread = gateway.add('ann');
  for (const goal of ['One', 'Two']) thread.emit({ type: 'run.started', goal }).answer('Done.');
  const { widget } = mount(`thread="${thread.id}"`);
  await part(widget, 'trail');
  expect(gateway.requests('/audit')).to.eql([]);
  await click(widget, 'trail');
  await part(widget, 'entry');
  parts(widget, 'more')[0]?.click();
  await until(() => parts(widget, 'entry').length === 2);
  expect(
    gateway
      .requests('/audit')
      .slice(0, 2)
      .map(({ query }) => query.get('cursor')),
  ).to.eql([null, '1']);
  await click(widget, 'new');
  await part(widget, 'empty');
  expect([parts(widget, 'entry'), parts(widget, 'trail')]).to.eql([[], []]);
});

it('follows an undo after its run has ended, also after a reload', async () => {
  const thread = gateway.add('ann').emit({ type: 'run.started', goal: 'Refund' }).ask();
  thread.emit({ type: 'step.finished', step: 's1', undoUntil: Date.now() + 3_600_000 }).answer('Refunded.');
  await mount(`thread="${thread.id}"`).widget.command({ type: 'undo', step: 's1' });
  expect(gateway.openStreams).to.equal(1);
  fixtureCleanup();
  await until(() => gateway.openStreams === 0);
  const { page } = mount(`thread="${thread.id}"`);
  const sawEvents = [];
  page.addEventListener('agent-event', ({ detail }) => sawEvents.push(detail.type));
  await until(() => gateway.openStreams === 1);
  thread.emit({ type: 'step.undone', step: 's1' });
  await until(() => sawEvents.includes('step.undone') && gateway.openStreams === 0);
});

it('shows a stream from a blob: URL', async () => {
  const { events } = gateway.add('ann').emit({ type: 'run.started', goal: 'Hi' }).answer('Hello');
  const src = URL.createObjectURL(new Blob(events.map((event) => `${JSON.stringify(event)}\n`)));
  const { widget } = mount(`src="${src}"`);
  await until(() => textOf(widget).includes('Hello'));
  expect([widget.status, gateway.seen]).to.eql(['done', []]);
});
