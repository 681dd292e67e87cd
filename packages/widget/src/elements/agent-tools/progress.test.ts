import { expect, waitUntil } from '@open-wc/testing';
import { mount } from '../../testing/mount.ts';
import { answered, elsewhere, planned, ran, started, stories } from '../../testing/stories.ts';

const at = (source) => [
  ...started(),
  { type: 'plan.updated', steps: [elsewhere(source, 'Look')] },
  { type: 'step.started', step: 'e1' },
];
const eventually = (holds) => waitUntil(holds, undefined, { timeout: 20_000 });

describe('a step that runs elsewhere', () => {
  it('has a skeleton until the other agent writes, and then its Markdown', async () => {
    const stage = await mount(at('a2a'));
    expect(stage.parts('skeleton')).to.have.length(1);
    await stage.emit({ type: 'step.delta', step: 'e1', offset: 0, text: 'By **Fri' });
    expect([stage.parts('skeleton'), stage.part('step-text').textContent]).to.eql([[], 'By Fri']);
    await stage.emit({ type: 'step.finished', step: 'e1' });
    await stage.click('step-heading');
    expect(stage.parts('step-text')).to.have.length(1);
  });

  it('does not take the other agent’s citations for this thread’s', async () => {
    const stage = await mount([
      ...planned(1),
      ...ran(1),
      { type: 'step.started', step: 'e1' },
      { type: 'step.delta', step: 'e1', offset: 0, text: 'So [^1] it is.' },
    ]);
    expect([stage.parts('step-text').length, stage.parts('citation')]).to.eql([1, []]);
  });

  it('draws its latest picture, and those of its result', async () => {
    async function get(path) {
      const canvas = new OffscreenCanvas(Number(path.replace('files/', '')), 10);
      canvas.getContext('2d');
      return new Response(await canvas.convertToBlob());
    }
    const stage = await mount(at('mcp'), undefined, { controls: { get } });
    const widths = () =>
      stage
        .parts('step-image')
        .map(({ width }) => width)
        .join();
    for (const image of ['20', '30']) {
      await stage.emit({ type: 'step.progress', step: 'e1', image });
      await eventually(() => widths() === image);
    }
    await stage.emit({ type: 'step.finished', step: 'e1', images: ['40', '50', 'gone'] });
    await stage.click('step-heading');
    await eventually(() => widths() === '40,50' && stage.text.includes('could not be loaded'));
  });

  for (const [source, words] of [
    ['page', 'from the page'],
    ['bridge', 'from your computer'],
  ]) {
    it(`says that its result came ${words}`, async () => {
      const stage = await mount([...at(source), { type: 'step.finished', step: 'e1', output: 1 }]);
      await stage.click('step-heading');
      expect(stage.part('step-source').textContent).to.contain(words);
    });
  }

  it('shows a message that was its reply once, as that reply', async () => {
    const stage = await mount([
      ...at('a2a'),
      { type: 'question.asked', request: 'q', step: 'e1', prompt: 'Where to?' },
      { type: 'message.queued', message: 'm', text: 'Oslo' },
      { type: 'message.resolved', message: 'm', outcome: 'replied' },
      { type: 'question.resolved', request: 'q', decision: 'answered', value: 'Oslo' },
    ]);
    expect(stage.parts('message').map(({ textContent }) => textContent.trim())).to.eql(['Oslo']);
    expect(stage.parts('message-state')).to.eql([]);
  });
});

it('words the check of a component’s figures in the badge', async () => {
  const checks = [{ name: 'component_figures', passed: false, total: 4, failed: 1 }];
  const stage = await mount([...planned(1), ...ran(1), ...answered('See above.', { checks })]);
  expect(stage.text).to.contain('Figures in tables, charts or cards not traced: 1 of 4');
});

it('says whether the bridge is connected, also between runs', async () => {
  for (const [connected, words] of [
    [true, 'computer is connected'],
    [false, 'computer is not connected'],
  ]) {
    const stage = await mount(stories.direct);
    expect(stage.parts('bridge')).to.eql([]);
    await stage.set({
      controls: { bridge: true, get: async (path) => Response.json(path === 'bridge' && { connected }) },
    });
    await eventually(() => stage.text.includes(words));
  }
});
