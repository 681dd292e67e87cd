import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { setUp } from '../../packages/gateway/src/testing/gateway.ts';
import { listen, serveApp } from '../../packages/gateway/src/testing/listen.ts';
import { call, scriptedModel } from '../../packages/gateway/src/testing/model.ts';
import { serveCli } from '../support/cli.ts';
import { price, priceTool, refundTool, serveShop } from '../support/shop-page.ts';
import { inspect } from '../support/usable/inspect.ts';
import { Firefox, installEngines, WebKit } from './support/engines.ts';
import { personAt } from './support/person.ts';

const part = (name) => `[part~=${name}]`;

beforeAll(installEngines);

it.each(Object.entries({ Firefox, WebKit }))(
  '%s runs the main job under a strict policy: plan, a failed read, retry, approval, answer, sign-off',
  { timeout: 600_000 },
  async (name, start) => {
    const { url } = await serveCli(['demo']);
    const tab = await start();
    const { open, click, sees, texts, errors } = personAt(tab);
    /** Set AGENT_RUN_SCREENSHOTS to a folder to see what the browser drew. */
    const picture = async (state) => {
      const folder = process.env.AGENT_RUN_SCREENSHOTS;
      if (folder) writeFileSync(join(folder, `${name}-${state}.png`), await tab.screenshot(), 'base64');
    };
    onTestFinished(() => picture('end'));

    await open(url);
    const [revenue] = await texts('.figures strong');
    expect(revenue).toMatch(/\d/);
    const conditions = {
      method: 'POST',
      headers: { 'Content-Type': 'application/json' },
      body: JSON.stringify({ failureRate: 0, failNext: 'query_marketing_db' }),
    };
    const saved = `fetch('/demo/conditions', ${JSON.stringify(conditions)}).then(({ ok }) => ok)`;
    expect(await tab.evaluate(saved)).toBe(true);

    await click(part('input'));
    await tab.type('Why did sales drop last month? Write a report and tell the team.\n');
    await sees(part('review-accept'));
    await picture('review');
    await click(part('review-accept'));
    await sees(part('approve'));
    await sees(part('step-failed'), 'The marketing database did not answer.');
    expect(await texts(part('step'))).toHaveLength(5);
    await picture('approval');
    await click(part('retry'));
    await expect.poll(() => texts(part('step-done'))).toHaveLength(4);

    await open(`${url}/outbox`);
    await sees('main', 'Nothing sent yet');
    await click(part('approve'));
    await sees('main article', revenue);

    await sees('agent-run[trust=verified]');
    for (const fact of [
      revenue,
      'Espresso Machine was out of stock',
      'Video Ads campaign was paused',
      'to the sales team',
    ]) {
      await sees(part('answer'), fact);
    }
    expect((await texts(part('citation'))).length).toBeGreaterThanOrEqual(5);
    await click(part('accept'));
    await sees('agent-run[trust=final]');
    await picture('answer');

    await open(`${url}/reports`);
    await sees('main article', revenue);
    expect(await errors()).toBe('');

    // That silence means something only if this browser reports a breach.
    await tab.evaluate("document.body.setAttribute('style', 'color: red')");
    await expect.poll(errors).toContain('style-src');
  },
);

describe.each(Object.entries({ Firefox, WebKit }))('%s', { timeout: 600_000 }, (_, start) => {
  async function visit() {
    const tab = await start();
    const person = personAt(tab);
    const typeInto = (selector, text) => person.click(selector).then(() => tab.type(text));
    return { ...person, typeInto };
  }

  it('derives colours that read, on the default surface and on a dark one', async () => {
    const tab = await start();
    const { open, sees, texts } = personAt(tab);
    await open(`${(await serveCli(['demo'])).url}/gallery`);
    await sees(part('chart-data'));
    await sees(part('batch-row'));
    // A note that something is loading fades in, and these browsers cannot be told to reduce motion.
    await expect.poll(() => texts('.late')).toEqual([]);
    const label =
      "document.querySelector('#approval').shadowRoot.querySelector('agent-approval').shadowRoot.querySelector('[part=card-label]')";
    for (const colours of [{}, { surface: '#0f172a', text: '#e2e8f0' }]) {
      for (const [name, value] of Object.entries(colours))
        await tab.evaluate(`document.body.style.setProperty('--agent-${name}', '${value}')`);
      expect(await tab.evaluate(`(${String(inspect)})(document.querySelector('.states'), false)`)).toEqual(
        [],
      );
      // A colour that a browser cannot work out would fall back to the text's, which reads well too.
      expect(await tab.evaluate(`getComputedStyle(${label}).color`)).toMatch(
        /^oklch\(0\.(47|78)\d* 0\.1\d+ 26\d/,
      );
    }
  });

  it('answers in an iframe on another site, and keeps the conversation there', async () => {
    const host = await listen((_request, response) =>
      response
        .writeHead(200, { 'Content-Type': 'text/html' })
        .end(
          `<body style="margin: 0"><iframe src="${url}/embed/main" width="500" height="600" style="border: 0">`,
        ),
    );
    // Another name makes it another site, whose frames get storage of their own.
    const site = host.replace('127.0.0.1', 'localhost');
    const model = scriptedModel('We open at nine.', 'And close at five.');
    const { gateway } = await setUp({ model, access: 'public' }, { origins: [site] });
    const url = await serveApp(gateway);
    const { open, sees, typeInto, errors } = await visit();

    await open(site, { inFrame: true });
    await typeInto(part('input'), 'When do you open?\n');
    await sees(part('answer'), 'We open at nine.');
    await open(`${site}/contact`, { inFrame: true });
    await sees(part('answer'), 'We open at nine.');
    await typeInto(part('input'), 'Until when?\n');
    await sees(part('answer'), 'And close at five.');
    expect(await errors()).toBe('');
  });

  it('runs an edited approval as its card then reads, and staff decide the next in the inbox', async () => {
    const { prices, tool } = priceTool();
    const refund = refundTool();
    const replies = [price('kettle', 7), call('refund', { amount: 34 }), 'Both are done.'];
    const shop = await serveShop({ tools: { set_price: tool, refund } }, ...replies);
    const { open, click, sees, typeInto, errors } = await visit();
    // A click past the end of the number puts the caret there.
    const amount = `${part('field')}:is([type=number], [inputmode=decimal])`;

    await open(shop.page);
    await typeInto(part('input'), 'Go\n');
    await click(part('edit'));
    await typeInto(amount, '9');
    await click(part('approve'));
    await sees(part('card-heading'), 'Set the kettle to $79');
    expect(tool.inputs).toEqual([]);
    await click(part('approve'));
    await sees(part('approval-staff'));
    expect(prices.kettle).toBe(79);

    await open(shop.consoleAt('inbox'));
    await click(part('edit'));
    await typeInto(amount, '5');
    await click(part('approve'));
    await sees(part('card-heading'), 'Refund $345');
    await click(part('approve'));
    await sees('.settled', 'Approved with changes');

    await open(shop.page);
    await sees(part('answer'), 'Both are done.');
    expect(refund.inputs).toEqual([{ amount: 345 }]);
    expect(await errors()).toBe('');
  });
});
