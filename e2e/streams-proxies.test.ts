// The built widget and gateway, with something between them.
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { badProxy, byteByByte, oneEventEach } from './support/bad-proxy.ts';
import { ask, useBrowser } from './support/browser.ts';
import { part, reaches, setStage } from './support/stage.ts';
import { over } from './support/transport.ts';

const newPage = useBrowser();

describe.each(['ndjson', 'sse'])('over %s', (transport) => {
  const { show, showsEachWordAsItIsSent } = over(transport, newPage);

  it('shows each event as it is sent under a compression middleware', async () => {
    const host = join(import.meta.dirname, 'support/compressing-host.ts');
    const stage = await setStage({ program: [process.execPath, host] });
    expect((await fetch(`${stage.url}/healthz`)).headers.get('content-encoding')).toBe('gzip');
    await showsEachWordAsItIsSent(stage, stage.url);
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
