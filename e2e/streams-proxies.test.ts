// The built widget and gateway, with something between them.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { badProxy, byteByByte, oneEventEach } from './support/bad-proxy.ts';
import { ask, useBrowser } from './support/browser.ts';
import { startNginx } from './support/nginx.ts';
import { part, reaches, setStage } from './support/stage.ts';

const newPage = useBrowser();

describe.each(['ndjson', 'sse'])('over %s', (transport) => {
  const show = async (stage, via, page?) =>
    stage.show(page ?? (await newPage()), {
      via,
      widgets: [`thread="${stage.thread}" transport="${transport}"`],
    });

  /** The model writes a word only when the one before it shows, so a buffer on the way would stop the run for good. */
  async function showsEachWordAsItIsSent(stage, via) {
    const page = await show(stage, via);
    const streamed = page.waitForResponse(/commands/);
    await ask(page, 'Count');
    expect((await streamed).headers()['content-type']).toContain(
      transport === 'sse' ? 'event-stream' : 'ndjson',
    );
    const turn = await stage.turns.next();
    for (const word of ['One', 'two', 'three']) {
      // The last word comes on a resumed stream, and the others in the command's reply.
      if (word === 'three') await page.reload();
      turn.say(`${word} `);
      await part(page, 'answer').getByText(word).waitFor();
    }
    turn.end();
    await reaches(page, 'done');
  }

  it.each([
    ['a stock nginx', ''],
    ['an nginx that compresses every type', 'gzip_types *; gzip_proxied any; gzip_min_length 0;'],
  ])('shows each event as it is sent behind %s', async (_, directives) => {
    const stage = await setStage();
    await showsEachWordAsItIsSent(stage, (await startNginx(stage.url, directives)).url);
  });

  it('shows each event as it is sent under a compression middleware', async () => {
    const host = join(import.meta.dirname, 'support/compressing-host.ts');
    const stage = await setStage({ program: [process.execPath, host] });
    expect((await fetch(`${stage.url}/healthz`)).headers.get('content-encoding')).toBe('gzip');
    await showsEachWordAsItIsSent(stage, stage.url);
  });

  it('resumes unseen when nginx cuts a silent line during a tool, and takes an approval after a longer wait', async () => {
    const stage = await setStage({ limits: { pingMs: 600_000 } });
    const nginx = await startNginx(stage.url, 'proxy_read_timeout 1500ms;');
    const page = await show(stage, nginx.url);
    await ask(page, 'Go');
    (await stage.turns.next()).call('pay').end();
    await part(page, 'approve').waitFor();
    await sleep(1600);
    await part(page, 'approve').click();

    const tool = await stage.tools.next();
    for (const before = nginx.timeouts(); nginx.timeouts() < before + 2; await sleep(50))
      expect(await page.getByText(/Reconnecting|Offline/).count()).toBe(0);
    tool.finish();
    (await stage.turns.next()).say('Paid.').end();
    await reaches(page, 'done');
    expect(stage.tools.all).toHaveLength(1);
  });

  it('keeps the line through nginx open with pings while a tool outlasts the idle limit', async () => {
    const stage = await setStage({ limits: { pingMs: 100 } });
    const nginx = await startNginx(stage.url, 'proxy_read_timeout 3s;');
    await stage.tell({ type: 'send', text: 'Go' });
    (await stage.turns.next()).call('look').end();
    const tool = await stage.tools.next();
    const stream = await fetch(`${nginx.url}/v1/threads/${stage.thread}/events`, {
      headers: {
        Authorization: `Bearer ${stage.token}`,
        Accept: transport === 'sse' ? 'text/event-stream' : '*/*',
      },
    });
    await sleep(3500);
    tool.finish();
    (await stage.turns.next()).say('Seen.').end();
    expect(await stream.text()).toMatch(/Seen\.[^]*\{"type":"idle"\}\s+$/);
  });

  it('gives the exact text when it arrives one byte at a time on both hops', async () => {
    const text = '안녕 🙂 e\u0301\u2028👩‍👩‍👧 끝';
    const stage = await setStage();
    const page = await show(stage, (await badProxy(stage.url, byteByByte)).url);
    await ask(page, '안녕 🙂');
    const turn = await stage.turns.next();
    turn.trickle = true;
    // The model's own pieces part a surrogate pair, too.
    turn.say(text.slice(0, 4)).say(text.slice(4)).end();
    await reaches(page, 'done');
    await expect.poll(() => part(page, 'answer').locator('p').allTextContents()).toEqual([text]);
    expect(JSON.stringify(turn.body.messages)).toContain('안녕 🙂');
    expect(await stage.run()).toMatchObject({ goal: '안녕 🙂', answer: text });
  });

  it('ends in the same view when the connection is cut after every event', async () => {
    const stage = await setStage();
    await stage.tell({ type: 'send', text: 'Pay what is due' });
    const proxy = await badProxy(stage.url, oneEventEach);
    const cut = await show(stage, proxy.url);
    const whole = await show(stage, stage.url, await cut.context().newPage());
    for (const page of [cut, whole]) await part(page, 'goal').waitFor();

    (await stage.turns.next()).say('Let me look.').plan('look', 'pay').call('look').end();
    (await stage.tools.next()).finish({ due: 120 });
    (await stage.turns.next()).call('pay', { amount: 120 }).end();
    await part(cut, 'approve').click();
    const payment = await stage.tools.next();
    // On another origin, it would hear of the approval only at its next look.
    await whole.evaluate(() => dispatchEvent(new Event('online')));
    payment.finish();
    const turn = await stage.turns.next();
    for (const piece of ['I paid', ' **$120**', ' today[^1]']) {
      turn.say(piece);
      await part(cut, 'answer')
        .getByText(piece.replace(/\*|\[.*/g, '').trim())
        .waitFor();
    }
    turn.end();

    for (const page of [cut, whole]) await reaches(page, 'done');
    const view = (page) => part(page, 'run').ariaSnapshot();
    await expect.poll(async () => (await view(cut)) === (await view(whole))).toBe(true);
    expect(await view(cut)).toContain('$120');
    expect(proxy.streams).toBeGreaterThan(15);
    expect([stage.turns.all.length, stage.tools.all.length]).toEqual([3, 2]);
  });

  it('resumes when pings go missing, says so when the gateway stays away, and can try again', async () => {
    const stage = await setStage();
    const proxy = await badProxy(stage.url);
    const page = await newPage();
    await page.clock.install();
    await show(stage, proxy.url, page);
    await ask(page, 'Count');
    const turn = (await stage.turns.next()).say('One ');
    await part(page, 'answer').getByText('One').waitFor();

    proxy.freeze();
    turn.say('two ');
    await page.clock.fastForward(16_000);
    await part(page, 'answer').getByText('One two').waitFor();

    proxy.freeze();
    proxy.down = true;
    turn.say('three.').end();
    await expect.poll(() => page.clock.fastForward(5000).then(() => part(page, 'reconnect').count())).toBe(1);
    expect(await part(page, 'error').textContent()).toContain('cannot be reached');

    // With the clock held, only the click can bring the rest.
    await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 3000);
    proxy.down = false;
    await part(page, 'reconnect').click();
    await reaches(page, 'done');
    await page.clock.resume();
    await part(page, 'answer').getByText('One two three.').waitFor();
    expect(await part(page, 'error').count()).toBe(0);
    expect(stage.turns.all).toHaveLength(1);
  });
});
