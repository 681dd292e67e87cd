// Recordings of components, and of steps that run elsewhere.
import type { EventBody, FieldsOf, PlannedStep, View } from 'agent-run/protocol';
import { answered, ran, salesRows, started, steps } from './events.ts';

const stepFor = (component: string, index: number): PlannedStep => ({
  id: `c${index}`,
  description: `Show ${component.replace('_', ' ')}`,
  tool: `show_${component}`,
  risk: 'read',
  source: 'component',
  component,
});

/** A run that has read the sales, and whose plan names these components. */
export const naming = (...components: string[]): EventBody[] => [
  ...started({ goal: 'How did December go?' }),
  { type: 'plan.updated', steps: [...steps.slice(0, 1), ...components.map(stepFor)] },
  ...ran(1),
];

export const showing = (...views: View[]): EventBody[] => [
  ...naming(...views.map(({ component }) => component)),
  ...views.map((view, index): EventBody => ({ type: 'step.finished', step: `c${index}`, views: [view] })),
];

type Asked = Pick<FieldsOf<'question.asked'>, 'prompt' | 'schema'> & { view: View };

export const asking = (...questions: Asked[]): EventBody[] => [
  ...naming(...questions.map(({ view }) => view.component)),
  ...questions.map((each, index): EventBody => ({
    type: 'question.asked',
    request: `q${index}`,
    step: `c${index}`,
    ...each,
  })),
];

export const replied = (index: number, value: unknown): EventBody[] => [
  { type: 'question.resolved', request: `q${index}`, decision: 'answered', value },
  { type: 'step.finished', step: `c${index}` },
];

const usd = (key: string) => ({ key, unit: 'USD' });
const sheet = (component: string, title: string, columns: object[], rows: unknown[]): View => ({
  component,
  props: { title, columns, rows },
});
const done = answered('Revenue fell in December [^1].');

export const table = sheet(
  'table',
  'Orders',
  [{ key: 'order_id' }, { key: 'product' }, { key: 'units' }, usd('revenue')],
  salesRows(34),
);
const channels = ['web', 'stores', 'market', 'phone', 'trade', 'gifts'];
const months = [148, 152, 171, 166, 183, 190, 178, 186, 204, 211, 222, 182];

export const lineChart = sheet(
  'line_chart',
  'Revenue by month',
  [{ key: 'month' }, usd('revenue')],
  months.map((amount, index) => [`2025-${String(index + 1).padStart(2, '0')}`, amount * 1000]),
);

const options = [
  { label: 'By email', description: 'To sales@shop.example, as a PDF' },
  { label: 'In the team’s chat', description: 'A summary, with a link' },
];
export const choice = (multiple = false): Asked => {
  const prompt = 'How should the report be sent?';
  return { prompt, view: { component: 'choice', props: { prompt, options, multiple } } };
};

export const form: Asked = {
  prompt: 'Reorder the Trail jacket',
  view: { component: 'form', props: { prompt: 'Reorder the Trail jacket', submit: 'Draft the order' } },
  schema: {
    type: 'object',
    required: ['units'],
    properties: {
      units: { title: 'Units', type: 'integer', minimum: 1 },
      note: { title: 'For the supplier', type: 'string' },
    },
  },
};

export const elsewhere = (source: PlannedStep['source'], description: string, id = 'e1'): PlannedStep => ({
  id,
  description,
  tool: source ?? '',
  risk: 'read',
  source,
});

export const componentStories = {
  skeletons: naming('key_figures', 'bar_chart', 'table'),
  figures: [
    ...showing(
      {
        component: 'key_figures',
        props: {
          figures: [
            { label: 'Revenue', value: 182_400, unit: 'USD', change: -18 },
            { label: 'Orders', value: 2140, change: 3.5 },
            { label: 'Returns', value: 4.2, unit: '%', note: 'of all orders' },
          ],
        },
      },
      lineChart,
    ),
    ...done,
  ],
  bars: [
    ...showing(
      sheet(
        'bar_chart',
        'Revenue by product',
        [{ key: 'product' }, usd('november'), usd('december')],
        [
          ['Trail jacket', 71_900, 48_200],
          ['Merino base layer, long sleeves', 38_400, 46_885],
          ['Down vest', 46_100, 45_570],
        ],
      ),
      sheet(
        'bar_chart',
        'Orders by channel',
        [{ key: 'half' }, ...channels.map((key) => ({ key }))],
        [
          ['H1', 410, 320, 180, 90, 140, 60],
          ['H2', 520, 280, 240, 70, 190, 110],
        ],
      ),
    ),
    ...done,
  ],
  table: [...showing(table), ...done],
  cards: [
    ...showing({
      component: 'cards',
      props: {
        title: 'Running low',
        cards: [
          {
            title: 'Trail jacket',
            badge: '$119',
            text: 'Out of stock for 12 days.',
            url: 'https://shop.example/trail',
          },
          { title: 'Down vest', badge: '$89', text: 'Enough for about a week.' },
        ],
      },
    }),
    ...done,
  ],
  asking: asking(choice(true), form),
  replied: [
    ...asking(choice(), form),
    ...replied(0, 'By email'),
    ...replied(1, { units: 40, note: 'Before the sale' }),
    ...done,
  ],
  fallback: [...showing({ component: 'store-map', props: { store: 'Harbour Street', open: true } }), ...done],
  elsewhere: [
    ...started({ goal: 'When would my cart arrive?' }),
    {
      type: 'plan.updated',
      steps: [
        elsewhere('page', 'Read the cart'),
        elsewhere('a2a', 'Ask the carrier’s agent', 'e2'),
        elsewhere('a2a', 'Ask the warehouse’s agent', 'e3'),
      ],
    },
    { type: 'step.finished', step: 'e1', output: { items: 2 } },
    { type: 'step.started', step: 'e2' },
    { type: 'step.delta', step: 'e2', offset: 0, text: 'A parcel sent **today** arrives on' },
    { type: 'step.started', step: 'e3' },
  ],
} satisfies Record<string, EventBody[]>;

export const componentTitles: Record<keyof typeof componentStories, string> = {
  figures: 'Key figures and a line chart',
  bars: 'Bar charts',
  table: 'Table',
  cards: 'Cards',
  skeletons: 'Components on their way',
  asking: 'A choice and a form',
  replied: 'A choice and a form, answered',
  fallback: 'An unknown component',
  elsewhere: 'Steps on the page and in other agents',
};
