import { expect, it } from 'vitest';
import { setUp } from '../../testing/gateway.ts';
import { call, scriptedModel } from '../../testing/model.ts';

const navigate = { '/orders/{id}': 'An order', '/orders/new': 'New order', '/search?q={words}': 'Search' };

it.each([
  ['/orders/A-17', 'An order'],
  ['/orders/new', 'New order'],
  ['/search?q=a%2Fb+주문', 'Search'],
  ['/logout', undefined],
  ['/orders/7/delete', undefined],
  ['/orders/7?delete=1', undefined],
  ['/orders/..', undefined],
  ['/orders/%2E%2e', undefined],
  ['/orders/7%2Fdelete', undefined],
  ['/orders/{id}', undefined],
  ['/search?q=a&admin=1', undefined],
  ['https://other.example/orders/7', undefined],
])('%s opens %s', async (path, title) => {
  const model = scriptedModel(call('open_page', { path }), 'There.');
  const { user } = await setUp({ model, navigate }, { limits: { claimMs: 1 } });
  const { steps } = await user.send();
  const requests = await user.events('tool.requested');
  expect(requests.map(({ input }) => [input.path, steps[0].description])).toEqual(
    title ? [[path, title]] : [],
  );
});

it('refuses a page on another site', async () => {
  const agent = { model: scriptedModel(), navigate: { '//other.example': 'Other' } };
  await expect(setUp(agent)).rejects.toThrow('must be a path on the site');
});
