import { z } from 'zod';
import { isRecord } from '../util/json.ts';
import { fields, fn, timerMs, named } from './fields.ts';

const times = z.int().min(1).optional();
export const visitorRate = fields({ perVisitor: times, perAddress: times, perSite: times });

/** What can be said of any tool, wherever it runs. */
export const declared = {
  description: z.string('must say what the tool does, for the model').min(1),
  risk: z.enum(['read', 'write']).optional(),
  label: z.union([z.string(), fn], 'must be a string or a function of the input').optional(),
  allow: fn.optional(),
  visitors: z
    .union(
      [z.boolean(), visitorRate],
      'must be true, false or { perVisitor, perAddress, perSite }, each 1 or more',
    )
    .optional(),
  approval: z
    .union([z.enum(['always', 'never']), fn], 'must be "always", "never" or a function of the input')
    .optional(),
  approver: z.string().min(1).optional(),
  audit: z.array(z.string()).optional(),
  preview: fn.optional(),
  show: fn.optional(),
  reveal: z.union([z.boolean(), z.array(z.string())], 'must be true or a list of field names').optional(),
  timeoutMs: timerMs.optional(),
};

/** The same, for a tool whose input the config describes itself. */
export const described = {
  ...declared,
  input: z.custom(isRecord, 'must be a zod schema or a JSON Schema').optional(),
  component: z.string().min(1).optional(),
};

/** The narrowest of the providers' rules for a function's name. */
export const byToolName = (value: z.ZodType): z.ZodType =>
  named(
    /^(?!plan$)[A-Za-z_][\w-]{0,63}$/,
    'needs another name: up to 64 letters, digits, "_" and "-", starting with a letter, and not the built-in "plan"',
    value,
  ).optional();
