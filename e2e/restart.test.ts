// The built gateway is really killed, and started again on the same file.
import { expect, it } from 'vitest';
import { ask, useBrowser } from './support/browser.ts';
import { runCli } from './support/cli.ts';
import { part, reaches, setStage } from './support/stage.ts';

const newPage = useBrowser();

async function killAndStart(stage) {
  await stage.stop('SIGKILL');
  await stage.start();
}

/** A run whose approved write has been entered. */
async function writing(stage) {
  await stage.tell({ type: 'send', text: 'Pay' });
  (await stage.turns.next()).call('pay', { amount: 10 }).end();
  await stage.tell({ type: 'approve', approval: (await stage.settled()).approvals[0].id });
  return stage.tools.next();
}

it('brings an open approval back after a reload and a kill, and sends the signature back as it came', async () => {
  const stage = await setStage();
  const page = await stage.show(await newPage(), { widgets: [''] });
  await ask(page, 'Pay');
  const signature = 'Eq+/9=\u0000é';
  (await stage.turns.next()).think('They want to pay.', signature).call('pay', { amount: 10 }).end();
  await part(page, 'approve').waitFor();

  await killAndStart(stage);
  await page.reload();
  await part(page, 'approve').waitFor();
  await killAndStart(stage);
  await part(page, 'approve').click();
  (await stage.tools.next()).finish();

  const turn = await stage.turns.next();
  expect(turn.body.messages[1].content[0]).toEqual({
    type: 'thinking',
    thinking: 'They want to pay.',
    signature,
  });
  turn.say('Paid.').end();
  await reaches(page, 'done');
  expect(stage.tools.all.map(({ body }) => body)).toEqual([{ name: 'pay', input: { amount: 10 } }]);
});

it('writes a cut answer again in its place, on a page that stayed open', async () => {
  const stage = await setStage();
  const page = await stage.show(await newPage());
  await ask(page, 'Go');
  const first = (await stage.turns.next()).say('The first attempt was ');
  await part(page, 'answer').getByText('first attempt').waitFor();

  await killAndStart(stage);
  const second = await stage.turns.next();
  expect(second.body).toEqual(first.body);
  second.say('Whole.').end();
  await reaches(page, 'done');
  await expect.poll(() => part(page, 'answer').locator('p').allTextContents()).toEqual(['Whole.']);
  expect(await part(page, 'run').getByText('first attempt').count()).toBe(0);
  expect((await stage.run()).parts).toMatchObject([{ text: 'Whole.' }]);
});

it('repeats a cut read by itself, and not one that had ended', async () => {
  const stage = await setStage();
  await stage.tell({ type: 'send', text: 'Go' });
  (await stage.turns.next()).call('look', { at: 'a' }).call('look', { at: 'b' }).end();
  const [ended, cut] = [await stage.tools.next(), await stage.tools.next()];
  ended.finish();
  await expect.poll(async () => (await stage.run()).steps.some(({ state }) => state === 'done')).toBe(true);

  await killAndStart(stage);
  const again = await stage.tools.next();
  expect(again.body).toEqual(cut.body);
  again.finish();
  (await stage.turns.next()).say('Seen.').end();
  expect(await stage.settled()).toMatchObject({
    status: 'done',
    steps: [{ state: 'done' }, { state: 'done' }],
  });
  expect(stage.tools.all).toHaveLength(3);
});

it('shows a cut write as of unknown outcome, and repeats it only after a retry and a new approval', async () => {
  const stage = await setStage();
  await writing(stage);
  await killAndStart(stage);
  const turn = await stage.turns.next();
  expect(turn.results).toEqual([expect.stringContaining('outcome is unknown')]);
  turn.say('It may have been paid.').end();

  const page = await stage.show(await newPage());
  await reaches(page, 'partial');
  await part(page, 'step-failed').getByText('Outcome unknown').waitFor();
  await part(part(page, 'step-failed'), 'retry').click();
  await part(page, 'approve').waitFor();
  expect(stage.tools.all).toHaveLength(1);
  await part(page, 'approve').click();
  expect((await stage.tools.next()).body.input).toEqual({ amount: 10 });
});

it('gives up a run during which the process keeps dying, and leaves its thread usable', async () => {
  const stage = await setStage();
  await stage.tell({ type: 'send', text: 'Go' });
  (await stage.turns.next()).call('look').end();
  for (let deaths = 0; deaths < 3; deaths++) {
    await stage.tools.next();
    await killAndStart(stage);
  }
  expect(await stage.settled()).toMatchObject({ status: 'error', ended: { error: { code: 'given_up' } } });
  expect(stage.tools.all).toHaveLength(3);

  await stage.tell({ type: 'send', text: 'Something else' });
  (await stage.turns.next()).say('Yes.').end();
  expect(await stage.settled()).toMatchObject({ status: 'done' });
});

it('lets a write end on SIGTERM, and leaves the rest of the run to the next start', async () => {
  const stage = await setStage({ limits: { drainMs: 600_000 } });
  const tool = await writing(stage);
  const exit = stage.stop('SIGTERM');
  await expect.poll(async () => (await fetch(`${stage.url}/readyz`)).status).toBe(503);
  tool.finish({ receipt: 'R-1' });
  expect(await exit).toMatchObject({ code: 0 });
  expect(stage.turns.all).toHaveLength(1);

  await stage.start();
  const turn = await stage.turns.next();
  expect(turn.results).toEqual([expect.stringContaining('R-1')]);
  turn.say('Paid.').end();
  expect(await stage.settled()).toMatchObject({ status: 'done' });
  expect(stage.tools.all).toHaveLength(1);
});

it('does not wait for a write for ever on SIGTERM', async () => {
  const stage = await setStage({ limits: { drainMs: 100 } });
  await writing(stage);
  expect(await stage.stop('SIGTERM')).toMatchObject({ code: 0 });
  await stage.start();
  expect((await stage.turns.next()).results).toEqual([expect.stringContaining('outcome is unknown')]);
  expect(stage.tools.all).toHaveLength(1);
});

it('refuses a second gateway on the file with the reason, and the run goes on untouched', async () => {
  const stage = await setStage();
  const tool = await writing(stage);
  expect(await runCli(['serve', '--port', '0'], { cwd: stage.cwd })).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/Another gateway is already using .*agent-run\.db.*--db/),
  });
  tool.finish();
  (await stage.turns.next()).say('Paid.').end();
  expect(await stage.settled()).toMatchObject({ status: 'done' });
});

it('completes a card by itself, whose code could not be fetched while the gateway was away', async () => {
  const stage = await setStage();
  const page = await stage.show(await newPage());
  await ask(page, 'Go');
  const turn = await stage.turns.next();
  await page.route('**/*.js', (route) => route.abort());
  turn.call('pay', { body: { amount: 42 } }).end();
  await part(part(page, 'approval'), 'reload').waitFor();
  expect(await part(page, 'approve').isEnabled()).toBe(false);

  await page.unrouteAll({ behavior: 'wait' });
  await part(page, 'approve').click();
  expect((await stage.tools.next()).body.input).toEqual({ body: { amount: 42 } });
  await expect.poll(() => part(page, 'reload').count()).toBe(0);
});

it('sends the page’s context once the gateway is back, though its code could not be fetched at first', async () => {
  const stage = await setStage();
  const page = await stage.show(await newPage());
  await part(page, 'history').waitFor();
  await page.route('**/*.js', (route) => route.abort());
  await Promise.all([
    page.waitForEvent('requestfailed'),
    page.locator('agent-run').evaluate((widget) => void (widget.context = { cart: 'a kettle' })),
  ]);

  await page.unrouteAll({ behavior: 'wait' });
  await ask(page, 'Go');
  expect(JSON.stringify((await stage.turns.next()).body.messages)).toContain('a kettle');
});
