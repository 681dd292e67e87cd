import { expect, waitUntil } from '@open-wc/testing';
import { readFile } from '@web/test-runner-commands';
import { html } from 'lit';
import { createTranslate, loadTranslation } from '../../messages/translate.ts';
import { focused, mount, textOf } from '../../testing/mount.ts';
import './agent-batch.ts';

const preview = { file: 'prices.csv', rows: 19_999, totals: { price: 1234.5 }, duplicates: 1, invalid: 1 };
const input = { file: 'prices.csv', columns: { sku: 'Article', price: 'Cost' } };
const notNumber = { code: 'not_number', column: 'Cost', cell: '<b>x' };
const source = {
  sheets: ['May', 'June'],
  unread: [{ name: 'Wholesale', cause: 'hidden' }],
  headerLine: 1,
  tables: [1],
  linesAbove: 0,
  headers: ['Article', 'Cost', null, 'Price', ''],
  hiddenColumns: [],
  fields: [
    { name: 'sku', required: true, index: 0 },
    { name: 'price', required: true, index: 1, currency: '€' },
  ],
  encoding: { name: 'Windows-1252', sample: ['¯ó³æ'] },
  choices: [
    {
      name: 'percent',
      column: 'Cost',
      cell: '15%',
      options: [
        { value: 'points', gives: 15 },
        { value: 'fraction', gives: 0.15 },
      ],
    },
  ],
};
const leftOut = [{ rows: 1, lines: [3], problem: { message: 'For the model', causes: [notNumber] } }];
const whole = {
  ...preview,
  sheet: 'May',
  source,
  leftOut,
  rounded: { rows: 2, exact: 21.989, value: 21.99 },
};
const step = { id: 's1', description: 'Set price', tool: 'set_price_batch', risk: 'write', source: 'batch' };
const ask = (approval) => ({ type: 'approval.requested', approval, step: 's1', input, preview: whole });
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
    preview: { sku: `<i>P${index}`, current_price: `$${index + 7}`, change: 'down' },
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
    const page = {
      preview: whole,
      fields: ['sku', 'price'],
      counts,
      retries: ['ready', 'failed'],
      tripped: 10,
    };
    return Response.json({ ...page, total: some.length, rows: some.slice(offset, offset + 100) });
  };
  return fake;
}

const alone = html`<agent-batch></agent-batch>`;
const card = html`<agent-approval></agent-approval>`;
const replaced = { type: 'approval.resolved', approval: 'a1', decision: 'cancelled' };
function pick(stage, name, value) {
  Object.assign(stage.control(name), { value }).dispatchEvent(new Event('change'));
  return stage.settled();
}
const shows = (stage, text) =>
  waitUntil(() => stage.text.includes(text), `No "${text}"`, { timeout: 20_000 });
const filter = (stage, name) =>
  stage.click(stage.parts('batch-filter').find((each) => textOf(each).startsWith(name)));

describe('<agent-batch>', () => {
  it('shows what would run, and holds only the rows in sight, to the last one', async () => {
    const stage = await mount(asking, alone, { controls: gateway() });
    await shows(stage, '<i>P0');
    expect(stage.text).to.include('Rows to run 19,999 Price, total 1,234.5 €');
    stage.part('batch-rows').scrollTop = 1e7;
    await shows(stage, 'P19999');
    const [area, last] = [stage.part('batch-rows'), stage.parts('batch-row').at(-1)];
    expect(last.getBoundingClientRect().bottom).to.be.closeTo(area.getBoundingClientRect().bottom, 3);
    expect([stage.parts('batch-row').length < 20, last.ariaRowIndex]).to.eql([true, '20001']);
    await filter(stage, 'Left out');
    await shows(stage, '3 <i>P1 $8 1 down Price is empty.');
  });

  it('leads with the file, its columns and what is left out, and puts old values beside new ones', async () => {
    const stage = await mount(asking, card, { controls: gateway() });
    await shows(stage, 'P0');
    expect(stage.text).to.match(
      /prices.csv Sheet.*Price column.*¯ó³æ.*“15%”.*Rows to run.*Rows left out: 1.*P0/,
    );
    expect(textOf(stage.part('batch-left-out'))).to.equal(
      'Rows left out: 1 Line 3: Cost: “<b>x” is not a number. Hidden sheets: Wholesale',
    );
    expect(stage.text).to.include('Price is in €').and.include('21.989 runs as 21.99');
    expect(stage.text).to.include('Line SKU Now Price Change 2 <i>P0 $7 0 down');
  });

  it('still shows the columns of an approval that was stored without their description', async () => {
    const events = [...asking.slice(0, -1), { ...ask('a1'), preview }];
    const stage = await mount(events, html`<agent-approval></agent-approval>`, { controls: gateway() });
    await shows(stage, 'P0');
    expect(stage.text).to.match(/Rows to run.*P0.*Article/);
  });

  it('sends each change as an edit that runs nothing, and shows what would run if that is refused', async () => {
    const stage = await mount(asking, card, { controls: gateway() });
    await pick(stage, 'Price column', '3');
    expect(stage.control('Price column').value).to.equal('1');
    await pick(stage, 'Price column', '4');
    await pick(stage, 'Sheet', 'June');
    await pick(stage, 'Encoding', 'Windows-1250');
    await stage.click('choice', 1);
    const changes = [
      { sheet: 'May', columns: { sku: 'Article', price: 'Price' } },
      { sheet: 'May', columns: { sku: 'Article', price: '#5' } },
      { sheet: 'June', headerLine: undefined },
      { encoding: 'Windows-1250', columns: { sku: '#1', price: '#2' } },
      { percent: 'fraction' },
    ];
    expect(stage.commands).to.eql(
      changes.map((change) => ({ type: 'revise', approval: 'a1', input: { ...input, ...change } })),
    );
  });

  it('cannot be approved while a change is on its way, or with no row to run', async () => {
    const stage = await mount(asking, card, {
      controls: gateway(),
      pending: [{ type: 'revise', approval: 'a1', input }],
    });
    await stage.click('approve');
    await stage.click('choice');
    await stage.set({ pending: [] });
    await stage.emit(replaced, { ...ask('a2'), preview: { ...whole, rows: 0 } });
    await stage.click('approve');
    expect(stage.commands).to.eql([]);
  });

  it('keeps the keyboard on the control that was changed', async () => {
    const stage = await mount(asking, card, { controls: gateway() });
    stage.control('Sheet').focus();
    await pick(stage, 'Sheet', 'June');
    await stage.emit(replaced);
    await stage.emit(ask('a2'));
    expect(focused()).to.equal(stage.control('Sheet'));
  });

  it('offers to repeat rows that have run before', async () => {
    const ran = [{ ...leftOut[0], problem: { message: '', causes: [{ code: 'ran_before' }] } }];
    const stage = await mount(
      [...asking.slice(0, -1), { ...ask('a1'), preview: { ...whole, leftOut: ran } }],
      card,
    );
    await stage.click(stage.all('[name=repeat]')[0]);
    expect(stage.commands).to.eql([{ type: 'revise', approval: 'a1', input: { ...input, repeat: true } }]);
  });

  it('offers no change once rows have run', async () => {
    const stage = await mount([...failed, { type: 'step.reopened', step: 's1' }, ask('a2')], card, {
      controls: gateway('done'),
    });
    expect([stage.text.includes('Price column Cost'), stage.all('select')]).to.eql([true, []]);
  });

  it('shows the rows and their causes in a step that had none to run', async () => {
    const error = { kind: 'invalid_input', code: 'no_valid_rows', message: 'No row can run.' };
    const stage = await mount(
      [...asking.slice(0, -1), { type: 'step.failed', step: 's1', error }],
      undefined,
      { controls: gateway() },
    );
    await shows(stage, 'Line 3: Cost: “<b>x” is not a number.');
    expect(stage.text).to.include('No row can run.').and.include('<i>P1');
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
    expect(stage.text).to.include('실행할 행 19,999').and.include('3행: Cost: “<b>x”은(는) 숫자가 아닙니다.');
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
