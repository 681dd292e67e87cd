// Recordings of a batch. Its rows are no events: the element asks for them, by the step's id.
import type { BatchPage, BatchPreview, BatchRow, EventBody } from 'agent-run/protocol';
import { catalog } from '../shop/catalog.ts';
import { started } from './events.ts';

const problem = {
  message: 'No number.',
  causes: [{ code: 'not_number', column: 'New price', cell: 'ask Sam' }],
} satisfies BatchRow['problem'];
const ready = catalog.slice(0, 6).map(({ name, price }, index): BatchRow => ({
  line: index + 2,
  state: 'ready',
  input: { product: name, price: price + 2 },
  preview: { current_price: `$${price}` },
}));
const invalid: BatchRow = { line: 8, state: 'invalid', input: { product: 'Decaf Beans' }, problem };

const preview: BatchPreview = {
  file: 'prices.csv',
  rows: ready.length,
  totals: {},
  duplicates: 0,
  invalid: 1,
  leftOut: [{ rows: 1, lines: [invalid.line], problem }],
  source: {
    sheets: [],
    unread: [],
    headerLine: 1,
    tables: [1],
    linesAbove: 0,
    headers: ['Product', 'New price'],
    hiddenColumns: [],
    fields: ['product', 'price'].map((name, index) => ({ name, index, required: true })),
    choices: [],
  },
};

const proposed = (step: string): EventBody[] => [
  ...started({ goal: 'Set the prices from my file.' }),
  {
    type: 'plan.updated',
    steps: [
      {
        id: step,
        description: 'Set a price for each row',
        tool: 'set_price_batch',
        risk: 'write',
        source: 'batch',
        reversibility: 'restore',
      },
    ],
  },
  {
    type: 'approval.requested',
    approval: 'a1',
    step,
    input: { file: preview.file, columns: { product: 'Product', price: 'New price' } },
    reversibility: 'restore',
    preview,
  },
];

const ran = ready.map((row, index): BatchRow =>
  index === 2
    ? { ...row, state: 'failed', problem: { message: 'The price database was busy.' } }
    : { ...row, state: 'done' },
);

export const batches: Record<string, { title: string; events: EventBody[]; rows: BatchRow[] }> = {
  batch: { title: 'A batch to approve', events: proposed('batch'), rows: [...ready, invalid] },
  batchFailed: {
    title: 'A batch with a failed row',
    events: [
      ...proposed('batchFailed'),
      { type: 'approval.resolved', approval: 'a1', decision: 'approved' },
      { type: 'step.started', step: 'batchFailed' },
      {
        type: 'step.failed',
        step: 'batchFailed',
        error: { kind: 'tool_error', message: 'One row failed.', inPart: true },
      },
      { type: 'run.finished', reason: 'completed' },
    ],
    rows: [...ran, invalid],
  },
};

export function pageOf(all: BatchRow[], only?: string): BatchPage {
  const counts: BatchPage['counts'] = {};
  for (const { state } of all) counts[state] = (counts[state] ?? 0) + 1;
  const rows = all.filter(({ state }) => !only || state === only.replace('retry', 'failed'));
  return { preview, fields: ['product', 'price'], counts, retries: ['failed'], total: rows.length, rows };
}
