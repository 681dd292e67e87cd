import { defineTool, ToolError, z, type Tool } from 'agent-run/gateway';
import { draftKinds, teams, type Product } from '../shop/catalog.ts';
import { dollars, percent, percentChange, rounded, signed } from '../shop/numbers.ts';
import { queryInventory, queryMarketing, querySales } from '../shop/queries.ts';
import { changePrice, notify, priceOf, removeDocument, saveDocument } from '../shop/records.ts';
import type { Shop } from '../shop/shop.ts';
import { takeTime } from './conditions.ts';
import {
  channelFilter,
  hasPeriods,
  noRecords,
  productField,
  productFilter,
  queryOf,
  scopeFields,
} from './scope.ts';

export type WriteTool = 'draft_content' | 'generate_report' | 'send_notification' | 'set_price';

export interface PriceChanged {
  product: Product;
  change: number;
  before: number;
  after: number;
}

export const priceRange = { min: 0.01, max: 10_000 };
export const messageChars = 4000;

export const money = z
  .number()
  .min(priceRange.min)
  .max(priceRange.max)
  .refine((sum) => rounded(sum, 2) === sum, 'A sum of money has at most two decimals.');

export const priceInput = z.object({
  product: productField,
  price: money.meta({ title: 'New price', description: 'In US dollars.' }),
});

const line = (title: string) => z.string().trim().min(1).max(120).meta({ title });
const text = (title: string) =>
  z.string().trim().min(1).max(messageChars).meta({ title, description: 'Plain text.' });

export function createWrites(shop: Shop): Record<WriteTool, Tool> {
  // A document reaches nobody and can be removed again, so saving one needs no approval.
  const savesDocument = {
    risk: 'write',
    approval: 'never',
    idempotent: true,
    undo: {
      kind: 'restore',
      run: ({ output }: { output: { id: number } }) => removeDocument(shop, output.id),
    },
  } as const;

  const draft_content = defineTool({
    ...savesDocument,
    description:
      'Saves marketing copy that you wrote as a draft on the Reports page. Nothing is published or sent. ' +
      "Look up a product's price and stock before you mention them.",
    input: z.object({ kind: z.enum(draftKinds), title: line('Title'), text: text('Text') }),
    label: ({ title }) => `Save the draft “${title}”`,
    async run(draft, context) {
      await takeTime(shop, context, 'Saving', draft.title);
      return { id: saveDocument(shop, context.idempotencyKey, draft), saved_to: 'Reports' };
    },
  });

  const generate_report = defineTool({
    ...savesDocument,
    description:
      "Saves a report on the Reports page. It fills in the period's sales tables, stock-outs and paused " +
      'campaigns by itself, and returns none of them: query the databases for your own answer.',
    input: z
      .object({
        title: line('Title'),
        ...scopeFields,
        product: productFilter,
        channel: channelFilter,
        summary: text('Summary').optional(),
      })
      .check(hasPeriods),
    label: ({ title }) => `Save the report “${title}”`,
    async run({ title, summary = '', ...scope }, context) {
      await takeTime(shop, context, 'Building', title);
      const query = queryOf(shop, scope);
      if (!query) throw new ToolError(noRecords(shop));
      const figures = {
        ...query,
        sales: querySales(shop, query),
        marketing: queryMarketing(shop, query),
        inventory: queryInventory(shop, query),
      };
      const id = saveDocument(shop, context.idempotencyKey, {
        kind: 'report',
        title,
        text: summary,
        figures,
      });
      return { id, saved_to: 'Reports' };
    },
  });

  const send_notification = defineTool({
    description:
      'Sends a short message to one of the shop\'s teams. "The team" means sales. Send it after you have the ' +
      'figures that it is about.',
    input: z.object({
      to: z.enum(teams).meta({ title: 'To' }),
      subject: line('Subject'),
      message: text('Message'),
    }),
    risk: 'write',
    idempotent: true,
    label: ({ to }) => `Notify the ${to} team`,
    async run({ to, subject, message }, context) {
      await takeTime(shop, context, 'Sending', `${to} team`);
      const id = notify(shop, context.idempotencyKey, { team: to, subject, message, corrects: null });
      return { id, sent_to: to };
    },
    undo: {
      kind: 'compensate',
      label: ({ input }) => `Tell the ${input.to} team to disregard “${input.subject}”`,
      run: ({ input, output }) => ({
        id: notify(shop, `correction of ${output.id}`, {
          team: input.to,
          subject: `Correction: ${input.subject}`,
          message: `Please disregard the earlier message “${input.subject}”. It has been withdrawn.`,
          corrects: output.id,
        }),
        sent_to: input.to,
      }),
    },
  });

  const set_price = defineTool({
    description:
      "Changes one product's price. For a change by an amount or a percentage, look up the current price first.",
    input: priceInput,
    risk: 'write',
    audit: ['product', 'price'],
    label: ({ product, price }) => `Set the price of ${product} to ${dollars(price)}`,
    preview({ product, price }) {
      const current = priceOf(shop, product);
      return { current_price: dollars(current), change: signed(percentChange(current, price) ?? 0, percent) };
    },
    async run({ product, price }, context): Promise<PriceChanged> {
      await takeTime(shop, context, 'Updating', product);
      const before = priceOf(shop, product);
      await context.keepForUndo({ price: before });
      if (!changePrice(shop, product, before, price)) {
        throw new ToolError(`Someone changed the price of ${product} just now. Check it, then try again.`);
      }
      return { product, change: rounded(price - before, 2), before, after: price };
    },
    undo: {
      kind: 'restore',
      run({ input: { product, price }, kept }) {
        if (changePrice(shop, product, price, kept.price))
          return { product, before: price, after: kept.price };
        const now = dollars(priceOf(shop, product));
        throw new ToolError(`The price of ${product} has changed since, to ${now}, so it was left as it is.`);
      },
    },
  });

  return { draft_content, generate_report, send_notification, set_price };
}
