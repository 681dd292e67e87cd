import { rowStates } from '@agent-run/protocol';
import { z } from 'zod';

export const rowsQuery = z.object({
  /** `retry` is what a retry would run. */
  only: z.enum([...rowStates, 'duplicate', 'retry']).optional(),
  offset: z.coerce.number().int().min(0).max(1e9).default(0),
  limit: z.coerce.number().int().min(1).max(200).default(100),
});
