import { expect, fixtureCleanup, nextFrame } from '@open-wc/testing';
import { sendKeys } from '@web/test-runner-commands';
import { until } from '../../testing/fake-gateway.ts';
import { focused } from '../../testing/mount.ts';
import { click, mountWidget, part, parts, withGateway } from '../../testing/widgets.ts';

let gateway;
withGateway((fake) => {
  gateway = fake;
});

async function composer(markup) {
  const { page, widget } = mountWidget(markup);
  const sent = [];
  page.addEventListener('agent-command', ({ detail }) => sent.push(detail.text ?? detail.type));
  const input = await part(page, 'input');
  input.focus();
  return { page, widget, input, sent };
}

it('sends on Enter, starts a line on Shift+Enter, and sends no blank', async () => {
  const { input, sent } = await composer();
  await sendKeys({ type: ' \none' });
  await sendKeys({ press: 'Shift+Enter' });
  await sendKeys({ type: 'two\n' });
  expect([sent, input.value]).to.deep.equal([['one\ntwo'], '']);
});

it('sends by its button, and is ready for more', async () => {
  const { widget, input, sent } = await composer();
  await sendKeys({ type: 'Hi' });
  await sendKeys({ press: 'Tab' });
  await sendKeys({ press: 'Space' });
  expect([sent, focused()]).to.deep.equal([['Hi'], input]);
  expect(parts(widget, 'send')[0].ariaDisabled).to.equal('true');
});

it('grows with its text up to a limit, and shrinks again', async () => {
  const { input } = await composer();
  const heights = [];
  for (const lines of [1, 3, 100, 200, 1]) {
    input.value = Array(lines).fill('x').join('\n');
    input.dispatchEvent(new Event('input'));
    await nextFrame();
    heights.push(input.offsetHeight);
  }
  const [one, three, many, more, again] = heights;
  expect(three).to.be.within(one + 1, many - 1);
  expect([more, again]).to.deep.equal([many, one]);
});

describe('in a browser that has no `field-sizing`', () => {
  const supports = Object.getOwnPropertyDescriptor(CSS, 'supports');
  afterEach(() => Object.defineProperty(CSS, 'supports', supports));

  async function fixedComposer() {
    const made = await composer();
    CSS.supports = () => false;
    made.input.style.fieldSizing = 'fixed';
    return { ...made, one: made.input.offsetHeight };
  }

  it('grows', async () => {
    const { input, one } = await fixedComposer();
    for (const key of ['a', 'Shift+Enter', 'b']) await sendKeys({ press: key });
    expect(input.offsetHeight).to.equal(one + 21);
  });

  it('keeps its line when it changes out of sight', async () => {
    const { widget, input, one } = await fixedComposer();
    widget.hidden = true;
    widget.placeholder = 'Ask us';
    await until(() => input.placeholder === 'Ask us');
    widget.hidden = false;
    expect(input.offsetHeight).to.equal(one);
  });
});

it('stays open during a run, and gets a queued message back on Stop', async () => {
  const { widget, input } = await composer();
  await sendKeys({ type: 'Go\nBy Friday\n' });
  await until(() => gateway.threads.size && gateway.thread.events.length === 2);
  await click(widget, 'stop');
  await until(() => input.value === 'By Friday');
});

it('keeps the draft and the focus when an approval appears, and approves nothing', async () => {
  const { widget, input, sent } = await composer();
  await widget.send('Go');
  await sendKeys({ type: 'a ' });
  gateway.thread.ask();
  await part(widget, 'approve');
  await sendKeys({ type: ' b\n' });
  expect([sent, focused()]).to.deep.equal([['a  b'], input]);
});

it('has its draft again on the next page', async () => {
  await composer();
  await sendKeys({ type: 'Half a thou' });
  fixtureCleanup();
  const { input } = await composer();
  await until(() => input.value === 'Half a thou');
});

for (const markup of [
  '<agent-run></agent-run>',
  '<agent-run id="r"></agent-run><agent-composer for="r"></agent-composer>',
]) {
  it(`keeps the page’s shortcuts quiet in ${markup}`, async () => {
    const { page, input } = await composer(markup);
    const heard = [];
    for (const type of ['keydown', 'keypress', 'keyup'])
      page.addEventListener(type, ({ key }) => heard.push(key));
    await sendKeys({ type: 'yes/no' });
    await sendKeys({ press: 'Escape' });
    expect([input.value, heard]).to.deep.equal(['yes/no', ['Escape', 'Escape']]);
  });
}

describe('Enter during a composition', () => {
  const key = (init) => () =>
    new KeyboardEvent('keydown', { key: 'Enter', code: 'Enter', cancelable: true, ...init });
  const composing = key({ isComposing: true, keyCode: 229 });
  const end = (text) => new CompositionEvent('compositionend', { data: text.at(-1) });
  const lineBreak = () => new InputEvent('beforeinput', { inputType: 'insertLineBreak', cancelable: true });

  async function play(text, steps) {
    const { input, sent } = await composer();
    input.value = text;
    input.dispatchEvent(new Event('input'));
    for (const step of steps) input.dispatchEvent(step(text));
    await nextFrame();
    await nextFrame();
    return [sent, input.value];
  }

  const korean = {
    'a second keydown': [composing, end, key({ keyCode: 13 })],
    'a line break': [key({ key: 'Process', isComposing: true, keyCode: 229 }), end, lineBreak],
    nothing: [composing, end],
    'a line break, in Safari’s order': [end, key({ keyCode: 229 }), lineBreak],
  };
  for (const [name, steps] of Object.entries(korean)) {
    it(`sends Korean once and whole, when followed by ${name}`, async () => {
      expect(await play('확인해줘', steps)).to.deep.equal([['확인해줘'], '']);
    });
  }

  it('does not send Korean that a space has ended', async () => {
    const space = key({ key: ' ', code: 'Space', isComposing: true, keyCode: 229 });
    expect(await play('확인', [space, end])).to.deep.equal([[], '확인']);
  });

  for (const [name, steps] of Object.entries({
    Chrome: [composing, end],
    Safari: [end, key({ keyCode: 229 })],
  })) {
    it(`only picks a Japanese candidate in ${name}`, async () => {
      expect(await play('確認', steps)).to.deep.equal([[], '確認']);
    });
  }
});
