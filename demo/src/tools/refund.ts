import { defineTool, ToolError, z, type Tool } from 'agent-run/gateway';
import { dollars } from '../shop/numbers.ts';
import { orderOf, payBack, refundable, refundedUnder, type Order } from '../shop/orders.ts';
import type { Shop } from '../shop/shop.ts';
import { takeTime } from './conditions.ts';
import { money } from './writes.ts';

/** The role of the staff who decide refunds. */
export const refundApprover = 'finance';

export interface Refunded {
  order: number;
  refunded: number;
}

const input = z.object({
  order: z.int().positive().meta({ title: 'Order', description: 'Its number.' }),
  amount: money
    .meta({ title: 'Amount', description: 'In US dollars. Leave out for all that is left to refund.' })
    .optional(),
});

export function createRefund(shop: Shop): Tool {
  function validate({ order: id, amount }: z.infer<typeof input>): { order: Order; due: number } {
    const order = orderOf(shop, id);
    if (!order) throw new ToolError(`There is no order #${id}. The Orders page lists them.`);
    const left = refundable(order);
    if (left === 0) throw new ToolError(`Order #${id} has been refunded in full already.`);
    const due = amount ?? left;
    if (due > left) throw new ToolError(`Only ${dollars(left)} of order #${id} is left to refund.`);
    return { order, due };
  }

  return defineTool({
    description:
      'Pays an order, or a part of it, back to the customer. The finance team decides each refund.',
    input,
    risk: 'write',
    approver: refundApprover,
    idempotent: true,
    audit: ['order', 'amount'],
    label: ({ order, amount }) => `Refund ${amount ? `${dollars(amount)} of ` : ''}order #${order}`,
    preview(asked) {
      const { order, due } = validate(asked);
      return {
        customer: order.customer,
        bought: `${order.quantity} × ${order.product}`,
        paid: dollars(order.paid),
        refunded_so_far: dollars(order.refunded),
        this_refund: dollars(due),
      };
    },
    async run(asked, context): Promise<Refunded> {
      await takeTime(shop, context, 'Refunding', `order #${asked.order}`);
      const earlier = refundedUnder(shop, context.idempotencyKey);
      const refunded = earlier ?? validate(asked).due;
      if (earlier === undefined) payBack(shop, context.idempotencyKey, asked.order, refunded);
      return { order: asked.order, refunded };
    },
  });
}
