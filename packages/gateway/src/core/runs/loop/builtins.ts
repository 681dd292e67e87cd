import type { FieldsOf, JsonSchema } from '@agent-run/protocol';
import { z } from 'zod';
import type { ReadyAgent } from '../../settings/settings.ts';
import type { ToolSpec } from '../../models/types.ts';
import { toSchema } from '../../tools/schema.ts';
import type { ToolSearch } from '../../tools/search.ts';
import type { ReadyTool } from '../../tools/tool.ts';

const plannedStep = z.object({ description: z.string(), tool: z.string() });
export type Outline = z.infer<typeof plannedStep>[];
export const planSchema = toSchema(z.object({ steps: z.array(plannedStep) }));

/** The steps of a plan that is still streaming, as far as they are whole. */
export function outlineSoFar(input: unknown): Outline {
  const steps = (input as { steps?: unknown } | undefined)?.steps;
  return Array.isArray(steps) ? steps.flatMap((step) => plannedStep.safeParse(step).data ?? []) : [];
}

const choices = z.array(z.string().min(1).max(200)).max(20);
const question = z.object({
  question: z.string().min(1).max(2000),
  choices: choices.optional().describe('If the user should pick one.'),
  fields: z
    .array(
      z
        .object({
          name: z.string().regex(/^[A-Za-z]\w{0,63}$/),
          label: z.string().max(200),
          type: z.enum(['text', 'number', 'boolean', 'choice']),
          choices: choices.optional(),
        })
        .refine(
          (field) => field.type !== 'choice' || !!field.choices?.length,
          'a choice field needs choices',
        ),
    )
    .max(10)
    .optional()
    .describe('For a small form.'),
});
export const askSchema = toSchema(question);
/** Every call would pay for bounds that no ordinary question comes near. A model that passes one is told then. */
const askOffered = JSON.parse(
  JSON.stringify(askSchema.json, (key, value: unknown) =>
    /^(min|max)(Length|Items)$/.test(key) ? undefined : value,
  ),
) as JsonSchema;

/** An `ask` call's input, as the person is shown it. */
export function questionOf(input: unknown): Omit<FieldsOf<'question.asked'>, 'request'> {
  const { question: prompt, choices: options, fields } = question.parse(input);
  if (!fields?.length) return { prompt, choices: options?.length ? options : undefined };
  const properties = fields.map(({ name, label, type, choices: values }): [string, JsonSchema] => [
    name,
    {
      title: label,
      ...(type === 'choice' ? { type: 'string', enum: values } : { type: type === 'text' ? 'string' : type }),
    },
  ]);
  const required = [...new Set(fields.map(({ name }) => name))];
  return {
    prompt,
    schema: {
      type: 'object',
      properties: Object.fromEntries(properties),
      required,
      additionalProperties: false,
    },
  };
}

export const computeSchema = toSchema(z.object({ formulas: z.array(z.string()).max(20) }));

export const offersCompute = (agent: ReadyAgent, tools: Map<string, ReadyTool>): boolean =>
  !!agent.definition.model && !tools.has('compute');

/** Every tool that the model is offered. */
export function toolSpecs(agent: ReadyAgent, tools: Map<string, ReadyTool>, search?: ToolSearch): ToolSpec[] {
  const specs = (search?.listed ?? [...tools.values()]).map(({ name, definition, schema, proposal }) => ({
    name,
    description: definition.description,
    schema: (proposal ?? schema).json,
  }));
  if (search) specs.push({ name: search.name, description: search.description, schema: search.schema.json });
  if (tools.size > 0) {
    const step = {
      type: 'object',
      properties: {
        description: { type: 'string', description: 'A few words for the user.' },
        tool: { type: 'string', ...(!search && { enum: [...tools.keys()] }) },
      },
      required: ['description', 'tool'],
    };
    specs.push({
      name: 'plan',
      description:
        'Show the user your steps, one for each tool call. It runs nothing: call the first tools in the same turn. Calling it again replaces the open steps.',
      schema: { type: 'object', properties: { steps: { type: 'array', items: step } }, required: ['steps'] },
    });
  }
  if (tools.size > 0 && offersCompute(agent, tools)) {
    specs.push({
      name: 'compute',
      description:
        'Get the values of formulas, over whole results even if you saw only a part. You may copy them, citing that result. Also: sum(^1.amount, by(region)), by(month(date)), top(^1.amount, 5) and bottom for rows, and the filter name ~ "part".',
      schema: computeSchema.json,
    });
  }
  if ((agent.definition.ask ?? tools.size > 0) && !tools.has('ask')) {
    specs.push({
      name: 'ask',
      description:
        'Ask the user for something that you need and cannot look up, and wait for the reply. Not for permission to use a tool.',
      schema: askOffered,
    });
  }
  return specs;
}
