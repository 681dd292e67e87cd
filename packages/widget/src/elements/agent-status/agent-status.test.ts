import { expect, nextFrame, waitUntil } from '@open-wc/testing';
import { html } from 'lit';
import { mount, textOf } from '../../testing/mount.ts';
import { started, stories } from '../../testing/stories.ts';

const alone = html`<agent-status></agent-status>`;

describe('<agent-status>', () => {
  it('says what is being done, on what, and how far the run has come', async () => {
    const stage = await mount(stories.working, alone);
    expect(textOf(stage.part('activity'))).to.equal('Counting stock · Warehouse B');
    expect(stage.text).to.match(/Round 1 of 8 · 1 action done · \d+s/);
    expect(stage.part('progress').position).to.equal(0.5);
  });

  for (const [story, part, words] of [
    ['working', 'pause', 'Pausing…'],
    ['paused', 'resume', 'Resuming…'],
    ['working', 'stop', 'Stopping…'],
  ]) {
    it(`shows "${words}" in the frame after the click`, async () => {
      const stage = await mount(stories[story], alone);
      stage.part(part).click();
      expect(stage.commands).to.eql([{ type: part }]);
      const settled = stage.set({ pending: stage.commands });
      await nextFrame();
      expect(textOf(stage.part('activity'))).to.equal(words);
      await settled;
    });
  }

  it('counts down to the model’s next try', async () => {
    const stage = await mount(
      [...started(), { type: 'model.waiting', kind: 'rate_limit', until: Date.now() + 50_000 }],
      alone,
    );
    const seconds = () => Number(/Retrying in (\d+)s/.exec(stage.text)[1]);
    // Its wording loads on demand.
    await waitUntil(() => stage.text.includes('Retrying in'), '', { timeout: 20_000 });
    const first = seconds();
    await waitUntil(() => seconds() < first, '', { timeout: 20_000 });
    expect(stage.parts('stop')).to.have.length(1);
  });

  it('says that the model is loading, and can be stopped meanwhile', async () => {
    const stage = await mount([...started(), { type: 'model.loading', loading: true }], alone);
    await waitUntil(() => textOf(stage.part('activity')) === 'Starting the model…', '', { timeout: 20_000 });
    expect(stage.parts('stop')).to.have.length(1);
  });

  it('does not claim to be at work without a connection', async () => {
    const stage = await mount(stories.working, alone, { connection: 'reconnecting' });
    expect(textOf(stage.part('activity'))).to.equal('Reconnecting…');
    await stage.set({ connection: 'offline' });
    expect(textOf(stage.part('activity'))).to.equal('Offline');
    expect(stage.all('.i-spinner')).to.be.empty;
  });

  it('takes no room between runs', async () => {
    const stage = await mount(stories.final, alone);
    expect(stage.page.offsetHeight).to.equal(0);
  });
});
