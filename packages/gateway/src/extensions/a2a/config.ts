import { z } from 'zod';
import { fields } from '../../core/config/fields.ts';
import { requestHeaders, serviceUrl } from '../../shared/service-config.ts';
import type { Declared } from '../../core/config/types.ts';

export const a2aConfig = fields({
  /** Where the agent is. Calls go only to this origin. */
  url: serviceUrl,
  /** Where its card is, below `url`. Default: `/.well-known/agent-card.json`. */
  cardPath: z.string().startsWith('/').optional(),
  /** Sent with each request. A function gets `{ user, credential, signal }`. */
  headers: requestHeaders.optional(),
});
export type A2aConfig = z.input<typeof a2aConfig>;

export type A2aTool = Declared & {
  /** A remote agent that does the work, in place of `run`. */
  a2a: A2aConfig;
};

declare module '../../core/config/types.ts' {
  interface Agent {
    /** A remote agent that does all the work, in place of a model. */
    a2a?: A2aConfig;
  }
  interface ToolKinds {
    a2a: A2aTool;
  }
}
