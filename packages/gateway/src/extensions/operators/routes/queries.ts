import { z } from 'zod';
import type { RouteContext } from '../../../core/extension.ts';
import { parseWith } from '../../../core/http/http.ts';
import { ownerNamed } from '../../../core/identity/tokens.ts';
import { nameParam, pageCursor, pageLimit } from '../../../core/http/params.ts';

const time = z.coerce.number().int().min(0).max(8e12);
export const adminQueries = {
  measures: z.object({
    from: time.optional(),
    to: time.optional(),
    agent: nameParam.optional(),
    tool: nameParam.optional(),
  }),
  runs: z.object({
    limit: pageLimit,
    q: z.string().max(200).optional(),
    agent: nameParam.optional(),
    status: nameParam.optional(),
    trust: z.enum(['draft', 'partial', 'verified', 'final']).optional(),
    rating: z.enum(['up', 'down']).optional(),
    error: z.enum(['any', 'run', 'tool']).optional(),
    failed: nameParam.optional(),
    cursor: z
      .string()
      .regex(/^\d{1,15}\.[\w-]+\.\d{1,9}$/, 'must be the "next" of an earlier page')
      .optional(),
  }),
  audit: z.object({
    limit: pageLimit,
    thread: nameParam.optional(),
    action: nameParam.optional(),
    cursor: time.optional(),
  }),
  export: z.object({ format: z.enum(['ndjson', 'csv']).default('ndjson') }),
  verify: z.object({
    head: z
      .string()
      .trim()
      .toLowerCase()
      .regex(/^[\da-f]{64}$/, 'must be the 64 hex digits of an earlier head')
      .optional(),
  }),
  inbox: z.object({
    limit: pageLimit,
    cursor: pageCursor,
  }),
};

/** The user whom a route's path names. */
export function namedOwner(c: RouteContext): string {
  const id = parseWith(z.string().regex(/^\P{Cc}{1,256}$/u, "must be a user's id"), c.req.param('user'));
  return ownerNamed(id);
}
