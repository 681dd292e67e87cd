// The built-in components that only show something.
import { z } from 'zod';
import { InputError } from '../../core/tools/results.ts';
import { amount, paragraphs, plain } from './claims.ts';
import { defineComponent, type Component } from './component.ts';
import { cite, path, valueAt } from './pointers.ts';
import { numberOf, rowsInput, sheetClaims, sheetOf, title, unit } from './rows.ts';

const mostSeries = 6;

export const table = defineComponent({
  description: 'Show rows as a table that the user can sort and download. Use it for more than a few rows.',
  label: 'Table',
  input: rowsInput,
  async fill(input, lookup) {
    const sheet = await sheetOf(input, lookup);
    return { props: sheet, claims: sheetClaims(input, sheet) };
  },
});

const chart = (label: string, use: string, mostRows: number): Component =>
  defineComponent({
    description: `${use} The first of "columns" names each point. Each further one is a series of numbers, all in one unit.`,
    label,
    input: rowsInput,
    async fill(input, lookup) {
      const sheet = await sheetOf(input, lookup);
      const { columns, rows } = sheet;
      const series = columns.slice(1);
      if (rows.length > mostRows)
        throw new InputError(
          `There are ${rows.length} rows, and this chart takes ${mostRows}. Set from.limit, or show a table.`,
        );
      if (rows.length > 0 && (series.length === 0 || series.length > mostSeries))
        throw new InputError(`"columns" must be one for the labels, and then 1 to ${mostSeries} series.`);
      if (new Set(series.map((each) => each.unit)).size > 1)
        throw new InputError('The series share one axis, so they must have the same unit. Show two charts.');
      sheet.rows = rows.map(([name, ...values]) => [name, ...values.map(numberOf)]);
      const wordy = series.find((_, at) =>
        sheet.rows.some((row) => row[at + 1] !== null && typeof row[at + 1] !== 'number'),
      );
      if (wordy) throw new InputError(`"${wordy.key}" is not all numbers, so it cannot be a series.`);
      return { props: sheet, claims: sheetClaims(input, sheet) };
    },
  });

export const barChart = chart('Bar chart', 'Show a bar chart, to compare amounts between things.', 60);
export const lineChart = chart('Line chart', 'Show a line chart, for how amounts change over time.', 2000);

const figure = z.object({
  label: z.string().min(1).max(100),
  from: z
    .object({
      cite,
      path: path.describe('Where the value is, such as "total.revenue".'),
      changePath: path.optional().describe('Where its change in percent is.'),
    })
    .optional()
    .describe("Takes the value from a tool's result. Prefer this to typing it."),
  value: z.union([z.number(), z.string().max(60)]).optional(),
  unit,
  change: z.number().optional().describe('In percent: -8.5 is a fall of 8.5%.'),
  note: z.string().max(200).optional(),
});

export const keyFigures = defineComponent({
  description: 'Show a few headline figures in large type, each with its change if you know it.',
  label: 'Key figures',
  input: z.object({ title, figures: z.array(figure).min(1).max(12) }),
  async fill(input, lookup) {
    const claims = [plain(input.title)];
    const figures = [];
    for (const { from, ...typed } of input.figures) {
      if (!from === (typed.value === undefined))
        throw new InputError(`"${typed.label}" needs either "from" or "value".`);
      const result = from && (await lookup(from.cite));
      const found = from ? valueAt(result, from.path) : typed.value;
      const change = from?.changePath
        ? (numberOf(valueAt(result, from.changePath)) ?? undefined)
        : typed.change;
      if ((typeof found !== 'number' && typeof found !== 'string') || typeof (change ?? 0) !== 'number')
        throw new InputError(`"${typed.label}" must point at one value, and its change at one number.`);
      figures.push({ ...typed, value: typed.unit === 'id' ? found : numberOf(found), change });
      const said = [
        amount(typed.value, typed.unit),
        typed.change === undefined ? '' : `a change of ${typed.change}%`,
        plain(typed.note),
      ];
      claims.push(`${plain(typed.label)}: ${said.filter(Boolean).join(', ')}`);
    }
    return { props: { title: input.title, figures }, claims: paragraphs(...claims) };
  },
});

const address = z
  .string()
  .max(2000)
  .regex(/^https?:\/\/\S+$/i, 'must be a whole http(s) address');

const card = z.object({
  title: z.string().min(1).max(200),
  text: z.string().max(1000).optional(),
  badge: z.string().max(40).optional().describe('A word or a price to set off.'),
  url: address.optional(),
  image: address.optional(),
});

export const cards = defineComponent({
  description: 'Show a list of cards, for things such as products, articles or people.',
  label: 'Cards',
  input: z.object({ title, cards: z.array(card).min(1).max(50) }),
  fill: (props) => ({
    props,
    claims: paragraphs(
      plain(props.title),
      ...props.cards.map((each) =>
        plain(`${each.title}: ${[each.badge, each.text].filter(Boolean).join(', ')}`),
      ),
    ),
  }),
});
