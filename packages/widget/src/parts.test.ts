import { expect, fixtureCleanup, nextFrame } from '@open-wc/testing';
import { readFile } from '@web/test-runner-commands';
import { iconParts } from './icons.ts';
import { FakeGateway, refusal, until } from './testing/fake-gateway.ts';
import { descendants, textOf } from './testing/mount.ts';
import { answered, asked, started, stories } from './testing/stories.ts';
import { click, mountWidget, part, parts } from './testing/widgets.ts';

const tags = 'run composer threads conversation plan tools approval trust answer status timeline'.split(' ');
const sources = ['agent-element', ...tags.map((tag) => `agent-${tag}/agent-${tag}`)];

/** The names after `@csspart`, and those of states that such a line mentions. */
async function documentedParts() {
  const texts = await Promise.all(sources.map((name) => readFile({ path: `elements/${name}.ts` })));
  const lines = [...texts.join('').matchAll(/@csspart (\S+)(?:.* is also `(\S+)`)?/g)];
  return new Set(lines.flatMap(([, name, state]) => (state ? [name, state] : [name])));
}

describe('parts', () => {
  const sheet = new CSSStyleSheet();
  const [styled, unreached, bare] = [new Set(), new Set(), new Set()];
  let gateway;

  before(() => {
    document.adoptedStyleSheets.push(sheet);
    gateway = new FakeGateway();
  });
  after(() => gateway.restore());

  /** Waits for the named part, and then notes what the page's rules have reached. */
  async function look(widget, name) {
    await part(widget, name).catch(() =>
      expect.fail(`No part "${name}" in: ${textOf(widget).slice(0, 300)}`),
    );
    await nextFrame();
    await until(() => !textOf(widget).includes('Loading…'));
    for (const element of descendants(widget).filter((each) => each.checkVisibility())) {
      for (const each of element.part)
        (getComputedStyle(element).getPropertyValue(`--${each}`) ? styled : unreached).add(each);
      const named =
        element.localName === 'button'
          ? element.part.contains('button') && element.part.length > 1
          : element.part.length > 0;
      if (!named && element.matches('a, button, input, select, textarea, progress, img'))
        bare.add(element.outerHTML);
    }
  }

  function show(events, attributes = '') {
    fixtureCleanup();
    const thread = gateway.add('ann').emit(...events);
    return mountWidget(`<agent-run thread="${thread.id}" ${attributes}></agent-run>`).widget;
  }

  async function runs() {
    const image = [
      ...started({ imageOrigins: [location.origin] }),
      ...answered(`![Chart](${location.origin}/docs/images/themes.webp)`),
    ];
    for (const events of [...Object.values(stories), image]) {
      const widget = show(events);
      await look(widget, 'goal');
      for (const name of ['plan-heading', 'step-heading', 'trust', 'explain', 'edit', 'rate-chosen']) {
        for (const button of parts(widget, name)) if (button.ariaExpanded !== 'true') button.click();
        await look(widget, 'goal');
      }
    }
    const widget = show(Array.from({ length: 60 }, () => stories.direct).flat());
    await look(widget, 'earlier');
    const scroller = await part(widget, 'conversation');
    await until(() => scroller.scrollTop > 0);
    await nextFrame();
    scroller.scrollTop = 0;
    await look(widget, 'latest');
  }

  async function consent() {
    let widget = show(stories.approvals);
    await click(widget, 'review-all');
    await look(widget, 'approve-all');

    widget = show(stories.undoable);
    await click(widget, 'undo-all');
    await look(widget, 'undo-confirm');

    await click(widget, 'message-edit');
    await look(widget, 'message-editor');

    widget = show(stories.form);
    await click(widget, 'reply');
    await look(widget, 'field-error');

    widget = show(stories.approval);
    await click(widget, 'edit');
    const field = await part(widget, 'field');
    field.dispatchEvent(new Event('input', { bubbles: true }));
    const { approval } = asked();
    gateway.thread.emit(
      { type: 'approval.resolved', approval, decision: 'cancelled', cause: 'message' },
      asked({ approval: 'a2', input: { subject: 'Another' } }),
    );
    document.dispatchEvent(new Event('visibilitychange'));
    await look(widget, 'restore-edit');
  }

  async function covers() {
    const widget = show(stories.direct);
    gateway.intercept = ({ path }) => (path.includes('/audit') ? refusal(403, 'forbidden') : undefined);
    await click(widget, 'trail');
    await look(widget, 'reload');
    const entries = [{ n: 1, at: 0, action: 'step.failed', actor: { kind: 'agent' } }];
    gateway.intercept = ({ path }) => (path.includes('/audit') ? Response.json({ entries }) : undefined);
    await click(widget, 'reload');
    await look(widget, 'entry');

    for (const [button, shown] of [
      ['history', 'threads-more'],
      ['thread-rename', 'thread-save'],
      ['thread-cancel', 'thread-delete'],
      ['thread-delete', 'thread-confirm'],
    ]) {
      await click(widget, button);
      await look(widget, shown);
    }
  }

  async function elsewhere() {
    const canvas = new OffscreenCanvas(8, 8);
    canvas.getContext('2d');
    const picture = await canvas.convertToBlob();
    gateway.intercept = ({ path }) => {
      if (path.endsWith('/agents')) return Response.json({ agents: [{ id: 'helper', bridge: true }] });
      if (path.endsWith('/bridge')) return Response.json({ connected: true });
      return path.includes('/files') ? new Response(picture) : undefined;
    };
    let widget = show([...stories.elsewhere, { type: 'step.progress', step: 'e2', image: 'f1' }]);
    for (const name of ['step-image', 'bridge']) await look(widget, name);
    gateway.intercept = undefined;

    // Each of these loads code of its own.
    for (const [story, name] of Object.entries({
      table: 'table-sort',
      bars: 'chart',
      cards: 'card',
      asking: 'reply',
      replied: 'component-reply',
      figures: 'chart',
    })) {
      widget = show(stories[story]);
      await look(widget, name);
    }
    const chart = await part(widget, 'chart');
    const { x, width } = chart.getBoundingClientRect();
    chart.dispatchEvent(new PointerEvent('pointermove', { clientX: x + width / 2 }));
    await look(widget, 'chart-tip');

    widget = show(stories.proofs);
    await look(widget, 'proven');
    (await part(widget, 'proven')).focus();
    await look(widget, 'proof-working');
  }

  async function firstVisit() {
    fixtureCleanup();
    localStorage.clear();
    sessionStorage.clear();
    const attachments = { maxFiles: 1, maxBytes: 100, types: ['text/plain'] };
    gateway.intercept = ({ path }) => {
      if (path.endsWith('/agents')) return Response.json({ agents: [{ id: 'helper', attachments }] });
      return path.includes('/files') ? Response.json({ id: 'f1' }) : undefined;
    };
    const { widget } = mountWidget(
      '<agent-run starters="Hello" privacy-url="https://shop.example" preview theme="drak"></agent-run>',
    );
    await look(widget, 'attach');
    await look(widget, 'advice');
    const dataTransfer = new DataTransfer();
    for (const name of ['a.txt', 'b.txt'])
      dataTransfer.items.add(new File(['a'], name, { type: 'text/plain' }));
    const frame = await part(widget, 'frame');
    const drag = (type) => frame.dispatchEvent(new DragEvent(type, { dataTransfer }));
    drag('drop');
    await look(widget, 'attachment');
    await look(widget, 'dismiss');
    const dragging = setInterval(drag, 50, 'dragover');
    await look(widget, 'drop').finally(() => clearInterval(dragging));

    fixtureCleanup();
    gateway.intercept = () => refusal(403, 'forbidden');
    await look(show(stories.direct), 'reconnect');
    gateway.intercept = undefined;
  }

  async function popup() {
    const widget = show(started(), 'layout="popup"');
    await click(widget, 'launcher');
    await look(widget, 'goal');
    await click(widget, 'close');
    await look(widget, 'launcher-working');
    gateway.thread.ask();
    await look(widget, 'launcher-waiting');
    widget.stop();
    await look(widget, 'launcher-ended');
  }

  it('lets a page style each documented one as agent-run::part(name), and has no other', async function () {
    this.timeout(300_000);
    const documented = await documentedParts();
    // Not inherited, so that a part cannot pass by lying inside another.
    const rule = (name) =>
      `@property --${name} { syntax: '*'; inherits: false } agent-run::part(${name}) { --${name}: reached }`;
    sheet.replaceSync([...documented, ...iconParts].map(rule).join(''));
    sheet.insertRule('agent-run::part(agent-avatar) { display: block }');

    for (const scene of [runs, consent, elsewhere, covers, firstVisit, popup]) await scene();

    expect([...unreached], 'undocumented, or not exported').to.eql([]);
    expect([...bare], 'controls without a part').to.eql([]);
    expect(
      [...documented].filter((name) => !styled.has(name)),
      'documented, but never shown',
    ).to.eql([]);
  });
});
