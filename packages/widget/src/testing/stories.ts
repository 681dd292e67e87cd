import {
  apply,
  emptyThread,
  type EventBody,
  type FieldsOf,
  type PlannedStep,
  type Thread,
} from '@agent-run/protocol';

/** The thread after these events. Each `run.started` begins a run, and the rest belong to the latest. */
export function play(events: EventBody[], from: Thread = emptyThread): Thread {
  return events.reduce((thread, body) => {
    const seq = thread.seq + 1;
    const run = `r${thread.runs.length + (body.type === 'run.started' ? 1 : 0)}`;
    const at =
      thread.runs.length > 0 && body.type !== 'run.started'
        ? (thread.runs.at(-1)?.startedAt ?? 0) + seq * 130
        : Date.now() - 12_000;
    return apply(thread, { ...body, seq, at, run });
  }, from);
}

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

const running = (n: number): EventBody => ({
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

const reads = [...ran(1), ...ran(2), ...ran(3)];
const untraced = report.indexOf('$182,400');

/** Every state that the elements can show. */
export const stories = {
  thinking: started(),
  review: [...planned(), { type: 'review.requested' }],
  working: [
    ...started(),
    said('I’ll compare the last two months first.', 'p0'),
    { type: 'plan.updated', steps },
    ...ran(1),
    ...failed(2),
    running(3),
    { type: 'step.progress', step: 's3', label: 'Counting stock', target: 'Warehouse B', done: 3, total: 8 },
    { type: 'message.queued', message: 'm1', text: 'Leave out gift cards' },
  ],
  approval: [...planned(), ...reads, asked()],
  approvals: [
    ...planned(),
    asked({
      step: 's3',
      input: { sku: 'TJ\u200b-100', price: 89 },
      schema: undefined,
      reversibility: 'restore',
      canRemember: true,
      preview: { currentPrice: 119, product: 'Trail jacket' },
    }),
    asked({ approval: 'a2' }),
  ],
  choice: [
    ...started(),
    {
      type: 'question.asked',
      request: 'q1',
      prompt: 'Which month do you mean?',
      choices: ['November', 'December', 'Both'],
    },
  ],
  question: [
    ...started(),
    { type: 'question.asked', request: 'q0', prompt: 'Which month do you mean?' },
    { type: 'question.resolved', request: 'q0', decision: 'answered', value: 'December' },
    { type: 'question.asked', request: 'q1', prompt: 'Who should get the report?' },
  ],
  form: [
    ...started(),
    {
      type: 'question.asked',
      request: 'q1',
      prompt: 'What should the discount be?',
      schema: {
        type: 'object',
        required: ['percent', 'channel'],
        properties: {
          percent: { type: 'integer', minimum: 1 },
          channel: { enum: ['web', 'store'], default: 'web' },
        },
      },
    },
  ],
  paused: [...planned(), ...ran(1), { type: 'run.paused' }],
  retrying: [...started(), { type: 'model.waiting', kind: 'rate_limit', until: Date.now() + 45_000 }],
  writing: [...planned(3), ...reads, said(report.slice(0, 120))],
  verified: [...planned(3, { signOff: true }), ...reads, ...answered()],
  final: [...planned(3), ...reads, ...answered()],
  partial: [
    ...planned(),
    ...ran(1),
    ...failed(2),
    ...ran(3),
    asked(),
    { type: 'approval.resolved', approval: 'a1', decision: 'rejected', reason: 'Not yet' },
    ...answered(),
  ],
  untraced: [
    ...planned(3),
    ...reads,
    ...answered(report, {
      checks: [
        { name: 'figures', passed: false, total: 6, failed: 1 },
        { name: 'tone', passed: true, detail: 'No promises made' },
      ],
      marks: [{ start: untraced, end: untraced + 8 }],
    }),
  ],
  direct: [...started({ goal: 'Hello' }), ...answered('Hello! Ask me about sales, campaigns or stock.')],
  cut: [...started(), ...answered('There are three reasons. The first is', { cutShort: 'length' })],
  stopped: [...planned(), ...ran(1), running(4), { type: 'run.finished', reason: 'stopped' }],
  rejected: [
    ...planned(),
    { type: 'review.requested' },
    { type: 'review.resolved', decision: 'rejected' },
    { type: 'run.finished', reason: 'rejected' },
  ],
  error: [
    ...started(),
    said('Revenue fell in'),
    {
      type: 'run.finished',
      reason: 'error',
      error: { kind: 'network', code: 'model_cut', message: 'The connection to the model broke.' },
    },
  ],
} satisfies Record<string, EventBody[]>;
