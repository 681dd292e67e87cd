import type { EventBody, FieldsOf } from 'agent-run/protocol';
import { componentStories, componentTitles } from './components.ts';
import {
  answered,
  asked,
  changed,
  failed,
  planned,
  ran,
  report,
  running,
  said,
  sampler,
  started,
  steps,
  writes,
} from './events.ts';

const reads = [...ran(1), ...ran(2), ...ran(3)];
const untraced = report.indexOf('$182,400');

const proven =
  'The Trail jacket fell **33.0%** in December, to $48,200 [^1]. Delivery is free from $75 [^2].';
const span = (figure: string) => ({
  start: proven.indexOf(figure),
  end: proven.indexOf(figure) + figure.length,
});
const revenue = (month: string, value: string) => ({
  cite: 1,
  labels: ['Revenue', 'Trail jacket', month],
  value,
});

const handover = (): EventBody[] => [
  ...started({ goal: 'Can I talk to someone about shipping to Iceland?' }),
  {
    type: 'plan.updated',
    steps: [
      {
        id: 's1',
        description: 'Message to the team',
        tool: 'hand_over',
        risk: 'write',
        source: 'handover',
      },
    ],
  },
  asked({ step: 's1', input: { question: 'Do you ship to Iceland?' }, schema: undefined }),
];

const refund = (): EventBody[] => [
  ...started({ goal: 'Please refund order A-17.' }),
  {
    type: 'plan.updated',
    steps: [{ id: 's4', description: 'Refund order A-17', tool: 'refund', risk: 'write' }],
  },
  asked({ approver: 'support', input: { order: 'A-17', amount: 89 }, schema: undefined }),
];

const reprice = (fields: Partial<FieldsOf<'approval.requested'>>): EventBody[] => [
  ...started({ goal: 'Put the Trail jacket on sale for $89.' }),
  { type: 'plan.updated', steps: writes.slice(0, 1) },
  asked({
    step: 'w1',
    input: { sku: 'TJ-100', price: 89 },
    schema: undefined,
    reversibility: 'restore',
    ...fields,
  }),
];

/** Every state that the elements can show. Deadlines are counted from now. */
export const allStories = () =>
  ({
    thinking: started(),
    review: [...planned(), { type: 'review.requested' }],
    working: [
      ...started(),
      said('I’ll compare the last two months first.', 'p0'),
      { type: 'plan.updated', steps },
      ...ran(1),
      ...failed(2),
      running(3),
      {
        type: 'step.progress',
        step: 's3',
        label: 'Counting stock',
        target: 'Warehouse B',
        done: 3,
        total: 8,
      },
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
    handover: handover(),
    handedOver: [
      ...handover(),
      { type: 'approval.resolved', approval: 'a1', decision: 'approved' },
      {
        type: 'step.started',
        step: 's1',
        input: { question: 'Do you ship to Iceland?', contact: 'ada@example.com' },
      },
      { type: 'step.finished', step: 's1' },
      ...answered('Your question is with our team.'),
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
    proofs: [
      ...planned(3),
      ...reads,
      ...answered(proven, {
        checks: [{ name: 'figures', passed: true, total: 3, failed: 0 }],
        proofs: [
          {
            ...span('33.0%'),
            working: '(48,200 − 71,900) ÷ 71,900',
            from: [revenue('2026-11', '71,900'), revenue('2026-12', '48,200')],
          },
          { ...span('$48,200'), from: [revenue('2026-12', '48,200')] },
          { ...span('$75'), from: [{ cite: 2 }] },
        ],
        sources: [
          {
            cite: 2,
            title: 'Delivery and returns',
            url: 'https://shop.example/delivery',
            at: [span('[^2]').start],
          },
        ],
      }),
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
    markdown: [...planned(1), ...ran(1), ...answered(sampler), { type: 'run.rated', rating: 'up' }],
    attachments: [
      ...started({
        goal: 'Check these against the stock.',
        files: [{ id: 'f1', name: 'delivery-note.pdf', type: 'application/pdf', size: 184_000 }],
      }),
      {
        type: 'message.queued',
        message: 'm1',
        text: 'And this one',
        files: [{ id: 'f2', name: 'shelf.jpg', type: 'image/jpeg', size: 2_400_000 }],
      },
    ],
    factsChanged: reprice({
      again: 'changed',
      previous: { product: 'Trail jacket', currentPrice: '$119' },
      preview: { product: 'Trail jacket', currentPrice: '$99' },
    }),
    held: reprice({ again: 'held' }),
    staff: refund(),
    staffRejected: [
      ...refund(),
      {
        type: 'approval.resolved',
        approval: 'a1',
        decision: 'rejected',
        by: 'staff',
        reason: 'Outside the return window',
      },
      ...answered('The refund was not approved.', { checks: [] }),
    ],
    undoable: changed(),
    undoing: [...changed(), { type: 'undo.requested', steps: ['w1'] }],
    undone: [...changed(), { type: 'step.undone', step: 'w1' }],
    undoFailed: [
      ...changed(),
      { type: 'undo.requested', steps: ['w2', 'w1'], all: true },
      {
        type: 'undo.failed',
        step: 'w3',
        error: { kind: 'tool_error', code: 'irreversible', message: 'This cannot be undone.' },
      },
      { type: 'step.undone', step: 'w2' },
      {
        type: 'undo.failed',
        step: 'w1',
        error: { kind: 'tool_error', message: 'The price has changed since.' },
      },
    ],
    undoExpired: changed(Date.now() - 1),
    ...componentStories,
  }) satisfies Record<string, EventBody[]>;

export type StoryName = keyof ReturnType<typeof allStories>;

/** In the gallery's order. */
export const storyTitles: Record<StoryName, string> = {
  working: 'At work, with a failed step',
  approval: 'Approval',
  final: 'Final answer',
  undoable: 'Changes that can be undone',
  review: 'Plan review',
  thinking: 'Thinking',
  approvals: 'Two approvals',
  factsChanged: 'Approval whose facts have changed',
  held: 'Approval held by a message',
  staff: 'Waiting for staff',
  staffRejected: 'Rejected by staff',
  handover: 'A message to the team',
  handedOver: 'A message that was sent',
  choice: 'Question with choices',
  question: 'Open question',
  form: 'Question with a form',
  paused: 'Paused',
  retrying: 'The model is busy',
  attachments: 'Attachments',
  writing: 'Writing',
  verified: 'Verified, awaiting sign-off',
  partial: 'Partial answer',
  proofs: 'Proven figures, and a source',
  untraced: 'A figure not proven',
  markdown: 'Markdown, rated',
  ...componentTitles,
  direct: 'No tool used',
  undoing: 'Undoing',
  undone: 'Undone',
  undoFailed: 'After “Undo all”',
  undoExpired: 'Too late to undo',
  cut: 'Cut short',
  stopped: 'Stopped',
  rejected: 'Plan rejected',
  error: 'Error',
};
