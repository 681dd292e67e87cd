const orders = `${process.env.SHOP_URL ?? 'http://127.0.0.1:8000'}/orders/{order}`;

export default {
  agents: {
    support: {
      instructions: 'You help customers with their orders.',
      model: process.env.AGENT_RUN_MODEL,
      tools: {
        refund: {
          description: 'Refund some or all of an order.',
          input: {
            type: 'object',
            properties: { order: { type: 'string' }, amount: { type: 'number', exclusiveMinimum: 0 } },
            required: ['order', 'amount'],
          },
          label: 'Refund {amount} on order {order}',
          audit: ['order', 'amount'],
          idempotent: true,
          http: {
            url: `${orders}/refund`,
            preview: `${orders}/refund/preview`,
            undo: { kind: 'restore', url: `${orders}/refund/cancel` },
          },
        },
      },
    },
  },
};
