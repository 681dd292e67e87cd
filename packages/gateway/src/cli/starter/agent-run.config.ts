import { defineConfig, defineTool, ToolError, z } from 'agent-run/gateway';

// Stands in for your database. It starts afresh with the gateway.
const products = [
  { sku: 'mug', name: 'Stoneware mug', price: 14 },
  { sku: 'kettle', name: 'Pour-over kettle', price: 59 },
  { sku: 'beans', name: 'House blend, 1 kg', price: 28 },
];

function product(sku: string) {
  const found = products.find((each) => each.sku === sku);
  // A ToolError's message reaches the user and the model. Other errors go only to the log.
  if (!found) throw new ToolError(`There is no product "${sku}".`);
  return found;
}

export default defineConfig({
  // Pages on other origins that may embed the widget, such as 'https://shop.example'.
  origins: [],
  agents: {
    assistant: {
      title: 'Shop assistant',
      instructions: 'You help with the products of a small shop. Prices are in dollars.',
      model: 'PROVIDER:MODEL',
      // Anyone who reaches the gateway may ask, within a daily budget, but only signed-in users
      // can use tools that write. Remove this line to admit only signed-in users.
      access: 'public',
      tools: {
        list_products: defineTool({
          description: 'List the products with their prices.',
          risk: 'read',
          label: 'Look up the products',
          run: () => products,
        }),
        set_price: defineTool({
          description: "Change a product's price.",
          input: z.object({ sku: z.string(), price: z.number().positive() }),
          // A write waits until the user approves it.
          risk: 'write',
          label: ({ sku, price }) => `Set the price of ${sku} to $${price}`,
          preview: ({ sku }) => ({ product: product(sku).name, currentPrice: product(sku).price }),
          run: ({ sku, price }) => Object.assign(product(sku), { price }),
        }),
      },
    },
  },
});
