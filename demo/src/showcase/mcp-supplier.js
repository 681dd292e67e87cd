// The shop's supplier, as an MCP server on stdio. It speaks JSON-RPC itself, since an installed package has only the client.
import { createHash, randomUUID } from 'node:crypto';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { crc32, deflateSync } from 'node:zlib';

/** @type {Record<string, number>} */
const prices = JSON.parse(process.env.PRICES ?? '{}');
const warehouses = { Rotterdam: 4, Hamburg: 6, Genoa: 9 };
const product = { type: 'string', enum: Object.keys(prices) };
const tools = [
  {
    name: 'check_warehouses',
    title: 'Check the warehouses',
    description: "The supplier's stock, price and delivery time for a product.",
    inputSchema: { type: 'object', properties: { product }, required: ['product'] },
  },
  {
    name: 'place_order',
    title: 'Place an order',
    description: 'Orders a product. The supplier asks the user how to ship it.',
    inputSchema: {
      type: 'object',
      properties: { product, quantity: { type: 'integer', minimum: 1, maximum: 500 } },
      required: ['product', 'quantity'],
    },
  },
];

/** @type {(message: object) => unknown} */
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
/** @type {(text: string) => Buffer} */
const seeded = (text) => createHash('sha256').update(text).digest();
/** @type {Map<unknown, (result: any) => void>} */
const questions = new Map();

/** A PNG of bars, for the parcel's label. @param {string} code */
function barcode(code) {
  const bars = [...seeded(code)].flatMap((byte) => [
    ...Array(3 + (byte % 3) * 3).fill(0),
    ...Array(3 + (byte >> 7) * 3).fill(255),
  ]);
  const row = [0, ...Array(24).fill(255), ...bars, ...Array(20).fill(255)];
  const rows = Array.from({ length: 110 }, (_, y) => (y < 16 || y > 93 ? row.map((_, x) => x && 255) : row));
  /** @type {(number: number) => Buffer} */
  const word = (number) => Buffer.from(number.toString(16).padStart(8, '0'), 'hex');
  /** @type {(type: string, ...parts: Buffer[]) => Buffer[]} */
  const chunk = (type, ...parts) => {
    const body = Buffer.concat([Buffer.from(type), ...parts]);
    return [word(body.length - 4), body, word(crc32(body))];
  };
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    ...chunk('IHDR', word(row.length - 1), word(rows.length), Buffer.from([8, 0, 0, 0, 0])),
    ...chunk('IDAT', deflateSync(Buffer.from(rows.flat()))),
    ...chunk('IEND'),
  ]).toString('base64');
}

/** @type {Record<string, (input: any, progressToken: unknown) => Promise<object>>} */
const handlers = {
  async check_warehouses({ product }, progressToken) {
    const rows = [];
    for (const [warehouse, days] of Object.entries(warehouses)) {
      const params = { progressToken, progress: rows.length, total: 3, message: `Asking ${warehouse}` };
      send({ method: 'notifications/progress', params });
      await sleep(500);
      rows.push({ warehouse, in_stock: 170 + seeded(product + warehouse).readUInt8(), days });
    }
    return { content: [], structuredContent: { product, unit_price: prices[product], warehouses: rows } };
  },
  async place_order({ product, quantity }) {
    const id = randomUUID();
    const requestedSchema = {
      type: 'object',
      properties: { shipping: { type: 'string', enum: ['Standard', 'Express'] } },
    };
    send({
      id,
      method: 'elicitation/create',
      params: { message: 'How should we ship it?', requestedSchema },
    });
    const shipping = (await new Promise((resolve) => questions.set(id, resolve)))?.content?.shipping;
    questions.delete(id);
    if (!shipping)
      return { isError: true, content: [{ type: 'text', text: 'No way of shipping was chosen.' }] };
    const order = `PO-${id.slice(0, 4).toUpperCase()}`;
    return {
      content: [{ type: 'image', mimeType: 'image/png', data: barcode(order) }],
      structuredContent: { order, product, quantity, shipping, total: quantity * (prices[product] ?? 0) },
    };
  },
};

createInterface(process.stdin).on('line', async (line) => {
  const { id, method, params, result } = JSON.parse(line);
  if (id === undefined) return;
  const handler = method === 'tools/call' && handlers[params.name];
  const serverInfo = { name: 'supplier', version: '1' };
  if (!method) questions.get(id)?.(result);
  else if (handler) send({ id, result: await handler(params.arguments, params._meta?.progressToken) });
  else if (method === 'tools/list') send({ id, result: { tools } });
  else if (method === 'initialize')
    send({ id, result: { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo } });
  else send({ id, error: { code: -32601, message: 'Method not found' } });
});
