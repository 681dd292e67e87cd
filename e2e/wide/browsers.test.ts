import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { serveCli } from '../support/cli.ts';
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
