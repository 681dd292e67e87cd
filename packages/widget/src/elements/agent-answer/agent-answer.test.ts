import { expect } from '@open-wc/testing';
import { html } from 'lit';
import { focused, mount, textOf } from '../../testing/mount.ts';
import { answered, said, started, stories } from '../../testing/stories.ts';

const alone = html`<agent-answer></agent-answer>`;

describe('<agent-answer>', () => {
  it('says when no tool was used, and then has no badge', async () => {
    const stage = await mount(stories.direct);
    expect(stage.text).to.contain('Nothing was looked up or changed');
    expect(stage.parts('trust')).to.be.empty;
  });

  for (const [name, events, words] of [
    ['cut short', stories.cut, 'Cut short: the answer reached its length limit.'],
    [
      'stopped',
      [...started(), said('It'), { type: 'run.finished', reason: 'stopped' }],
      'Stopped. The answer is incomplete.',
    ],
    ['failed', stories.error, 'The connection to the model broke. The answer is incomplete.'],
    ['rejected', stories.rejected, 'The plan was rejected.'],
  ] as const) {
    it(`never lets a run that was ${name} read as complete`, async () => {
      const stage = await mount(events, alone);
      expect(textOf(stage.all('[role=status]')[0])).to.contain(words);
      expect(stage.all('.sr')).to.be.empty;
    });
  }

  it('retries a failed answer', async () => {
    const stage = await mount(stories.error, alone);
    await stage.click('retry');
    expect(stage.commands).to.eql([{ type: 'retry', run: 'r1' }]);
  });

  const later = [...stories.final, ...started(), ...answered('As before [^3], not [^9].')];
  for (const [place, events, content, index] of [
    ['in a folded plan', stories.final, undefined, 1],
    ['in an earlier run', later, undefined, 2],
    [
      'in an element elsewhere',
      stories.final,
      html`<div id="run">${alone}</div>
        <agent-tools for="run"></agent-tools>`,
      1,
    ],
  ] as const) {
    it(`opens a cited step ${place}`, async () => {
      const stage = await mount(events, content);
      await stage.click('citation', index);
      expect(stage.parts('step-detail')).to.have.length(1);
      expect(textOf(focused())).to.contain('Stock levels');
      expect(focused().ariaExpanded).to.equal('true');
    });
  }

  it('shows a cited step itself when nothing else does, and links no citation without a step', async () => {
    const stage = await mount(later, alone);
    expect(stage.parts('citation')).to.have.length(1);
    await stage.click('citation');
    expect(textOf(stage.part('step')))
      .to.contain('Stock levels')
      .and.contain('Trail jacket');
  });
});
