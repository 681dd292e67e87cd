import { z } from 'zod';
import { fields, requestHeaders, serviceUrl } from '../../core/config/fields.ts';
import type { Declared } from '../../core/config/types.ts';

export const a2aConfig = fields({
  /** Where the agent is. Its card is at `/.well-known/agent-card.json` below this, unless `cardPath` says otherwise. */
  url: serviceUrl,
  cardPath: z.string().startsWith('/').optional(),
  headers: requestHeaders.optional(),
});
export type A2aConfig = z.input<typeof a2aConfig>;

export type A2aTool = Declared & { a2a: A2aConfig };

declare module '../../core/config/types.ts' {
  interface Agent {
    /** A remote agent that does all the work, in place of a model. */
    a2a?: A2aConfig;
  }
  interface ToolKinds {
    a2a: A2aTool;
  }
}
