import { expect, waitUntil } from '@open-wc/testing';
import { readFile } from '@web/test-runner-commands';
import { html } from 'lit';
import { createTranslate, loadTranslation } from '../../messages/translate.ts';
import { mount, textOf } from '../../testing/mount.ts';
import './agent-batch.ts';

const preview = { file: 'prices.csv', rows: 19_999, totals: { price: 1234.5 }, duplicates: 1, invalid: 1 };
const step = { id: 's1', description: 'Set price', tool: 'set_price_batch', risk: 'write', source: 'batch' };
const ask = (approval) => ({ type: 'approval.requested', approval, step: 's1', input: {}, preview });
const asking = [{ type: 'run.started', goal: 'Go' }, { type: 'plan.updated', steps: [step] }, ask('a1')];
const running = [
  ...asking,
  { type: 'approval.resolved', approval: 'a1', decision: 'approved' },
  { type: 'step.started', step: 's1' },
  { type: 'step.progress', step: 's1', done: 5, total: 19_999, image: 'shot' },
];
const failed = [
  ...running,
  { type: 'step.failed', step: 's1', error: { kind: 'tool_error', message: '1 failed.' } },
];

/** The rows route, over 20,000 rows. */
function gateway(state = 'ready') {
  const rows = Array.from({ length: 20_000 }, (_, index) => ({
    line: index + 2,
    state,
    input: { sku: `<i>P${index}`, price: index },
  }));
  Object.assign(rows[1], { state: 'invalid', problem: { message: 'Price is empty.' } });
  rows[2].duplicateOf = 2;
  if (state === 'done')
    Object.assign(rows[3], { state: 'failed', problem: { message: 'Locked.' }, log: ['Saving'] });
  const fake = { rows, down: false, threadId: 't', explain: () => 'No answer.' };
  fake.get = async (path) => {
    if (fake.down) throw new Error('down');
    if (path.startsWith('files/')) {
      const canvas = new OffscreenCanvas(80, 40);
      canvas.getContext('2d');
      return new Response(await canvas.convertToBlob());
    }
    const query = new URL(path, location.href).searchParams;
    const [only, offset] = [query.get('only')?.replace('retry', 'failed'), Number(query.get('offset'))];
    const some = rows.filter((row) => !only || row.state === only);
    const counts = { duplicate: 1 };
    for (const row of rows) counts[row.state] = (counts[row.state] ?? 0) + 1;
    const page = { preview, fields: ['sku', 'price'], counts, retries: ['ready', 'failed'], tripped: 10 };
    return Response.json({ ...page, total: some.length, rows: some.slice(offset, offset + 100) });
  };
  return fake;
}

const alone = html`<agent-batch></agent-batch>`;
const shows = (stage, text) =>
  waitUntil(() => stage.text.includes(text), `No "${text}"`, { timeout: 20_000 });
const filter = (stage, name) =>
  stage.click(stage.parts('batch-filter').find((each) => textOf(each).startsWith(name)));

describe('<agent-batch>', () => {
  it('shows what would run, and holds only the rows in sight, to the last one', async () => {
    const stage = await mount(asking, alone, { controls: gateway() });
    await shows(stage, '<i>P0');
    expect(stage.text).to.include('Rows to run 19,999 Price, total 1,234.5 Invalid rows will not run.');
    stage.part('batch-rows').scrollTop = 1e7;
    await shows(stage, 'P19999');
    const [area, last] = [stage.part('batch-rows'), stage.parts('batch-row').at(-1)];
    expect(last.getBoundingClientRect().bottom).to.be.closeTo(area.getBoundingClientRect().bottom, 3);
    expect([stage.parts('batch-row').length < 20, last.ariaRowIndex]).to.eql([true, '20001']);
    await filter(stage, 'Invalid');
    await shows(stage, '3 <i>P1 1 Price is empty.');
  });

  it('comes before the mapping of columns in its approval', async () => {
    const events = [...asking.slice(0, -1), { ...ask('a1'), input: { columns: { sku: 'Article' } } }];
    const stage = await mount(events, html`<agent-approval></agent-approval>`, { controls: gateway() });
    await shows(stage, 'P0');
    expect(stage.text).to.match(/Rows to run.*P0.*Article/);
  });

  it('follows rows while they run, and says why it has paused', async () => {
    const controls = gateway();
    const stage = await mount(running, alone, { controls });
    await shows(stage, 'P0');
    controls.rows[0].state = 'done';
    await shows(stage, 'Done 1');
    await stage.emit({ type: 'run.paused' });
    await shows(stage, 'Paused after 10 failures');
  });

  it('opens a row with its log, retries, and then shows just the rows of the new approval', async () => {
    const stage = await mount(failed, alone, { controls: gateway('done') });
    await shows(stage, 'Failed 1');
    await stage.click('batch-line', 3);
    expect(textOf(stage.part('batch-detail'))).to.equal(
      'Line 5, Failed Locked. SKU <i>P3 Price 3 Log Saving',
    );
    await stage.click('retry');
    expect(stage.commands).to.eql([{ type: 'retry', run: 'r1', step: 's1' }]);
    await stage.emit({ type: 'step.reopened', step: 's1' }, ask('a2'));
    await waitUntil(() => stage.parts('batch-row').length === 1, 'other rows', { timeout: 20_000 });
    expect(textOf(stage.part('batch-filter-chosen'))).to.equal('To run 1');
  });

  it('speaks the page’s language, and needs no gateway for the totals', async () => {
    const stage = await mount(asking, alone, {
      t: createTranslate('ko-KR', {}, await loadTranslation('ko-KR')),
    });
    expect(stage.text).to.include('실행할 행 19,999');
  });

  for (const scheme of ['light', 'dark']) {
    it(`${scheme}: passes axe at 320 px, and shows each documented part`, async function () {
      this.timeout(120_000);
      const controls = Object.assign(gateway('done'), { down: true });
      const style = `color-scheme: ${scheme}; background: light-dark(#fff, #17181c); inline-size: 320px`;
      const stage = await mount(asking, html`<div .style=${style}>${alone}</div>`, { controls });
      const seen = new Set();
      async function look(text) {
        await shows(stage, text);
        await expect(stage.page).to.be.accessible();
        expect(stage.page.firstElementChild.scrollWidth).to.equal(320);
        for (const element of stage.all('[part]')) for (const name of element.part) seen.add(name);
      }
      await look('No answer.');
      controls.down = false;
      await stage.click('reload');
      await look('P0');
      await stage.emit(...failed.slice(asking.length));
      await filter(stage, 'Failed');
      await shows(stage, 'Locked.');
      await stage.click('batch-line');
      await waitUntil(() => stage.parts('step-image').length > 0, 'no picture', { timeout: 20_000 });
      await look('Saving');
      const documented = (await readFile({ path: 'agent-batch.ts' })).match(/(?<=@csspart )\S+/g);
      expect(documented.filter((name) => !seen.has(name))).to.eql([]);
      expect([...seen].filter((name) => name.startsWith('batch') && !documented.includes(name))).to.eql([]);
    });
  }
});
