import { openApprovals, openQuestions } from 'agent-run/protocol';
import { describe, expect, it } from 'vitest';
import { expectChecksPassed, mainJob, startShop } from '../../test/harness.ts';
import { latestDocuments, latestNotifications, priceOf } from '../shop/records.ts';
import { changeConditions, readTools } from '../tools/conditions.ts';

const stepOf = (run, tool) => run.steps.findLast((step) => step.tool === tool);
const asked = (run) => openApprovals(run).map(({ input }) => input);
const sent = (shop) => latestNotifications(shop, 9);
const revenueIn = (month) => `SELECT sum(revenue) FROM sales WHERE day LIKE '${month}-%'`;

async function startMainJob({ failNext = null, text = mainJob } = {}) {
  const started = await startShop('analyst');
  changeConditions(started.shop, { failNext });
  return { ...started, planned: await started.thread.send(text) };
}

describe('the main job', () => {
  it.each(readTools)(
    'goes from plan to sign-off, with a retry of %s while the approval is open',
    async (tool) => {
      const { shop, thread, figure, planned } = await startMainJob({ failNext: tool });
      expect(planned.status).toBe('ready');
      expect(planned.steps.map((step) => step.tool)).toEqual([
        ...readTools,
        'generate_report',
        'send_notification',
      ]);

      const waiting = await thread.command('review', { accept: true });
      expect(stepOf(waiting, tool).state).toBe('failed');
      expect(asked(waiting)).toMatchObject([{ to: 'sales' }]);
      await thread.command('retry', { step: stepOf(waiting, tool).id });
      expect(sent(shop)).toEqual([]);

      const run = await thread.approve();
      expect(run).toMatchObject({ status: 'done', trust: 'verified' });
      expect(run.approvals).toMatchObject([{ cause: 'retry' }, { decision: 'approved' }]);
      expect(run.approvals[1].input.message).not.toContain('missing');
      for (const fact of [figure(revenueIn('2026-12')), 'out of stock', 'was paused'])
        expect(run.answer).toContain(fact);
      expect(run.answer).not.toContain('Missing');
      expectChecksPassed(run);
      expect(sent(shop)).toHaveLength(1);
      expect(latestDocuments(shop, 9)).toMatchObject([{ kind: 'report', title: 'Sales, December 2026' }]);
      expect((await thread.command('accept')).trust).toBe('final');
    },
  );

  it.each(readTools)(
    'says that %s is missing, and after a retry answers again without repeating a write',
    async (tool) => {
      const { shop, thread } = await startMainJob({ failNext: tool });
      await thread.command('review', { accept: true });
      const partial = await thread.approve();
      expect(partial.trust).toBe('partial');
      expect(partial.answer).toContain('**Missing:**');

      const run = await thread.command('retry', { step: stepOf(partial, tool).id });
      expect(run.trust).toBe('verified');
      expect(run.answer).not.toContain('Missing');
      expect([sent(shop).length, latestDocuments(shop, 9).length]).toEqual([1, 1]);
    },
  );

  it('runs in Korean', async () => {
    const { shop, thread, figure } = await startMainJob({
      text: '지난달 매출이 왜 떨어졌어? 보고서를 쓰고 팀에 알려줘.',
    });
    await thread.command('review', { accept: true });
    const run = await thread.approve();
    expectChecksPassed(run);
    expect(run.answer).toContain('영업팀에');
    expect(sent(shop)[0].message).toContain(`${figure(revenueIn('2026-12'))}달러`);
  });

  it('writes and sends nothing while every read fails, and goes on after a retry', async () => {
    const { shop, thread } = await startMainJob();
    changeConditions(shop, { failureRate: 1 });
    const failed = await thread.command('review', { accept: true });
    expect(failed.status).toBe('partial');
    expect(failed.answer).not.toMatch(/\$\d/);
    expect([failed.approvals, latestDocuments(shop, 9)]).toEqual([[], []]);

    changeConditions(shop, { failureRate: 0 });
    let run = await thread.command('retry', { step: stepOf(failed, 'query_sales_db').id });
    if (run.status === 'ready') run = await thread.command('review', { accept: true });
    expect(asked(run)).toMatchObject([{ to: 'sales' }]);
  });

  it('says that a rejected notification was not sent', async () => {
    const { shop, thread } = await startMainJob();
    await thread.command('review', { accept: true });
    const run = await thread.reject({ reason: 'I removed that idea. Stopped.' });
    expect(run.answer).toContain('Notify the sales team, because you rejected it');
    expect(sent(shop)).toEqual([]);
  });

  it('reports the notification as it was edited', async () => {
    const { thread } = await startMainJob();
    const [input] = asked(await thread.command('review', { accept: true }));
    const run = await thread.approve({ input: { ...input, to: 'finance', subject: 'Bad *month*' } });
    expect(run.answer).toContain(String.raw`I sent “Bad \*month\*” to the finance team.`);
    expect(run.approvals).toHaveLength(1);
  });

  it('leaves out the steps that were taken from the plan', async () => {
    const { thread, planned } = await startMainJob();
    const kept = planned.steps.filter(
      ({ tool }) => !['query_marketing_db', 'send_notification'].includes(tool),
    );
    const run = await thread.command('review', { accept: true, steps: kept.map(({ id }) => ({ id })) });
    expect(run.status).toBe('done');
    expect(run.answer).toContain('no data on campaigns, because you took the step out');
    expect(run.answer).toContain('Notify the sales team, because you took the step out');
  });

  it('follows a reworded step', async () => {
    const { thread, planned } = await startMainJob();
    const steps = planned.steps.map(({ id, tool }) =>
      tool === 'send_notification' ? { id, description: 'Notify the finance team' } : { id },
    );
    expect(asked(await thread.command('review', { accept: true, steps }))).toMatchObject([{ to: 'finance' }]);
  });

  it('carries out a step that was added, beside those that were there', async () => {
    const { thread, planned } = await startMainJob();
    const added = { tool: 'send_notification', description: 'Notify the finance team' };
    const steps = [...planned.steps.map(({ id }) => ({ id })), added];
    const run = await thread.command('review', { accept: true, steps });
    expect(asked(run)).toMatchObject([{ to: 'sales' }, { to: 'finance' }]);
  });

  it('heeds a rejection that names another team', async () => {
    const { thread } = await startShop();
    await thread.send(mainJob);
    expect(asked(await thread.reject({ reason: 'Send it to marketing' }))).toMatchObject([
      { to: 'marketing' },
    ]);
  });

  it('reads again for a reworded read', async () => {
    const { thread, figure, planned } = await startMainJob({ text: 'Why did sales drop?' });
    const steps = planned.steps.map(({ id }, index) =>
      index ? { id } : { id, description: 'Sales, October' },
    );
    let run = await thread.command('review', { accept: true, steps });
    if (run.status === 'ready') run = await thread.command('review', { accept: true });
    expect(run.answer).toContain(figure(revenueIn('2026-10')));
  });

  it.each([
    ['rejecting the plan', 'review', { accept: false }],
    ['a stop', 'stop', {}],
  ])('is forgotten after %s', async (_, type, fields) => {
    const { thread } = await startMainJob();
    await thread.command(type, fields);
    const next = await thread.send('How many kettles are left?');
    expect(next.steps.map(({ tool }) => tool)).toEqual(['query_inventory_db']);
  });
});

describe('a message during a run', () => {
  it.each(['send it to marketing instead', '영업팀 말고 마케팅팀에 보내줘'])('%s', async (message) => {
    const { shop, thread } = await startShop();
    await thread.send(mainJob);
    expect(asked(await thread.send(message))).toMatchObject([{ to: 'marketing' }]);
    await thread.approve();
    expect(sent(shop)).toMatchObject([{ team: 'marketing' }]);
    expect(latestDocuments(shop, 9)).toHaveLength(1);
  });

  it.each(['only for October', '10월만 봐줘'])('%s', async (message) => {
    const { thread, figure } = await startShop();
    await thread.send(mainJob);
    expect(asked(await thread.send(message))[0].message).toContain(figure(revenueIn('2026-10')));
    const run = await thread.approve();
    expect(run.answer).not.toContain(figure(revenueIn('2026-12')));
    expectChecksPassed(run);
  });

  it.each(["don't send it", '보내지 마', 'never mind'])('%s', async (message) => {
    const { shop, thread } = await startShop();
    await thread.send(mainJob);
    expect((await thread.send(message)).status).toBe('done');
    expect(sent(shop)).toEqual([]);
  });

  it.each(['make it 25', '25달러로 해줘', 'set the price to $25'])('%s', async (message) => {
    const { shop, thread } = await startShop();
    await thread.send('Set the travel mug to $30');
    await thread.send(message);
    expectChecksPassed(await thread.approve());
    expect(priceOf(shop, 'Travel Mug')).toBe(25);
  });

  it('to the analyst puts the changed steps up for review', async () => {
    const { thread, figure } = await startMainJob();
    const replanned = await thread.send('only for October');
    expect(replanned.status).toBe('ready');
    expect(replanned.steps.filter(({ state }) => state === 'pending')).toHaveLength(5);
    await thread.command('review', { accept: true });
    expect((await thread.send('send it to marketing instead')).status).toBe('ready');
    expect(asked(await thread.command('review', { accept: true }))).toMatchObject([{ to: 'marketing' }]);
    const run = await thread.approve();
    expect(run.trust).toBe('verified');
    expect(run.answer).toContain(figure(revenueIn('2026-10')));
  });

  it('is owned up to when it makes no sense', async () => {
    const { thread } = await startShop();
    await thread.send('Set the travel mug to $30');
    expect(asked(await thread.send('purple monkey'))).toEqual([{ product: 'Travel Mug', price: 30 }]);
    expect((await thread.approve()).answer).toContain('I did not understand your added instruction');
  });

  it('is queued behind a slow tool, which shows its progress', async () => {
    const { shop, thread, figure } = await startShop();
    changeConditions(shop, { slow: true });
    await thread.post('send', { agent: 'assistant', text: 'Sales last month' });
    const progress = async () => (await thread.latest()).steps[0]?.progress;
    await expect.poll(progress, { timeout: 20_000 }).toMatchObject({ target: 'sales database', total: 8 });
    const steered = thread.send('only for October');
    changeConditions(shop, { slow: false });
    expect((await steered).answer).toContain(figure(revenueIn('2026-10')));
  });
});

describe('what it does not understand', () => {
  it.each([
    'cancel the grinder change',
    'Cancel the price change of the grinder to $139',
    'undo the kettle',
    'Order 1,000 kettles',
    'Paint the grinder blue in October',
    '그라인더 가격 변경 취소해줘',
    '주전자 20개 주문해',
  ])('is owned up to, and not guessed at: %s', async (text) => {
    const { thread } = await startShop();
    await thread.send('Set the grinder to $139');
    await thread.approve();
    const { steps, answer } = await thread.send(text);
    expect(steps).toEqual([]);
    expect(answer).toMatch(/^I did not understand|^말씀을 이해하지 못해/);
  });

  it('leaves the other price when one of two is called off', async () => {
    const { thread } = await startShop();
    await thread.send('Set the kettle to $59 and the grinder to $139');
    expect(asked(await thread.send('cancel the grinder change'))).toEqual([
      { product: 'Gooseneck Kettle', price: 59 },
    ]);
  });

  it.each(['Kettle revenue', 'Why did sales drop?', 'Sales in March against April', 'Chart the profit'])(
    'gets no dashboard on the Explore page: %s',
    async (text) => {
      const { thread } = await startShop('explorer');
      expect(await thread.send(text)).toMatchObject({
        steps: [],
        answer: expect.stringMatching(/^I did not understand/),
      });
    },
  );

  it('is not a month on the Explore page', async () => {
    const { thread, figure } = await startShop('explorer');
    expect((await thread.send('October revenue')).answer).toContain(
      `October 2026 was $${figure(revenueIn('2026-10'))}`,
    );
  });
});

describe('a price change', () => {
  it.each([
    ['Set the kettle to $59.50', 59.5],
    ['Lower the kettle from $69 to $59', 59],
    ['Set the price of KET-GOO to 1,050', 1050],
    ['Raise the price of the kettle by 10%', 75.9],
    ['Cut the kettle by $4', 65],
    ['주전자 가격을 59달러로 바꿔줘', 59],
    ['주전자 가격 15% 내려줘', 58.65],
    ['주전자 가격 5달러 올려줘', 74],
  ])('%s', async (message, price) => {
    const { shop, thread } = await startShop();
    const waiting = await thread.send(message);
    expect(openApprovals(waiting)).toMatchObject([
      { reversibility: 'restore', preview: { current_price: '$69' } },
    ]);
    expect(priceOf(shop, 'Gooseneck Kettle')).toBe(69);
    const run = await thread.approve();
    expect(stepOf(run, 'set_price').output).toMatchObject({ before: 69, after: price });
    expect(priceOf(shop, 'Gooseneck Kettle')).toBe(price);
    expectChecksPassed(run);
  });

  it('of two products waits for two approvals together', async () => {
    const { shop, thread } = await startShop();
    expect(asked(await thread.send('Set the kettle to $59 and the grinder to $139'))).toHaveLength(2);
    await thread.reject();
    const run = await thread.approve();
    expect([priceOf(shop, 'Gooseneck Kettle'), priceOf(shop, 'Burr Grinder')]).toEqual([69, 139]);
    expect(run.answer).toContain('Change the price of Gooseneck Kettle, because you rejected it');
  });

  it('is told as it was edited, and is not tried again', async () => {
    const { thread } = await startShop();
    await thread.send('Set the kettle to $100');
    await thread.approve({ input: { product: 'Gooseneck Kettle', price: 10 } });
    const run = await thread.approve();
    expect(run).toMatchObject({ status: 'done', answer: expect.stringContaining('from $69 to **$10**') });
    expectChecksPassed(run);
  });

  it('to a price that the shop refuses asks for no approval', async () => {
    const { thread } = await startShop();
    const run = await thread.send('Set the kettle to $0');
    expect(run.approvals).toEqual([]);
    expect(run.answer).toContain('**Failed:** Change the price of Gooseneck Kettle');
  });
});

describe('a question', () => {
  it('offers choices for a loose product name', async () => {
    const { thread } = await startShop();
    const waiting = await thread.send('Raise the price of the mug by 10%');
    expect(openQuestions(waiting)).toMatchObject([{ choices: ['Travel Mug', 'Ceramic Mug'] }]);
    expect(asked(await thread.reply('Ceramic Mug'))).toEqual([{ product: 'Ceramic Mug', price: 17.6 }]);
  });

  it('is a form when product and price are both missing', async () => {
    const { shop, thread } = await startShop();
    await thread.send('Change a price');
    await thread.reply({ product: 'French Press', price: 36, notify: true });
    await thread.approve();
    expectChecksPassed(await thread.approve());
    expect(sent(shop)).toMatchObject([
      { message: 'The price of French Press changed from $34 to $36 (+$2).' },
    ]);
  });

  it.each([
    ['Change a price', -5, 'A price is from $0.01 to $10,000'],
    ['가격 바꿔줘', 1.005, '가격은 $0.01부터'],
  ])('is asked again after a price that is none: %s, %d', async (text, price, rule) => {
    const { thread } = await startShop();
    await thread.send(text);
    const again = await thread.reply({ product: 'French Press', price, notify: false });
    expect(openQuestions(again)).toMatchObject([{ prompt: expect.stringContaining(rule) }]);
    expect(asked(await thread.reply({ price: 36, notify: false }))).toEqual([
      { product: 'French Press', price: 36 },
    ]);
  });

  it('asks for the words of a message, which may also come through the composer', async () => {
    const { thread } = await startShop();
    await thread.send('Send a message to the support team');
    expect(asked(await thread.reply('We open at nine.'))).toMatchObject([
      { to: 'support', message: 'We open at nine.' },
    ]);
    await thread.approve();
    await thread.send('Send a message to the warehouse');
    expect(asked(await thread.send('Count the boxes.'))).toMatchObject([
      { to: 'warehouse', message: 'Count the boxes.' },
    ]);
  });
});

describe('other work', () => {
  it.each([
    ['Tell the warehouse that the delivery comes on Friday', 'warehouse', 'the delivery comes on Friday'],
    ['물류팀에 금요일에 입고된다고 알려줘', 'warehouse', '금요일에 입고된다'],
    ['Check what is low on stock and tell the warehouse', 'warehouse', 'Low on stock'],
    ['Sales dropped last month. Find out why and email the team.', 'sales', 'Espresso Machine'],
  ])('%s', async (text, to, words) => {
    const { thread } = await startShop();
    expect(asked(await thread.send(text))).toMatchObject([{ to, message: expect.stringContaining(words) }]);
  });

  it.each(['Draft a social post for the French Press', '프렌치 프레스 소셜 게시글 초안 써줘'])(
    '%s',
    async (text) => {
      const { shop, thread } = await startShop();
      shop.run("UPDATE products SET price = 37.5 WHERE product = 'French Press'");
      const run = await thread.send(text);
      expect(latestDocuments(shop, 9)).toMatchObject([
        { kind: 'social_post', text: expect.stringContaining('37.50') },
      ]);
      expect(run.trust).toBe('final');
    },
  );

  it('does not repeat the writes of the run that a follow-up leans on', async () => {
    const { thread } = await startShop();
    await thread.send(mainJob);
    await thread.approve();
    expect((await thread.send('and in October?')).steps.map(({ tool }) => tool)).toEqual(readTools);
  });
});
