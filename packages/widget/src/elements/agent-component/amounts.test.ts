import { expect } from '@open-wc/testing';
import { mount, textOf } from '../../testing/mount.ts';
import { asked, planned } from '../../testing/stories.ts';
import { shortFormatOf } from './amounts.ts';

describe('money', () => {
  it('has both digits of its cents in a chart, or none', () => {
    expect([0, 42, 42.5, 123.45, 48_200].map(shortFormatOf('en', 'GBP'))).to.eql([
      '£0',
      '£42',
      '£42.50',
      '£123.45',
      '£48.2K',
    ]);
    expect([42.5].map(shortFormatOf('en', 'kg'))).to.eql(['42.5']);
  });

  it('has both on a card, where nothing is rounded', async () => {
    const input = { unitPrice: 26.4, cost: 1.005, fee: 3, weight: 26.4, coffee: 1.5 };
    const stage = await mount([...planned(), asked({ input })]);
    expect(stage.parts('data-value').map(textOf)).to.eql(['26.40', '1.005', '3', '26.4', '1.5']);
  });
});
