import type { BatchPage } from '@agent-run/protocol';
import { z } from 'zod';
import type { Config, Tool } from '../../core/config/types.ts';
import { setUp, spyTool, type Client } from '../../testing/gateway.ts';
import { call, scriptedModel } from '../../testing/model.ts';

export async function upload(user: Client, name: string, body: string | Uint8Array): Promise<any> {
  const reply = await user.request('POST', `/v1/files?name=${encodeURIComponent(name)}`, body);
  return { status: reply.status, ...reply.body };
}

export const priceFile = (rows: number): string =>
  `SKU,Price\n${Array.from({ length: rows }, (_, index) => `P${index + 1},${index + 1}\n`).join('')}`;

export const mapping = { file: 'prices.csv', columns: { sku: 'SKU', price: 'Price' } };

export const priceTool = (tool: Partial<Tool> = {}): ReturnType<typeof spyTool> =>
  spyTool({ input: z.object({ sku: z.string(), price: z.number().positive() }), batch: true, ...tool });

export const rowsOf = async (user: Client, query = ''): Promise<BatchPage> =>
  (await user.request('GET', `/v1/threads/${user.thread}/batches/s1${query}`)).body as BatchPage;

/** A run that has read the file, and so waits for its approval if all is well. */
export async function propose(
  file: string,
  given: Partial<Tool> = {},
  config: Partial<Config> = {},
  request: object = mapping,
) {
  const tool = priceTool(given);
  const model = scriptedModel(call('set_price_batch', request), 'Done.');
  const setup = await setUp({ model, tools: { set_price: tool } }, config);
  const { id } = await upload(setup.user, 'prices.csv', file);
  const run = await setup.user.do({ type: 'send', agent: 'main', text: 'Go', files: [id] });
  const skus = (): string[] => tool.inputs.map((input) => (input as { sku: string }).sku);
  return { ...setup, tool, model, run, skus };
}
