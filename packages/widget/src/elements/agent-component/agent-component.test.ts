import { expect, waitUntil } from '@open-wc/testing';
import { html, LitElement } from 'lit';
import { mount } from '../../testing/mount.ts';
import {
  asking,
  choice,
  form,
  lineChart,
  naming,
  replied,
  said,
  showing,
  stories,
  table,
} from '../../testing/stories.ts';
import { csvOf } from './csv.ts';
import { ticksOf } from './plot.ts';
import { sheetOf, sorted } from './rows.ts';

/** Waits for the code that a component loads for itself. */
async function shown(events, ...rest) {
  const stage = await mount(events, ...rest);
  await drawn(stage);
  return stage;
}
const drawn = (stage) =>
  waitUntil(() => stage.parts('skeleton').length === 0, 'a skeleton stays', { timeout: 20_000 });
const texts = (stage, name) => stage.parts(name).map((part) => part.textContent.trim());

describe('a skeleton', () => {
  it('shows once the plan names a component, and gives way to it', async () => {
    const stage = await mount(naming('table'));
    expect(stage.part('skeleton').className).to.contain('for-table');
    await stage.emit({ type: 'step.finished', step: 'c0', views: [table] });
    await drawn(stage);
    expect(stage.parts('table-sort')).to.have.length(4);
  });

  for (const event of [
    ...['completed', 'stopped', 'error'].map((reason) => ({ type: 'run.finished', reason })),
    { type: 'step.failed', step: 'c0', error: { kind: 'tool_error', message: 'No.' } },
    { type: 'plan.updated', steps: [] },
  ]) {
    it(`goes with ${event.type} ${event.reason ?? ''}`, async () => {
      const stage = await mount(naming('cards'));
      expect(stage.parts('skeleton')).to.have.length(1);
      await stage.emit(event);
      expect(stage.parts('component')).to.have.length(0);
    });
  }
});

describe('a table', () => {
  const firstRow = (stage) => texts(stage, 'table-cell').slice(0, 4);

  it('sorts all its rows, turns pages, and keeps both while the answer streams', async () => {
    const stage = await shown(showing(table));
    expect(firstRow(stage)).to.eql(['10400', 'Trail jacket', '412', '$48,200']);
    await stage.click('table-sort', 3);
    await stage.click('table-sort', 3);
    expect(stage.part('table-head', 3).ariaSort).to.equal('ascending');
    expect(firstRow(stage)[3]).to.equal('$4,805');
    await stage.click('table-page', 1);
    await stage.emit(said('Revenue'), { type: 'run.finished', reason: 'completed' });
    expect(stage.text).to.contain('11–20 of 34');
    expect(firstRow(stage)[0]).to.equal('10423');
  });

  it('shows one page of 50,000 rows, and says what the gateway left out', async () => {
    const rows = Array.from({ length: 50_000 }, (_, n) => ({ n }));
    const stage = await shown(showing({ component: 'table', props: { rows, total: 60_000 } }));
    await stage.click('table-sort');
    expect(texts(stage, 'table-cell')).to.have.length(10).and.include('49,999');
    expect(stage.text).to.contain('first 50,000 of 60,000');
  });

  it('sorts amounts as amounts, also in text, with empty cells last', () => {
    const rows = ['b10', null, '1.5', 'b9', -2, '1.25'].map((cell) => [cell]);
    expect(sorted(rows, 0, 1, 'en').flat()).to.eql([-2, '1.25', '1.5', 'b9', 'b10', null]);
    expect(sorted(rows, 0, -1, 'en').flat()).to.eql(['b10', 'b9', '1.5', '1.25', -2, null]);
  });

  it('writes CSV in which no cell is a formula', () => {
    const cells = ['=1+1', ' @x', '\u200b+1', '＝1', 'a;-2', 'a\n=b', 'say "hi", 안녕', -3.5, null];
    const sheet = sheetOf({ columns: [{ key: '=k' }], rows: cells.map((cell) => [cell]) });
    expect(csvOf(sheet, sheet.rows).split('\r\n')).to.eql([
      "\ufeff'=k",
      "'=1+1",
      `"' @x"`,
      "'\u200b+1",
      "'＝1",
      `"a;'-2"`,
      `"a\n'=b"`,
      '"say ""hi"", 안녕"',
      '-3.5',
      '',
      '',
    ]);
  });
});

describe('a chart', () => {
  const chart = (component, rows) => ({
    component,
    props: { columns: [{ key: 'name' }, { key: 'amount' }], rows },
  });

  it('has its data as a table for screen readers, and for everyone on request', async () => {
    const stage = await shown(showing(lineChart));
    expect(stage.all('.sr td').map((cell) => cell.textContent))
      .to.have.length(12)
      .and.include('$148,000');
    await stage.click('chart-data');
    expect(texts(stage, 'table-cell')).to.include('$148,000');
  });

  it('draws bars in proportion, on both sides of zero', async () => {
    const stage = await shown(
      showing(
        chart('bar_chart', [
          ['a', 30],
          ['b', -10],
          ['c', null],
        ]),
      ),
    );
    const [up, down, ...rest] = stage.all('[part~=chart-series] rect').map((bar) => bar.getBBox());
    expect(up.height / down.height).to.be.closeTo(3, 0.01);
    expect(down.y).to.be.closeTo(up.y + up.height, 0.01);
    expect(rest).to.eql([]);
  });

  for (const component of ['bar_chart', 'line_chart']) {
    it(`${component}: draws odd data within its frame`, async () => {
      const sets = [
        [['a', 0]],
        [['a', null]],
        [
          ['a', -5],
          ['b', -5],
        ],
        [
          ['x'.repeat(200), 1e15],
          ['b', 1e-7],
        ],
      ];
      const narrow = html`<agent-answer style="width: 300px"></agent-answer>`;
      const stage = await shown(showing(...sets.map((rows) => chart(component, rows))), narrow);
      expect(stage.parts('chart')).to.have.length(sets.length);
      for (const drawing of stage.parts('chart')) {
        expect(drawing.innerHTML).not.to.match(/NaN|Infinity/);
        const { x, width } = drawing.getBBox();
        expect([x > -2, x + width < 278]).to.eql([true, true]);
      }
    });
  }

  it('has round ticks that span the values', () => {
    expect(ticksOf(0, 222_000, true)).to.eql([0, 50_000, 100_000, 150_000, 200_000, 250_000]);
    expect(ticksOf(-1, 1, true)).to.eql([-1, 0, 1]);
  });
});

it('holds a card’s links and images to the rules of an answer', async () => {
  const cards = [
    { title: '<b>Mug</b>', url: 'javascript:alert(1)', image: `${location.origin}/unlisted.png` },
    { title: 'bank.example', url: 'https://other.example/x' },
  ];
  const stage = await shown(showing({ component: 'cards', props: { cards } }));
  expect(stage.all('a, img').map(({ href }) => href)).to.eql(['https://other.example/x']);
  expect(stage.text).to.contain('<b>Mug</b>').and.contain('(other.example)');
});

describe('a reply', () => {
  it('is asked for once, beside the answer, and shows as given', async () => {
    const stage = await shown(asking(choice()));
    expect(stage.parts('question')).to.eql([]);
    expect(stage.text).not.to.contain('Needs approval');
    await stage.click('choice', 1);
    await stage.set({ pending: [...stage.commands] });
    await stage.click('choice', 0);
    await stage.emit(...replied(0, 'In the team’s chat'));
    await stage.set({ pending: [] });
    await stage.click('choice', 0);
    expect(stage.commands).to.eql([{ type: 'reply', request: 'q0', value: 'In the team’s chat' }]);
    expect(stage.parts('choice-chosen')).to.eql([stage.part('choice', 1)]);
  });

  it('needs a pick or the required fields, and keeps what was typed when it is refused', async () => {
    const stage = await shown(asking(choice(true), form));
    for (const index of [0, 1]) await stage.click('reply', index);
    expect(stage.commands).to.eql([]);
    for (const index of [1, 0]) await stage.click('choice', index);
    await stage.fill('Units', '12');
    for (const index of [0, 1]) await stage.click('reply', index);
    expect(stage.commands.map(({ value }) => value)).to.eql([
      ['By email', 'In the team’s chat'],
      { units: 12 },
    ]);
    await stage.set({ problem: { code: 'invalid_input', message: 'Too many.', intent: stage.commands[1] } });
    expect([texts(stage, 'error'), stage.control('Units').value]).to.eql([['Too many.'], '12']);
  });

  it('cannot be given after Stop', async () => {
    const stage = await shown([...asking(form), { type: 'run.finished', reason: 'stopped' }]);
    expect(stage.parts('reply')).to.eql([]);
    expect(stage.text).to.contain('Not answered');
  });

  it('comes back as answered, outside the folded plan', async () => {
    const stage = await shown(stories.replied);
    expect(stage.part('plan-heading').ariaExpanded).to.equal('false');
    expect(texts(stage, 'choice-chosen')[0]).to.contain('By email');
    expect(texts(stage, 'data-label')).to.eql(['Units', 'For the supplier']);
  });
});

describe('a host’s element', () => {
  const view = (component, props = { level: 7 }) => ({
    component,
    props,
    element: { properties: ['level', 'innerHTML', 'onclick'], reply: 'picked' },
  });
  const ask = (component) => asking({ prompt: 'Level', view: view(component), schema: { type: 'integer' } });

  it('gets only declared properties that are not the DOM’s, and its event is the reply', async () => {
    customElements.define('test-level', class extends HTMLElement {});
    const props = { level: 7, extra: 1, innerHTML: '<b>x</b>', onclick: 'x' };
    const stage = await shown(asking({ prompt: 'Level', view: view('test-level', props) }));
    const [element] = stage.all('test-level');
    expect([element.level, element.extra, element.innerHTML]).to.eql([7, undefined, '']);
    element.dispatchEvent(new CustomEvent('picked', { detail: 3 }));
    await stage.emit(...replied(0, 3));
    element.dispatchEvent(new CustomEvent('picked', { detail: 4 }));
    expect(stage.commands).to.eql([{ type: 'reply', request: 'q0', value: 3 }]);
    expect(texts(stage, 'component-reply')[0]).to.contain('3');
    expect(element.agentReply).to.equal(3);
  });

  it('is made only if the gateway says that it is one', async () => {
    customElements.define('test-stray', class extends HTMLElement {});
    const stage = await shown(showing({ component: 'test-stray', props: { level: 7 } }));
    expect([stage.all('test-stray'), texts(stage, 'data-value')]).to.eql([[], ['7']]);
  });

  it('takes the place of its data when the page defines it late', async () => {
    const stage = await shown(showing(view('test-late')));
    expect(texts(stage, 'data-value')).to.eql(['7']);
    customElements.define('test-late', class extends HTMLElement {});
    await stage.settled();
    expect([stage.all('test-late')[0].level, stage.parts('data-value')]).to.eql([7, []]);
  });

  const broken = () => {
    throw new Error('A fault that this test makes');
  };
  const faulty = {
    'test-constructor': class extends HTMLElement {
      level = broken();
    },
    'test-setter': class extends HTMLElement {
      set level(_) {
        broken();
      }
    },
    'test-connected': class extends HTMLElement {
      connectedCallback() {
        broken();
      }
    },
    'test-render': class extends LitElement {
      render() {
        broken();
      }
    },
  };
  for (const [tag, element] of Object.entries(faulty)) {
    it(`${tag}: falls back to its data, and a form for the reply`, async () => {
      // The test runner fails on any error that reaches the window.
      const { onerror } = window;
      window.onerror = () => true;
      customElements.define(tag, element);
      const stage = await shown(ask(tag)).finally(() => (window.onerror = onerror));
      await waitUntil(() => stage.parts('reply').length, 'no form', { timeout: 20_000 });
      expect(texts(stage, 'data-value')).to.eql(['7']);
      await stage.fill('Value', '5');
      await stage.click('reply');
      expect(stage.commands[0].value).to.equal(5);
    });
  }
});

for (const component of ['table', 'bar_chart', 'key_figures', 'cards', 'choice', 'form', 'constructor']) {
  it(`shows the data when it does not fit “${component}”`, async () => {
    const stage = await shown(showing({ component, props: { rows: 'none', store: 'Harbour Street' } }));
    await stage.settled();
    expect(stage.text).to.contain('could not be drawn').and.contain('Harbour Street');
  });
}
