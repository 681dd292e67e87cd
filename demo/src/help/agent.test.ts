import { expect, it, onTestFinished } from 'vitest';
import { serveApp } from '../../../packages/gateway/src/testing/listen.ts';
import { threadOf } from '../../test/harness.ts';
import { createDemo } from '../index.ts';

/** Each with the section that answers it, if one does. */
const questions = {
  'What does shipping cost?': 'shipping#what-shipping-costs',
  'Do you ship to Canada?': 'shipping#countries-we-ship-to',
  'how long does delivery take': 'shipping#how-long-delivery-takes',
  'My parcel is lost': 'shipping#tracking-a-parcel',
  'Can I return a used grinder?': 'returns#what-you-can-return',
  'When do I get my money back?': 'returns#when-your-refund-arrives',
  'My mug arrived broken': 'returns#if-it-arrives-damaged',
  'How long is the warranty on the kettle?': 'warranty#how-long-the-warranty-lasts',
  'Is the travel mug dishwasher safe?': 'care#what-can-go-in-the-dishwasher',
  'How should I store beans?': 'care#storing-beans',
  'Can I cancel my order?': 'orders#changing-or-cancelling-an-order',
  'Why is my coffee bitter?': 'brewing#if-it-tastes-bitter-or-sour',
  'Do you run barista courses?': undefined,
  'Are you hiring?': undefined,
  'What are your opening hours in Berlin?': undefined,
};

it('answers from the pages that it has read, and says what they do not cover', async () => {
  const url = await serveApp({ fetch: (...request) => demo.fetch(...request) });
  const demo = await createDemo({ db: ':memory:', url });
  onTestFinished(() => demo.close());
  const linked = await Promise.all(
    Object.keys(questions).map(async (question) => {
      const { token } = await (await fetch(`${url}/v1/visitors`, { method: 'POST' })).json();
      const { answer, checked } = await threadOf(demo.fetch, token, 'help').send(question);
      return [
        question,
        checked.sources?.[0].url.split('/help/')[1] ??
          (answer.includes('not seem to cover') ? undefined : answer),
      ];
    }),
  );
  expect(Object.fromEntries(linked)).toEqual(questions);
});
