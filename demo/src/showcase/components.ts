// An agent that answers with components, among them one of the page's own, and that can use a function of the page's.
import { z, type Agent } from 'agent-run/gateway';
import { createRuleModel } from '../model/model.ts';
import type { Shop } from '../shop/shop.ts';
import { createReads } from '../tools/reads.ts';
// Written by `agent-run components` from the JSDoc of components-page.js.
import specs from './components-specs.json' with { type: 'json' };
import { respond } from './components-rules.ts';

/** `model` is a real one, if the demo has one. */
export const createExplorer = (shop: Shop, model?: string): Agent => ({
  title: 'Explorer',
  get instructions() {
    return `You show the figures of Copperline, a shop that sells coffee gear. Prefer a component to prose.\nToday is ${shop.recorded().to}.`;
  },
  model:
    model ??
    createRuleModel({
      paceMs: 10,
      respond: (prompt, mayCall) => respond(prompt, mayCall, shop.recorded().to),
    }),
  tools: createReads(shop),
  components: ['built-in', ...specs],
  pageTools: {
    highlight_product: {
      description: 'Highlight a product in the table that the user is looking at.',
      input: z.object({ product: z.string() }),
      risk: 'read',
      label: 'Highlight the {product}',
    },
  },
});
