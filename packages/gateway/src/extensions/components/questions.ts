// The built-in components that wait for a reply.
import type { JsonSchema } from '@agent-run/protocol';
import { z } from 'zod';
import { defineComponent } from './component.ts';

const prompt = z.string().min(1).max(500).describe('What you ask the user.');
const label = z.string().min(1).max(200);
const differ = (names: string[]): boolean => new Set(names).size === names.length;

export const choice = defineComponent({
  description:
    'Have the user pick one option, or several, where options need a line of explanation. Waits for the reply.',
  label: 'Choice',
  asks: true,
  input: z.object({
    prompt,
    options: z
      .array(z.object({ label, description: z.string().max(300).optional() }))
      .min(2)
      .max(20)
      .refine((options) => differ(options.map((option) => option.label)), 'each needs a label of its own'),
    multiple: z.boolean().optional(),
  }),
  fill(props) {
    const one = { enum: props.options.map((option) => option.label) };
    const schema = props.multiple ? { type: 'array', items: one, minItems: 1, uniqueItems: true } : one;
    return { props, question: { prompt: props.prompt, schema } };
  },
});

const text = { type: 'string', maxLength: 200 };
const fieldTypes = {
  text,
  long_text: { ...text, maxLength: 4000 },
  email: { ...text, format: 'email' },
  date: { type: 'string', format: 'date' },
  number: { type: 'number' },
  integer: { type: 'integer' },
  boolean: { type: 'boolean' },
  choice: { type: 'string' },
};

const field = z
  .object({
    name: z.string().regex(/^[A-Za-z]\w{0,63}$/),
    label,
    type: z.enum(Object.keys(fieldTypes) as (keyof typeof fieldTypes)[]),
    choices: z.array(label).max(50).optional(),
    hint: z.string().max(300).optional(),
    optional: z.boolean().optional(),
    min: z.number().optional(),
    max: z.number().optional(),
  })
  .refine(({ type, choices }) => type !== 'choice' || !!choices?.length, 'a choice field needs choices')
  .refine(({ min = -Infinity, max = Infinity }) => min <= max, 'min is above max');

function schemaOf({
  type,
  label: title,
  hint,
  choices,
  optional,
  min,
  max,
}: z.infer<typeof field>): JsonSchema {
  const shape = fieldTypes[type];
  const limits = shape.type === 'string' ? { minLength: optional ? 0 : 1 } : { minimum: min, maximum: max };
  return { title, description: hint, ...shape, ...limits, enum: type === 'choice' ? choices : undefined };
}

export const form = defineComponent({
  description: 'Have the user fill in a form. Waits for the reply. Never ask for passwords or card numbers.',
  label: 'Form',
  asks: true,
  input: z.object({
    prompt,
    fields: z
      .array(field)
      .min(1)
      .max(20)
      .refine((fields) => differ(fields.map(({ name }) => name)), 'each needs a name of its own'),
    submit: z.string().min(1).max(40).optional().describe("The button's words."),
  }),
  fill({ fields, ...props }) {
    const schema = {
      type: 'object',
      properties: Object.fromEntries(fields.map((each) => [each.name, schemaOf(each)])),
      required: fields.filter(({ optional }) => !optional).map(({ name }) => name),
      additionalProperties: false,
    };
    return { props, question: { prompt: props.prompt, schema } };
  },
});
