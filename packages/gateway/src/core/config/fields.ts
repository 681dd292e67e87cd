import { z } from 'zod';

export const fn = z.custom((value) => typeof value === 'function', 'must be a function');

/** Node's timers overflow past this, and then fire at once. */
export const longestTimer = 2 ** 31 - 1;
export const timerMs = z.number().positive().max(longestTimer);

/** An object that names its known fields when it meets another: a misspelt `approval` must not pass unseen. */
export function fields<Shape extends z.core.$ZodShape>(shape: Shape) {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `is not a setting. Use one of: ${Object.keys(shape).join(', ')}`
        : undefined,
  });
}

export function named<Value extends z.ZodType>(pattern: RegExp, rule: string, value: Value) {
  return z.record(z.string().regex(pattern), value, {
    error: (issue) => (issue.code === 'invalid_key' ? rule : undefined),
  });
}
