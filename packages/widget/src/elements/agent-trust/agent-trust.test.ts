import { expect } from '@open-wc/testing';
import { html } from 'lit';
import { mount, textOf } from '../../testing/mount.ts';
import { stories } from '../../testing/stories.ts';

const alone = html`<agent-trust></agent-trust>`;

describe('<agent-trust>', () => {
  for (const [story, level, reasons] of [
    ['writing', 'Draft', ['Still being written']],
    [
      'untraced',
      'Draft',
      ['Figures not traced to the results: 1 of 6', 'Check passed: tone No promises made'],
    ],
    ['partial', 'Partial', ['Failed: Campaign spend in December', 'Rejected: Notify the sales team']],
    ['verified', 'Verified', ['All 3 steps succeeded', 'Not accepted yet', 'It can still be wrong']],
    [
      'final',
      'Final',
      ['2 citations point to steps that succeeded', '6 figures traced', 'It can still be wrong'],
    ],
  ] as const) {
    it(`reads ${level} for a ${story} answer, and says why`, async () => {
      const stage = await mount(stories[story], alone);
      expect(textOf(stage.part(`trust-${level.toLowerCase()}`))).to.equal(level);
      expect(stage.parts('accept')).to.have.length(level === 'Verified' ? 1 : 0);
      await stage.click('trust');
      for (const reason of reasons) expect(textOf(stage.part('reasons'))).to.contain(reason);
    });
  }

  it('becomes Final only when the gateway has the sign-off', async () => {
    const stage = await mount(stories.verified, alone);
    await stage.click('accept');
    expect(stage.commands).to.eql([{ type: 'accept', run: 'r1' }]);
    expect(stage.text).to.contain('Verified');
    await stage.emit({ type: 'run.accepted' });
    expect(stage.text).to.equal('Final');
  });

  it('marks the answer out of date when a step is retried', async () => {
    const stage = await mount([...stories.partial, { type: 'run.reopened' }], alone);
    expect(stage.text).to.contain('Draft Out of date');
  });

  it('accepts the answer of an earlier run', async () => {
    const stage = await mount([...stories.verified, ...stories.direct]);
    await stage.click('accept');
    expect(stage.commands).to.eql([{ type: 'accept', run: 'r1' }]);
  });
});
