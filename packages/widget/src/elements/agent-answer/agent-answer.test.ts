import { apply } from '@agent-run/protocol';
import { expect, waitUntil } from '@open-wc/testing';
import { sendKeys } from '@web/test-runner-commands';
import { html } from 'lit';
import { focused, mount, textOf } from '../../testing/mount.ts';
import { answered, report, said, started, stories } from '../../testing/stories.ts';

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

  it('never leaves a citation, or the full stop after it, alone on a line', async () => {
    const stage = await mount(
      [...stories.final, ...started(), ...answered('Sales of jackets fell [^1][^2]. Then rose')],
      alone,
    );
    const paragraph = stage.part('paragraph');
    const middle = (node, at) => {
      const range = new Range();
      range.setStart(node, at);
      range.setEnd(node, at + 1);
      const { top, height } = range.getBoundingClientRect();
      return top + height / 2;
    };
    for (let width = 100; width < 260; width += 2) {
      stage.page.style.width = `${width}px`;
      const word = middle(paragraph.firstChild, paragraph.firstChild.data.indexOf('fell'));
      expect(middle(paragraph.lastChild, 0), `${width} px`).to.equal(word);
    }
  });

  it('copies the Markdown, and says so', async () => {
    const stage = await mount(stories.final, html`${alone}<textarea></textarea>`);
    stage.part('copy').focus();
    await sendKeys({ press: 'Enter' });
    await waitUntil(() => stage.text.includes('Copied'), '', { timeout: 20_000 });
    const field = stage.page.querySelector('textarea');
    field.focus();
    await sendKeys({ press: 'ControlOrMeta+V' });
    expect(field.value).to.equal(report);
  });

  it('rates an earlier answer, and keeps a comment until the gateway has it', async () => {
    const stage = await mount([...stories.final, ...stories.direct]);
    const rated = (fields) =>
      stage.set({
        thread: apply(stage.view.thread, {
          type: 'run.rated',
          run: 'r1',
          seq: stage.view.thread.seq + 1,
          at: 0,
          ...fields,
        }),
      });
    await stage.click('rate-down');
    expect(stage.parts('rate-chosen')).to.be.empty;
    await rated({ rating: 'down' });
    expect(stage.part('rate-down').ariaPressed).to.equal('true');
    stage.part('field').focus();
    await sendKeys({ type: 'Too long' });
    await sendKeys({ press: 'Enter' });
    const command = { type: 'feedback', run: 'r1', rating: 'down' };
    expect(stage.commands).to.eql([command, { ...command, comment: 'Too long' }]);
    expect(stage.part('field').value).to.equal('Too long');
    await rated({ rating: 'down', comment: 'Too long' });
    expect(textOf(stage.part('feedback'))).to.equal('Thank you for the feedback.');
    expect(focused().getRootNode().host.localName).to.equal('agent-answer');
  });
});
