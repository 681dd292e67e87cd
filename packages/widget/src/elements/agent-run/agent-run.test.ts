import { expect, nextFrame } from '@open-wc/testing';
import { sendKeys } from '@web/test-runner-commands';
import { gatewayUrl, networkError, refusal, tokenFor, until } from '../../testing/fake-gateway.ts';
import { descendants, focused, textOf } from '../../testing/mount.ts';
import { click, mountWidget, part, parts, withGateway } from '../../testing/widgets.ts';

let gateway;
withGateway((fake) => {
  gateway = fake;
});

const reads = (element, text) => until(() => textOf(element).includes(text));

async function running(markup) {
  const mounted = mountWidget(markup);
  await mounted.widget.send('Refund A-17');
  await until(() => mounted.widget.status === 'planning');
  return mounted;
}

describe('the default layout', () => {
  it('renders only the answer for each further piece of it, keeps it in view, and misses no other news', async () => {
    const { widget } = await running();
    let text = '';
    const write = async (word, ...others) => {
      const more = `${'A paragraph.\n\n'.repeat(20)}${word}\n\n`;
      gateway.thread.emit(...others, { type: 'text.delta', part: 'p1', offset: text.length, text: more });
      text += more;
      await reads(widget, word);
    };
    await write('First');
    await write('Second');
    const rendered = [];
    for (const element of descendants(widget).filter(({ localName }) => !/status/.test(localName)))
      element.addController?.({ hostUpdate: () => rendered.push(element.localName) });
    await write('Third');
    expect(rendered).to.eql(['agent-answer']);
    await nextFrame();
    await nextFrame();
    const { scrollHeight, scrollTop, clientHeight } = await part(widget, 'conversation');
    expect(scrollHeight - scrollTop).to.be.closeTo(clientHeight, 1);

    await write('Fourth', { type: 'message.queued', message: 'm1', text: 'Use euros' });
    await reads(widget, 'Use euros');
  });

  it('takes a goal through an approval to its answer', async () => {
    const { page, widget } = mountWidget();
    const events = [];
    page.addEventListener('agent-event', ({ detail }) => events.push(detail));
    await reads(widget, 'Shop helper');
    await expect(widget).to.be.accessible();
    (await part(widget, 'input')).focus();
    await sendKeys({ type: 'Refund A-17\n' });
    await until(() => gateway.threads.size);
    gateway.thread.ask();
    await click(widget, 'approve');
    await until(() => events.at(-1).type === 'approval.resolved');
    gateway.thread
      .emit({ type: 'step.started', step: 's1' }, { type: 'step.finished', step: 's1' })
      .answer('Refunded.');
    await reads(widget, 'Refunded.');
    expect([widget.getAttribute('status'), widget.getAttribute('trust')]).to.deep.equal(['done', 'final']);
    expect(JSON.stringify(events)).to.equal(JSON.stringify(gateway.thread.events));
    expect(widget.threadId).to.equal(gateway.thread.id);

    await click(widget, 'new');
    await part(widget, 'empty');
    expect([widget.status, widget.trust, focused().localName]).to.deep.equal([
      undefined,
      undefined,
      'textarea',
    ]);
  });

  it('has its height before it has loaded, and takes the page’s', async () => {
    const { widget } = mountWidget();
    const reserved = widget.offsetHeight;
    const frame = await part(widget, 'frame');
    expect([reserved, widget.offsetHeight]).to.deep.equal([Math.min(600, innerHeight), reserved]);
    for (const [style, height] of [
      ['height: 300px', 300],
      ['height: 900px', 900],
      ['max-height: 250px', 250],
    ]) {
      widget.style.cssText = style;
      expect(frame.offsetHeight).to.equal(height);
    }
  });

  it('keeps Approve and the composer inside a box of 320 by 400', async () => {
    const { widget } = await running('<agent-run style="width: 320px; height: 400px"></agent-run>');
    gateway.thread.emit({
      type: 'approval.requested',
      approval: 'a1',
      step: 's1',
      input: { body: 'word '.repeat(500) },
    });
    await part(widget, 'approve');
    await nextFrame();
    for (const name of ['approve', 'send', 'new']) {
      const [control, box] = [parts(widget, name)[0], widget].map((element) =>
        element.getBoundingClientRect(),
      );
      expect(control.right, name).to.be.at.most(box.right);
      expect(control.bottom, name).to.be.at.most(box.bottom);
    }
  });

  it('lets the page style its parts', async () => {
    const names = [
      'frame',
      'header',
      'heading',
      'history',
      'new',
      'footer',
      'composer',
      'input',
      'send',
      'goal',
      'stop',
    ];
    const rules = names.map((name) => `agent-run::part(${name}) { outline-offset: 7px }`).join('');
    const { widget } = await running(`<style>${rules}</style><agent-run></agent-run>`);
    for (const name of names)
      expect(getComputedStyle(await part(widget, name)).outlineOffset, name).to.equal('7px');
  });

  it('takes the page’s words', async () => {
    const { widget } = mountWidget('<agent-run heading="Ask Ada" placeholder="Order number"></agent-run>');
    widget.messages = { 'shell.empty': 'Hoi' };
    await reads(widget, 'Ask Ada Hoi');
    expect((await part(widget, 'input')).placeholder).to.equal('Order number');
  });

  it('moves neither the page nor the focus', async () => {
    const { page, widget } = mountWidget('<input><div style="height: 3000px"></div><agent-run></agent-run>');
    page.querySelector('input').focus();
    await widget.send('Hi');
    gateway.thread.ask();
    await part(widget, 'approve');
    await nextFrame();
    expect([scrollY, focused().localName]).to.deep.equal([0, 'input']);
  });
});

describe('a page’s own layout', () => {
  it('is made of children', async () => {
    const { page, widget } = await running(
      '<agent-run><agent-answer></agent-answer><agent-composer></agent-composer></agent-run>',
    );
    gateway.thread.answer('Refunded.');
    await reads(page.querySelector('agent-answer'), 'Refunded.');
    expect(parts(widget, 'frame')).to.be.empty;
    expect(parts(widget, 'input')).to.have.length(1);
  });

  it('is made of elements elsewhere, also ones that come later', async () => {
    const { page, widget } = await running('<agent-run id="run"></agent-run>');
    page.insertAdjacentHTML('afterbegin', '<agent-status for="run"></agent-status>');
    await click(page.querySelector('agent-status'), 'stop');
    await until(() => widget.status === 'stopped');
    expect(widget.offsetHeight).to.equal(0);
  });

  it('is not what an editor’s line breaks or a list of threads mean', async () => {
    const { widget } = mountWidget(
      '<agent-threads for="run"></agent-threads><agent-run id="run"> <br><p></p></agent-run>',
    );
    await part(widget, 'input');
  });

  it('still shows a problem', async () => {
    const { widget } = mountWidget('<agent-run agent="nobody"><agent-answer></agent-answer></agent-run>');
    expect(textOf(await part(widget, 'error'))).to.include('The assistant is not available right now.');
  });
});

describe('a framework', () => {
  it('may move the element and set everything again during a run', async () => {
    const { page, widget } = await running('<agent-run></agent-run><div></div>');
    (await part(widget, 'input')).focus();
    await sendKeys({ type: 'Also' });
    const requests = gateway.seen.length;
    page.querySelector('div').append(widget);
    Object.assign(widget, {
      agent: 'helper',
      gateway: `${gatewayUrl}/`,
      token: widget.token,
      thread: undefined,
    });
    gateway.thread.answer('Refunded.');
    await reads(widget, 'Refunded.');
    expect((await part(widget, 'input')).value).to.equal('Also');
    expect(gateway.seen).to.have.length(requests);
  });

  it('may take it off the page, which ends its stream until it is back', async () => {
    const { page, widget } = await running();
    widget.remove();
    await until(() => gateway.openStreams === 0);
    gateway.thread.answer('Refunded.');
    page.append(widget);
    await reads(widget, 'Refunded.');
  });

  it('may set properties before the element is upgraded', async () => {
    const template = Object.assign(document.createElement('template'), {
      innerHTML: '<agent-run></agent-run>',
    });
    const early = Object.assign(template.content.firstChild, {
      gateway: gatewayUrl,
      agent: 'helper',
      getToken: () => tokenFor('bob'),
    });
    mountWidget().page.append(early);
    await early.send('Hi');
    expect(gateway.thread.user).to.equal('bob');
  });

  it('may change the user and send in one breath', async () => {
    const { widget } = await running();
    (await part(widget, 'input')).focus();
    await sendKeys({ type: 'Private' });
    widget.token = tokenFor('bob');
    await widget.send('Bob here');
    await reads(widget, 'Bob here');
    expect(gateway.thread.user).to.equal('bob');
    expect(textOf(widget)).not.to.include('Refund');
    expect((await part(widget, 'input')).value).to.equal('');
    expect(widget.outerHTML).not.to.include(widget.token);
  });
});

it('forgives an editor’s curly quotes and spaces', async () => {
  await running('<agent-run agent=“helper” transport="SSE "></agent-run>');
  const [{ body, headers }] = gateway.requests('/commands');
  expect([body.agent, headers.get('accept')]).to.deep.equal(['helper', 'text/event-stream']);
});

describe('a problem', () => {
  it('names the gateway that cannot be reached, and goes when trying again works', async () => {
    gateway.intercept = networkError;
    const { widget } = mountWidget('<agent-run preview></agent-run>');
    expect(textOf(await part(widget, 'error'))).to.include(gatewayUrl);
    await expect(widget).to.be.accessible();
    gateway.intercept = undefined;
    await click(widget, 'reconnect');
    await reads(widget, 'Shop helper');
    expect(parts(widget, 'error')).to.be.empty;
  });

  it('with a message that was not delivered offers to send it again', async () => {
    gateway.intercept = ({ body }) => body && networkError();
    const { widget } = mountWidget();
    await widget.send('Hi').catch(() => {});
    gateway.intercept = undefined;
    await click(widget, 'reconnect');
    await until(() => widget.status === 'planning');
    expect([parts(widget, 'input')[0].value, parts(widget, 'error').length]).to.deep.equal(['', 0]);
  });

  const refusals = [
    [403, 'sign_in_required', 'Sign in'],
    [413, 'too_large', 'The gateway said too_large.'],
    [429, 'rate_limited', 'Try again in 42s'],
    [409, 'a_newer_code', 'The gateway said a_newer_code.'],
  ];
  for (const [status, code, words] of refusals) {
    it(`tells the person, the caller and the page of ${code}`, async () => {
      gateway.intercept = ({ body }) => body && refusal(status, code, { 'retry-after': '42' });
      const { page, widget } = mountWidget();
      const reported = [];
      page.addEventListener('agent-error', ({ detail }) => reported.push(detail.code));
      const error = await widget.send('Hi').catch((thrown) => thrown);
      expect([error.code, ...reported]).to.deep.equal([code, code]);
      expect(error.message).to.include(words);
      expect(textOf(await part(widget, 'error'))).to.include(words);
      await until(() => parts(widget, 'input')[0].value === 'Hi');
      await click(widget, 'dismiss');
      await until(() => parts(widget, 'error').length === 0);
    });
  }

  it('with a decision shows once, in full', async () => {
    const { widget } = await running();
    gateway.thread.ask();
    gateway.intercept = ({ body }) => body && refusal(429, 'rate_limited', { 'retry-after': '42' });
    await click(widget, 'approve');
    await reads(widget, 'Try again in 42s');
    expect(parts(widget, 'error')).to.have.length(1);
  });
});

it('shows a stream from `src` with no controls and no gateway', async () => {
  const { events } = gateway.add('ann').emit({ type: 'run.started', goal: 'Hi' }).answer('Hello');
  gateway.intercept = () => new Response(events.map((event) => JSON.stringify(event)).join('\n'));
  const { widget } = mountWidget('<agent-run src="/run.ndjson"></agent-run>');
  await reads(widget, 'Hello');
  expect(widget.status).to.equal('done');
  expect([...parts(widget, 'input'), ...parts(widget, 'history')]).to.be.empty;
  expect((await widget.stop().catch((error) => error)).code).to.equal('read_only');
  expect(gateway.seen.map(({ path }) => path)).to.deep.equal(['/run.ndjson']);
});
