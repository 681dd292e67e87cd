// The built widget and gateway, and what people do to a page during a run.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { connect } from 'node:net';
import { expect, it, onTestFinished } from 'vitest';
import { bin } from '../scripts/lib/paths.ts';
import { ask, useBrowser } from './support/browser.ts';
import { part, reaches, setStage } from './support/stage.ts';

const newPage = useBrowser();

/** Without `thread`, as on most pages: the widget finds its conversation again by itself. */
async function begin(stage) {
  const page = await stage.show(await newPage(), { widgets: [''] });
  await ask(page, 'Go');
  return page;
}

async function expectNothingAtWork(page) {
  await expect
    .poll(() =>
      page.locator('[part~=step-running], [part~=step-pending], [part~=stop], [aria-busy=true]').count(),
    )
    .toBe(0);
  const endless = () =>
    page
      .locator('agent-run *')
      .evaluateAll(
        (nodes) =>
          nodes
            .flatMap((node) => node.getAnimations({ subtree: true }))
            .filter(({ effect }) => effect.getTiming().iterations === Infinity).length,
      );
  await expect.poll(endless).toBe(0);
}

it('only reads when its tab is hidden and shown again', async () => {
  const stage = await setStage();
  const page = await begin(stage);
  const turn = (await stage.turns.next()).say('One ');
  await part(page, 'answer').getByText('One').waitFor();
  const methods = [];
  page.on('request', (request) => request.url().includes('/v1/threads') && methods.push(request.method()));

  // A headless browser hides no tab by itself.
  const hide = (hidden) =>
    page.evaluate((hidden) => {
      Object.defineProperty(document, 'hidden', { value: hidden, configurable: true });
      Object.defineProperty(document, 'visibilityState', {
        value: hidden ? 'hidden' : 'visible',
        configurable: true,
      });
      document.dispatchEvent(new Event('visibilitychange'));
    }, hidden);
  await hide(true);
  turn.say('two ');
  await hide(false);
  turn.say('three.').end();

  await reaches(page, 'done');
  await part(page, 'answer').getByText('One two three.').waitFor();
  await expect.poll(() => [...new Set(methods)]).toEqual(['GET']);
  expect([await part(page, 'goal').count(), stage.turns.all.length]).toEqual([1, 1]);
});

it('aborts the model on Stop after a reload, which keeps the text and the draft', async () => {
  const stage = await setStage();
  const page = await begin(stage);
  const turn = (await stage.turns.next()).say('So far ');
  await part(page, 'answer').getByText('So far').waitFor();
  await part(page, 'input').fill('Not sent yet');
  await page.reload();
  await part(page, 'answer').getByText('So far').waitFor();
  expect(await part(page, 'input').inputValue()).toBe('Not sent yet');
  expect(turn.aborted).toBe(false);

  await part(page, 'stop').click();
  await reaches(page, 'stopped');
  await expect.poll(() => turn.aborted).toBe(true);
  await expectNothingAtWork(page);
});

it('aborts a tool on Stop after a reload, and leaves no step open or done', async () => {
  const stage = await setStage();
  const page = await begin(stage);
  (await stage.turns.next()).plan('look', 'pay').call('look').end();
  const tool = await stage.tools.next();
  await page.reload();
  await part(page, 'step-running').waitFor();
  await part(page, 'stop').click();

  await reaches(page, 'stopped');
  await expect.poll(() => tool.aborted).toBe(true);
  await expectNothingAtWork(page);
  expect([await part(page, 'step').count(), await part(page, 'step-done').count()]).toEqual([2, 0]);
  expect(stage.turns.all).toHaveLength(1);
});

it('stops without waiting for a tool that ignores its signal, whose outcome is then unknown', async () => {
  const stage = await setStage();
  const page = await begin(stage);
  (await stage.turns.next()).call('stubborn').end();
  await part(page, 'approve').click();
  const tool = await stage.tools.next();
  await part(page, 'stop').click();
  await reaches(page, 'stopped');
  await part(page, 'step-failed').getByText('Outcome unknown').waitFor();
  await expectNothingAtWork(page);
  expect(tool.aborted).toBe(false);

  // Its late result changes nothing.
  tool.finish();
  await ask(page, 'Did it work?');
  const turn = await stage.turns.next();
  expect(turn.results).toEqual([expect.stringContaining('outcome is unknown')]);
  turn.say('That is unknown.').end();
  await reaches(page, 'done');
  expect(await part(page, 'step-done').count()).toBe(0);
});

it('leaves nothing at work when the model fails with steps still planned', async () => {
  const stage = await setStage();
  const page = await begin(stage);
  (await stage.turns.next()).plan('look', 'pay').end();
  await part(page, 'step-pending').first().waitFor();
  (await stage.turns.next()).refuse(401);
  await reaches(page, 'error');
  await expectNothingAtWork(page);
  expect([await part(page, 'step-skipped').count(), await part(page, 'step-done').count()]).toEqual([2, 0]);
});

it('gets a click on Approve through while seven widgets wait over HTTP/1.1', async () => {
  const stage = await setStage();
  const threads = Array.from({ length: 7 }, () => randomUUID());
  const page = await stage.show(await newPage(), { widgets: threads.map((id) => `thread="${id}"`) });
  const widgets = threads.map((_, index) => page.locator('agent-run').nth(index));
  for (const [index, widget] of widgets.entries()) {
    await part(widget, 'input').fill('Pay');
    await part(widget, 'send').click();
    (await stage.turns.next()).call('pay', { index }).end();
    await part(widget, 'approve').waitFor();
  }
  await part(widgets[6], 'approve').click();
  expect((await stage.tools.next()).body.input).toEqual({ index: 6 });
});

it('shows one live run in two tabs, and lets either decide', async () => {
  const stage = await setStage();
  const first = await begin(stage);
  (await stage.turns.next()).call('pay').end();
  await part(first, 'approve').waitFor();
  const second = await stage.show(await first.context().newPage(), { widgets: [''] });
  await part(second, 'approve').click();
  await part(first, 'step-running').waitFor();
  expect(await part(first, 'approve').count()).toBe(0);
  (await stage.tools.next()).finish();
  (await stage.turns.next()).say('Paid.').end();
  for (const page of [first, second]) await reaches(page, 'done');
});

it('says so when the thread that it follows is erased, and its model call is aborted', async () => {
  const stage = await setStage();
  const page = await stage.show(await newPage());
  await ask(page, 'Go');
  const turn = (await stage.turns.next()).say('Private words ');
  await page.getByText('Private words').first().waitFor();
  expect((await stage.request(stage.thread, { method: 'DELETE' })).status).toBe(204);
  await part(page, 'error').getByText('deleted or has expired').waitFor();
  expect(await part(page, 'run').count()).toBe(0);
  await expect.poll(() => turn.aborted).toBe(true);
});

it('says so when the thread that it comes back to has expired, and starts a new one', async () => {
  const stage = await setStage({ limits: { threadMs: 1000 } });
  const page = await begin(stage);
  const turn = (await stage.turns.next()).say('Old words');
  await part(page, 'answer').getByText('Old words').waitFor();
  const address = page.url();
  await page.goto('about:blank');
  turn.end();
  const list = () =>
    fetch(`${stage.url}/v1/threads`, { headers: { Authorization: `Bearer ${stage.token}` } });
  await expect.poll(async () => (await (await list()).json()).threads).toEqual([]);

  await page.goto(address);
  await part(page, 'error').getByText('deleted or has expired').waitFor();
  await ask(page, 'Again');
  expect(JSON.stringify((await stage.turns.next()).body)).not.toContain('Old words');
});

it('neither waits nor keeps anything for readers that have stalled', async () => {
  const stage = await setStage({ program: [process.execPath, '--expose-gc', bin] });
  async function weigh() {
    const thread = randomUUID();
    await stage.tell({ type: 'send', text: 'Weigh' }, thread);
    (await stage.turns.next()).call('weigh').end();
    (await stage.turns.next()).say('Done.').end();
    return (await stage.settled(thread)).steps[0].output;
  }
  async function stall() {
    const socket = connect(Number(new URL(stage.url).port), '127.0.0.1');
    onTestFinished(() => void socket.destroy());
    socket.write(
      `GET /v1/threads/${stage.thread}/events HTTP/1.0\r\nHost: localhost\r\nAuthorization: Bearer ${stage.token}\r\n\r\n`,
    );
    await once(socket, 'readable');
    expect(String(socket.read(12))).toBe('HTTP/1.1 200');
    return socket;
  }
  const stallFive = () => Promise.all(Array.from({ length: 5 }, stall));

  const before = await weigh();
  await stage.tell({ type: 'send', text: 'Go' });
  const [early] = await stallFive();
  // 20 MB of events, which is several times what the system's socket buffers take.
  for (let round = 0; round < 5; round++) {
    const turn = await stage.turns.next();
    for (let call = 0; call < 16; call++) turn.call('look', { round, call });
    turn.end();
    for (let call = 0; call < 16; call++) (await stage.tools.next()).finish('row '.repeat(62_500));
  }
  (await stage.turns.next()).say('The end.').end();
  expect((await stage.settled()).status).toBe('done');
  await stallFive();

  // Ten readers are 200 MB behind. What remains is one event each, and what the process has warmed up.
  expect((await weigh()) - before).toBeLessThan(20e6);
  const rest = Buffer.concat(await early.toArray()).toString();
  expect(rest.split('"step.finished"').length - 1).toBe(80);
  expect(rest).toMatch(/The end\.[^]*\{"type":"idle"\}\n$/);
});
