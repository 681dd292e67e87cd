import { expect, fixture } from '@open-wc/testing';
import { html } from 'lit';
import { mount, Stage, viewOf } from '../testing/mount.ts';
import { started, stories } from '../testing/stories.ts';

describe('an element of the family', () => {
  it('reaches its <agent-run> by `for`, with the elements inside it', async () => {
    const stage = await mount(
      stories.working,
      html`<agent-plan for="run"></agent-plan>
        <div id="run"></div>`,
    );
    await stage.click('retry');
    expect(stage.commands).to.eql([{ type: 'retry', run: 'r1', step: 's2' }]);
    await stage.emit(...started());
    expect(stage.text).to.equal('');
  });

  it('finds a provider that comes later, above it or elsewhere', async () => {
    const page = await fixture(
      html`<main>
        <div id="run"><agent-plan></agent-plan></div>
        <agent-tools for="run"></agent-tools>
      </main>`,
    );
    const stage = new Stage(page, viewOf(stories.working));
    await stage.settled();
    expect(stage.parts('step-failed')).to.have.length(2);
  });

  it('follows a change of `for`', async () => {
    const stage = await mount(
      stories.final,
      html`<agent-trust for="run"></agent-trust>
        <div id="run"></div>
        <div id="other"></div>`,
    );
    const other = new Stage(stage.page.querySelector('#other'), viewOf(stories.verified));
    stage.page.querySelector('agent-trust').setAttribute('for', 'other');
    await stage.settled();
    await stage.click('accept');
    expect([stage.commands.length, other.commands.length]).to.eql([0, 1]);
  });

  it('keeps what was open, and stays up to date, when it is moved', async () => {
    const stage = await mount(
      stories.working,
      html`<agent-tools></agent-tools>
        <div></div>`,
    );
    await stage.click('step-heading');
    stage.page.querySelector('div').append(stage.page.querySelector('agent-tools'));
    await stage.emit({ type: 'step.finished', step: 's3' });
    expect(stage.parts('step-detail')).to.have.length(1);
    expect(stage.parts('step-done')).to.have.length(2);
  });
});
