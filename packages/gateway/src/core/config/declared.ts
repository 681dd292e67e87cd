import { z } from 'zod';
import { fn, timerMs } from './fields.ts';

/** What can be said of any tool, wherever it runs. */
export const declared = {
  description: z.string('must say what the tool does, for the model').min(1),
  risk: z.enum(['read', 'write']).optional(),
  label: z.union([z.string(), fn], 'must be a string or a function of the input').optional(),
  allow: fn.optional(),
  approval: z
    .union([z.enum(['always', 'never']), fn], 'must be "always", "never" or a function of the input')
    .optional(),
  approver: z.string().min(1).optional(),
  audit: z.array(z.string()).optional(),
  preview: fn.optional(),
  show: fn.optional(),
  timeoutMs: timerMs.optional(),
};
