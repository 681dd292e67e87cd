import { z } from 'zod';
import { fields, httpHeaders, serviceUrl } from '../../core/config/fields.ts';

export const a2aConfig = fields({
  /** Where the agent is. Its card is at `/.well-known/agent-card.json` below this, unless `cardPath` says otherwise. */
  url: serviceUrl,
  cardPath: z.string().startsWith('/').optional(),
  headers: httpHeaders.optional(),
});
export type A2aConfig = z.input<typeof a2aConfig>;
