import { expect } from '@open-wc/testing';
import { sendKeys } from '@web/test-runner-commands';
import { html } from 'lit';
import { focused, mount } from '../../testing/mount.ts';
import { planned, steps, stories } from '../../testing/stories.ts';

const alone = html`<agent-plan></agent-plan>`;

describe('<agent-plan>', () => {
  it('shows steps as they stream, and warns of a write beforehand', async () => {
    const stage = await mount(planned(1), alone);
    expect(stage.parts('step')).to.have.length(1);
    await stage.emit({ type: 'plan.updated', steps });
    expect(stage.parts('step')).to.have.length(4);
    expect(stage.text).to.contain('Notify the sales team Cannot be undone');
  });

  it('folds to one line after success only', async () => {
    const stage = await mount(stories.final);
    expect(stage.parts('step')).to.be.empty;
    expect(stage.text).to.contain('3 steps completed');
    await stage.click('plan-heading');
    expect(stage.parts('step')).to.have.length(3);
    expect((await mount(stories.partial)).parts('step')).to.have.length(4);
  });

  it('does not fold away a card that is being read', async () => {
    const stage = await mount(stories.writing);
    await stage.click('step-heading');
    await stage.emit({ type: 'run.finished', reason: 'completed' });
    expect(stage.parts('step-detail')).to.have.length(1);
  });

  it('accepts or rejects a plan as it is', async () => {
    const stage = await mount(stories.review, alone);
    await stage.click('edit');
    await stage.click('review-accept');
    await stage.click('review-reject');
    expect(stage.commands).to.eql([true, false].map((accept) => ({ type: 'review', run: 'r1', accept })));
  });

  it('rewords, reorders and drops steps by keyboard', async () => {
    const stage = await mount(stories.review, alone);
    const press = async (...keys) => {
      for (const key of keys) await sendKeys({ press: key });
      await stage.settled();
    };
    stage.part('edit').focus();
    await press('Enter');
    await press('ControlOrMeta+a');
    await sendKeys({ type: 'Sales only' });
    await press('Tab', 'Tab', 'Enter', 'Enter');
    expect(focused().ariaLabel).to.equal('Move step 3 down');
    await press('Tab', 'Tab', 'Tab', 'Tab', 'Tab', 'Enter');
    expect(focused().ariaLabel).to.equal('Restore step 4');
    await press('Tab', 'Tab', 'Tab', 'Enter');
    const [, second, third] = steps.map(({ id, description }) => ({ id, description }));
    expect(stage.commands).to.eql([
      {
        type: 'review',
        run: 'r1',
        accept: true,
        steps: [second, third, { id: 's1', description: 'Sales only' }],
      },
    ]);
  });

  it('does not accept a plan with every step dropped', async () => {
    const stage = await mount([...planned(1), { type: 'review.requested' }], alone);
    await stage.click('edit');
    await stage.click(stage.control('Remove step 1'));
    await stage.click('review-accept');
    expect(stage.commands).to.be.empty;
    expect(stage.text).to.contain('Keep at least one step');
  });
});
