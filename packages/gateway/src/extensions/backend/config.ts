import { z } from 'zod';
import { declared } from '../../core/config/declared.ts';
import { fields } from '../../core/config/fields.ts';
import { requestHeaders, serviceUrl } from '../../shared/service-config.ts';
import type { Declared, RequestHeaders } from '../../core/config/types.ts';

const { label, risk, show, reveal, approver } = declared;

export const backendConfig = fields({
  url: serviceUrl,
  headers: requestHeaders.optional(),
  tools: z.record(z.string(), fields({ label, risk, show, reveal, approver })).optional(),
});

export interface BackendConfig {
  /** The route that runs the agent. Redirects are not followed. */
  url: string;
  /** Sent with each request. A function gets `{ user, credential, signal }`. */
  headers?: RequestHeaders;
  /** How its tools are shown, by their names. */
  tools?: Record<string, Pick<Declared, 'label' | 'risk' | 'show' | 'reveal' | 'approver'>>;
}

declare module '../../core/config/types.ts' {
  interface Agent {
    /** An AG-UI server that does all the work, in place of a model. */
    agui?: BackendConfig;
    /** A route that answers with the AI SDK's UI message stream, in place of a model. */
    uiStream?: BackendConfig;
  }
}
