import { expect } from '@open-wc/testing';
import { html } from 'lit';
import { focused, mount, textOf } from '../../testing/mount.ts';
import { failed, planned, ran, salesRows, stories } from '../../testing/stories.ts';

const alone = html`<agent-tools></agent-tools>`;

async function showing(output) {
  const stage = await mount([...planned(1), ...ran(1, output)], alone);
  await stage.click('step-heading');
  return stage;
}

describe('<agent-tools>', () => {
  it('lists the calls, each with its own shape, duration and progress', async () => {
    const stage = await mount(stories.working, alone);
    const shapes = stage.parts('step').map((step) => step.querySelector('path').getAttribute('d'));
    expect(new Set(shapes).size).to.equal(3);
    expect(textOf(stage.part('step-done'))).to.contain('0.1s');
    expect(textOf(stage.part('step-running'))).to.contain('Counting stock · Warehouse B · 3 of 8');
    expect(stage.part('progress').position).to.equal(3 / 8);
  });

  it('retries or skips a failed step while the run goes on', async () => {
    const stage = await mount(stories.working, alone);
    expect(textOf(stage.part('error'))).to.equal('The source did not answer.');
    await stage.click('retry');
    await stage.click('skip');
    await stage.set({ pending: [stage.commands[0]] });
    await stage.click('skip');
    expect(stage.commands).to.eql(['retry', 'skip'].map((type) => ({ type, run: 'r1', step: 's2' })));
  });

  it('keeps the focus with its step when a new plan moves it', async () => {
    const stage = await mount(stories.working, alone);
    const { steps } = stage.view.thread.runs[0];
    stage.part('retry').focus();
    await stage.emit({ type: 'plan.updated', steps: steps.slice(1) });
    expect(focused().closest('.step').part.contains('step-failed')).to.equal(true);
  });

  it('does not let a click that began on one step end on another', async () => {
    const stage = await mount([...planned(2), ...failed(1), ...failed(2)], alone);
    const pressed = stage.part('retry');
    await stage.emit({ type: 'plan.updated', steps: stage.view.thread.runs[0].steps.toReversed() });
    expect([stage.parts('retry').length, pressed.isConnected]).to.eql([2, false]);
  });

  it('does not offer to retry an input that was not valid', async () => {
    const stage = await mount(
      [...planned(1), { type: 'step.failed', step: 's1', error: { kind: 'invalid_input', message: 'No.' } }],
      alone,
    );
    expect(stage.parts('step-failed')).to.have.length(1);
    expect(stage.parts('retry')).to.be.empty;
  });

  it('leaves nothing spinning or done when the run ends under a step', async () => {
    const stage = await mount(stories.stopped);
    expect(textOf(stage.part('step', 3))).to.contain('Outcome unknown');
    expect(stage.all('.i-spinner')).to.be.empty;
  });

  it('says that Stop came before a step ran only if it did', async () => {
    const stage = await mount(
      [
        ...planned(2),
        { type: 'step.started', step: 's1' },
        { type: 'step.skipped', step: 's1', reason: 'cancelled' },
        { type: 'run.finished', reason: 'stopped' },
      ],
      html`<agent-plan></agent-plan>`,
    );
    const [started, unstarted] = stage.parts('step').map(textOf);
    expect(started).to.contain('Cancelled');
    expect(unstarted).to.contain('Stopped before it ran');
  });

  it('shows rows as a table, a page at a time', async () => {
    const stage = await showing({ rows: salesRows(10_000), total: 182_400 });
    expect(stage.all('th').map(textOf)).to.eql(['Order ID', 'Product', 'Units', 'Revenue']);
    expect(textOf(stage.all('tbody tr')[0])).to.equal('10400 Trail jacket 412 48,200');
    expect(stage.text).to.contain('8 of 10,000').and.contain('Total 182,400');
    await stage.click('more');
    expect(stage.all('tbody tr')).to.have.length(56);
  });

  it('makes a table of JSON text with columns and rows', async () => {
    const stage = await showing(JSON.stringify({ columns: ['sku', 'share'], rows: [['A', 0.12345]] }));
    expect(textOf(stage.part('table'))).to.equal('SKU Share A 0.12345');
  });

  it('bounds long text and names encoded data', async () => {
    const stage = await showing({ body: 'word '.repeat(50_000), file: 'QUJD'.repeat(5000) });
    expect(stage.text.length).to.be.below(1000);
    expect(stage.text).to.contain('Encoded data, 20,000 characters');
  });

  it('shows markup as text', async () => {
    const markup = '<img src=x onerror=alert(1)><a href="javascript:alert(1)">x</a>';
    const stage = await showing([{ [markup]: markup }]);
    expect(stage.all('th, td').map(textOf)).to.eql([markup, markup]);
    expect(stage.all('img, a')).to.be.empty;
  });

  it('says when only the start of a result is shown', async () => {
    const stage = await mount(
      [...planned(1), { type: 'step.finished', step: 's1', output: 'Abc', cut: true }],
      alone,
    );
    await stage.click('step-heading');
    expect(stage.text).to.contain('Abc Only the start of the result is shown.');
    expect((await showing('Abc')).text).not.to.contain('Only the start');
  });
});
