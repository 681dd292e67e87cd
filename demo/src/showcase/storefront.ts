// The one agent that visitors may use, so that the builder and the iframe page have something to show.
import type { LanguageModelV4Prompt } from '@ai-sdk/provider';
import { z, type Agent } from 'agent-run/gateway';
import { createRuleModel } from '../model/model.ts';
import { findProducts } from '../model/reading/vocabulary.ts';
import { latestExchange, type Call } from '../model/transcript.ts';
import { dollars } from '../shop/numbers.ts';
import type { Shop } from '../shop/shop.ts';

interface Offer {
  product: string;
  price: number;
}

function respond(prompt: LanguageModelV4Prompt, mayCall: boolean): Call[] | string {
  const { text, last } = latestExchange(prompt);
  if (!last && mayCall)
    return [
      {
        tool: 'list_prices',
        input: { products: findProducts(text.toLowerCase()).flatMap(({ candidates }) => candidates) },
      },
    ];
  if (last?.outcome.state !== 'done') return 'I could not look the prices up.';
  const rows = (last.outcome.output as Offer[]).map(
    ({ product, price }) => `| ${product} | ${dollars(price)} |`,
  );
  return [
    `I can tell you our prices ${last.outcome.cite}:\n`,
    '| Product | Price |\n|---|--:|',
    ...rows,
  ].join('\n');
}

export const createGuide = (shop: Shop, model?: string): Agent => ({
  title: 'Copperline',
  instructions: 'You tell shoppers what Copperline sells, and at what price.',
  model: model ?? createRuleModel({ respond }),
  access: 'public',
  tools: {
    list_prices: {
      description: 'The prices of these products, or of all if none is named.',
      input: z.object({ products: z.array(z.string()) }),
      risk: 'read',
      label: 'Look up prices',
      run: ({ products }: { products: string[] }) =>
        shop
          .all<Offer>('SELECT product, price FROM products')
          .filter(({ product }) => products.length === 0 || products.includes(product)),
      show: (offers: Offer[]) => offers,
    },
  },
});
