import { z } from 'zod';
import { fields } from '../../config/fields.ts';

export const a2aConfig = fields({
  /** Where the agent is. Its card is at `/.well-known/agent-card.json` below this, unless `cardPath` says otherwise. */
  url: z.url({ protocol: /^https?$/, error: 'must be an http(s) URL' }),
  cardPath: z.string().startsWith('/').optional(),
  headers: z.record(z.string(), z.string('must be a string; is its environment variable set?')).optional(),
});
export type A2aConfig = z.input<typeof a2aConfig>;
