import { expect, it } from 'vitest';
import { listen } from '../../testing/listen.ts';
import { readTool, setUp, states } from '../../testing/gateway.ts';
import { call, plan, scriptedModel } from '../../testing/model.ts';
import { estimateTokens } from '../models/tokens.ts';

const things = ['invoice', 'customer', 'coupon', 'shipment', 'review'].flatMap((thing) =>
  ['', ' attachment', ...Array.from({ length: 20 }, (_, index) => ` part${index}`)].map(
    (part) => thing + part,
  ),
);

/** An agent with a catalogue `shop` of 440 tools. */
async function withCatalogue(replies, { own = 1, size = Infinity } = {}) {
  const model = scriptedModel(...replies);
  const tools = Object.fromEntries(Array.from({ length: own }, (_, index) => [`own${index}`, readTool()]));
  const paths = things.flatMap((thing) =>
    Object.entries({ get: 'List', post: 'Create', patch: 'Update', delete: 'Delete' }).map(
      ([method, verb]) => {
        const operationId = `${verb} ${thing}`.toLowerCase().replaceAll(' ', '_');
        return [
          `/${operationId}/{id}`,
          { [method]: { operationId, summary: `${verb} ${thing}`, tags: [thing.split(' ')[0]] } },
        ];
      },
    ),
  );
  const document = { openapi: '3.1.0', paths: Object.fromEntries(paths.slice(0, size)) };
  const origin = await listen((_request, response) => response.end());
  const setup = await setUp({ model, tools, openapi: { shop: { document, baseURL: origin } } });
  return { ...setup, model, offered: (turn) => model.requests.at(turn).tools.map(({ name }) => name) };
}

const find = (query) => call('find_tools', { query });

it("says hi with the agent's own tools and a way to search the rest", async () => {
  const { user, model, offered } = await withCatalogue(['Hello.']);
  await user.send('hi');
  expect(offered(0)).toEqual(['own0', 'find_tools', 'plan', 'compute', 'ask']);
  const [{ prompt, tools }] = model.requests;
  expect(tools[1].description).toContain('shop (440 tools: invoice, customer');
  expect(estimateTokens(JSON.stringify([prompt, tools]))).toBeLessThan(3000);
});

it('lists a small catalogue whole', async () => {
  const { user, offered } = await withCatalogue(['Hello.'], { size: 40 });
  await user.send();
  expect(offered(0)).toHaveLength(44);
  expect(offered(0)).not.toContain('find_tools');
});

it.each([
  ['list invoices', 'list_invoice'],
  ['remove the attachments of a shipment', 'delete_shipment_attachment'],
  ['rename a custommer', 'update_customer'],
  ['shop__create_review_part7', 'create_review_part7'],
])('finds for "%s" the tool %s, and offers it for the rest of the thread', async (query, name) => {
  const { user, model, offered } = await withCatalogue([find(query), 'Found.']);
  expect((await user.send()).steps).toEqual([]);
  expect(model.heard()[1].split('\n')[1]).toContain(`shop__${name}:`);
  await user.send();
  expect(offered(-1)).toContain(`shop__${name}`);
  await user.fresh().send();
  expect(offered(-1)).not.toContain(`shop__${name}`);
});

it('plans and runs a tool that it was not shown, and shows it after a wrong input', async () => {
  const tool = 'shop__list_coupon';
  const { user, offered } = await withCatalogue([[plan(tool), call(tool)], call(tool, { id: '1' }), 'Done.']);
  expect(states(await user.send())).toEqual([`${tool} done`]);
  expect(offered(1)).toContain(tool);
});

it('names no more than the listed tools to a model that makes one up', async () => {
  const { user, model } = await withCatalogue([[plan('made_up'), call('made_up'), find('zzz')], 'Sorry.']);
  await user.send();
  expect(model.heard().join()).toContain('No tool matches');
  expect(model.heard().join()).not.toContain('shop__');
});

it('stays within 128 tools, whatever their sources and however much is found', async () => {
  const searches = things.slice(0, 16).map(find);
  const { user, model, offered } = await withCatalogue([searches, find('own149'), 'Done.'], { own: 150 });
  await user.send();
  expect(model.requests.map(({ tools }) => tools.length)).toEqual([104, 124, 124]);
  expect(offered(-1)).toContain('own149');
});
