// The pieces from which the gallery's recordings are put together.
import type { EventBody, FieldsOf, PlannedStep } from 'agent-run/protocol';

export const steps: PlannedStep[] = [
  { id: 's1', description: 'Sales by product, November and December', tool: 'query_sales_db', risk: 'read' },
  { id: 's2', description: 'Campaign spend in December', tool: 'query_marketing_db', risk: 'read' },
  { id: 's3', description: 'Stock levels', tool: 'query_inventory_db', risk: 'read' },
  {
    id: 's4',
    description: 'Notify the sales team',
    tool: 'send_notification',
    risk: 'write',
    reversibility: 'irreversible',
  },
];

export const started = (fields: Partial<FieldsOf<'run.started'>> = {}): EventBody[] => [
  { type: 'run.started', goal: 'Why did sales drop last month? Tell the team.', hasTools: true, ...fields },
  { type: 'round.started', round: 1, maxRounds: 8 },
];

export const planned = (count = steps.length, fields?: Partial<FieldsOf<'run.started'>>): EventBody[] => [
  ...started(fields),
  { type: 'plan.updated', steps: steps.slice(0, count) },
];

const products = ['Trail jacket', 'Merino base layer', 'Down vest', 'Rain shell', 'Wool beanie'];

export const salesRows = (count: number) =>
  Array.from({ length: count }, (_, index) => ({
    order_id: 10_400 + index,
    product: products[index % products.length],
    units: 412 - index * 7,
    revenue: 48_200 - index * 1315,
  }));

export const running = (n: number): EventBody => ({
  type: 'step.started',
  step: `s${n}`,
  cite: n,
  input: { month: '2025-12', groupBy: 'product' },
});

export const ran = (n: number, output: unknown = { rows: salesRows(20), total: 182_400 }): EventBody[] => [
  running(n),
  { type: 'step.finished', step: `s${n}`, output },
];

export const failed = (n: number): EventBody[] => [
  running(n),
  {
    type: 'step.failed',
    step: `s${n}`,
    error: { kind: 'tool_error', message: 'The source did not answer.' },
  },
];

export const notification = {
  to: ['sales@shop.example'],
  subject: 'December sales report',
  body: 'Revenue fell 18% in December.\nThe Trail jacket was out of stock for 12 days.',
  urgent: false,
};

export const asked = (fields: Partial<FieldsOf<'approval.requested'>> = {}): EventBody => ({
  type: 'approval.requested',
  approval: 'a1',
  step: 's4',
  input: notification,
  reversibility: 'irreversible',
  expiresAt: Date.now() + 15 * 60_000,
  schema: {
    type: 'object',
    required: ['to', 'subject', 'body', 'urgent'],
    properties: {
      to: { type: 'array', items: { type: 'string' } },
      subject: { type: 'string' },
      body: { type: 'string' },
      urgent: { type: 'boolean' },
      channel: { enum: ['email', 'chat'], description: 'Email unless stated.' },
    },
  },
  ...fields,
});

export const report =
  'Revenue fell **18%** in December, to $182,400 [^1]. Two things explain most of it:\n\n' +
  '- The **Trail jacket** was out of stock for 12 days [^3].\n- Campaign spend was cut by half.\n\n' +
  '| Product | November | December |\n|---|--:|--:|\n| Trail jacket | $71,900 | $48,200 |\n| Down vest | $46,100 | $45,570 |\n';

export const said = (text: string, part = 'p1', offset = 0): EventBody => ({
  type: 'text.delta',
  part,
  offset,
  text,
});

export const answered = (text = report, fields: Partial<FieldsOf<'answer.checked'>> = {}): EventBody[] => [
  said(text),
  {
    type: 'answer.checked',
    part: 'p1',
    checks: [
      { name: 'citations', passed: true, total: 2, failed: 0 },
      { name: 'figures', passed: true, total: 6, failed: 0 },
    ],
    ...fields,
  },
  { type: 'run.finished', reason: 'completed' },
];

export const writes: PlannedStep[] = [
  {
    id: 'w1',
    description: 'Set the Trail jacket to $89',
    tool: 'set_price',
    risk: 'write',
    reversibility: 'restore',
  },
  {
    id: 'w2',
    description: 'Mail the new price to customers',
    tool: 'send_mail',
    risk: 'write',
    reversibility: 'compensate',
  },
  {
    id: 'w3',
    description: 'Print new shelf labels',
    tool: 'print_labels',
    risk: 'write',
    reversibility: 'irreversible',
  },
];

/** A finished run that looked something up and made the three kinds of change. */
export const changed = (undoUntil = Date.now() + 3_600_000): EventBody[] => [
  ...started({ goal: 'Put the Trail jacket on sale for $89.' }),
  { type: 'plan.updated', steps: [...steps.slice(2, 3), ...writes] },
  ...ran(3),
  { type: 'step.finished', step: 'w1', output: { before: 119, after: 89 }, undoUntil },
  { type: 'step.finished', step: 'w2', undoUntil, undoLabel: 'Mail a correction to the same customers' },
  { type: 'step.finished', step: 'w3' },
  ...answered('The Trail jacket now costs **$89**, and customers have been told.'),
];

export const sampler = `## December in short

Revenue fell *sharply*[^1]. The [pricing guide](https://docs.example/pricing) explains \`list_price\`.

> Stock ran out on the 12th.

- [x] Compare the months
- [ ] Reorder the jacket

---

\`\`\`sql
select product, sum(revenue) from sales group by 1
\`\`\`
`;
