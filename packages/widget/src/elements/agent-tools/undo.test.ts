import { expect, waitUntil } from '@open-wc/testing';
import { sendKeys } from '@web/test-runner-commands';
import { focused, mount, textOf } from '../../testing/mount.ts';
import { answered, changed, started, stories } from '../../testing/stories.ts';

const announced = (stage) => stage.all('[role=status]').map(textOf).join(' ');

describe('undo', () => {
  it('leaves the changes that can be undone in sight when the plan folds', async () => {
    const stage = await mount(stories.undoable);
    expect(stage.part('plan-heading').ariaExpanded).to.equal('false');
    expect(stage.parts('step-label').map(textOf)).to.eql([
      'Set the Trail jacket to $89',
      'Mail the new price to customers',
    ]);
    expect(textOf(stage.part('change'))).to.equal('119 89');
    expect(stage.parts('undo').map(textOf)).to.eql(['Undo', 'Issue a correction']);
  });

  it('goes from Undo to undone by keyboard, and keeps the focus nearby', async () => {
    const stage = await mount(stories.undoable);
    stage.part('undo').focus();
    await sendKeys({ press: 'Enter' });
    await stage.emit({ type: 'undo.requested', steps: ['w1'] });
    expect(textOf(focused())).to.equal('Undoing…');
    for (const button of [...stage.parts('undo'), stage.part('undo-all')]) await stage.click(button);
    expect(stage.commands).to.eql([{ type: 'undo', run: 'r1', step: 'w1' }]);

    await stage.emit({ type: 'step.undone', step: 'w1' });
    expect(textOf(stage.part('step-undone')))
      .to.contain('Undone')
      .and.not.contain('Can be undone');
    expect(announced(stage)).to.contain('The change was taken back.');
    expect(focused().getRootNode().host.localName).to.equal('agent-tools');
  });

  it('marks the answer out of date, and offers to write it again', async () => {
    const stage = await mount(stories.undone);
    expect(textOf(stage.part('trust'))).to.equal('Draft');
    expect(announced(stage)).to.contain('This answer is out of date.');
    expect(stage.text.match(/out of date/gi)).to.have.length(1);
    await stage.click('retry');
    expect(stage.commands).to.eql([{ type: 'retry', run: 'r1' }]);
  });

  it('says what “Undo all” left and why, and lets a failed undo be tried again', async () => {
    const stage = await mount(stories.undoable);
    await stage.click('undo-all');
    await stage.click('undo-confirm');
    await stage.emit(...stories.undoFailed.slice(stories.undoable.length));
    expect(textOf(stage.part('undo-left'))).to.equal(
      'Could not be taken back: Set the Trail jacket to $89 Print new shelf labels',
    );
    expect(stage.text).to.contain('Not undone: The price has changed since.');
    expect(textOf(stage.part('step-undone')))
      .to.contain('Corrected')
      .and.contain('The original stays.');
    expect(stage.parts('undo').map(textOf)).to.eql(['Try again']);
    await stage.click('undo');
    expect(stage.commands).to.eql([
      { type: 'undo', run: 'r1' },
      { type: 'undo', run: 'r1', step: 'w1' },
    ]);
  });

  it('does not claim that nothing happened when the outcome is unknown', async () => {
    const error = { kind: 'timeout', message: 'It may have taken effect.', outcomeUnknown: true };
    const stage = await mount([...stories.undoing, { type: 'undo.failed', step: 'w1', error }]);
    expect(textOf(stage.part('error'))).to.equal(error.message);
  });

  it('works on an earlier run, but only between runs', async () => {
    const stage = await mount([...stories.undoable, ...started()]);
    expect(stage.parts('undo')).to.be.empty;
    await stage.emit(...answered('Hello'));
    await stage.click('undo');
    await stage.set({ pending: [...stage.commands] });
    await stage.click('undo', 1);
    expect(stage.commands).to.eql([{ type: 'undo', run: 'r1', step: 'w1' }]);
  });

  it('takes the buttons away by itself when the time has passed', async () => {
    const until = Date.now() + 1500;
    const stage = await mount(changed(until));
    await waitUntil(() => stage.text.includes('Too late to undo'), '', { timeout: 20_000 });
    expect(Date.now()).to.be.at.least(until);
    expect([...stage.parts('undo'), ...stage.parts('undo-all')]).to.be.empty;
  });
});
