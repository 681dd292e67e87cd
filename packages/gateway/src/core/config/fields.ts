import { z } from 'zod';
import type { RequestHeaders } from './types.ts';

export const fn = z.custom((value) => typeof value === 'function', 'must be a function');

/** Node's timers overflow past this, and then fire at once. */
export const longestTimer = 2 ** 31 - 1;
export const timerMs = z.number().positive().max(longestTimer);

export const serviceUrl = z
  .url({ protocol: /^https?$/, error: 'must be an http(s) URL' })
  .refine((url) => !/^[^/]*\/\/[^/?#]*@/.test(url), 'must hold no user or password. Put them in "headers"');

export const texts = z.record(z.string(), z.string('must be a string; is its environment variable set?'));

/** Checked at the start: the error that `fetch` would throw later quotes the value, which is often a key. */
export const httpHeaders = texts.refine((headers) => {
  try {
    return !!new Headers(headers);
  } catch {
    return false;
  }
}, 'holds a character that HTTP does not allow. Look for a line break or a space in a name');

/** A `RequestHeaders`, which `headersFor` resolves. Not a union, which would hide what is wrong with a record. */
export const requestHeaders = z.custom<RequestHeaders>().superRefine((given, context) => {
  if (typeof given === 'function') return;
  for (const { message, path } of httpHeaders.safeParse(given).error?.issues ?? [])
    context.addIssue({ code: 'custom', message, path });
});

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
