// The config's fields for reaching another service.
import { z } from 'zod';
import type { RequestHeaders } from '../core/config/types.ts';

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
