// How a call to another service fails.
import type { Fault } from '@agent-run/protocol';
import { hasCode } from '../core/tools/faults.ts';

export const toolBusy: Fault = {
  kind: 'rate_limit',
  code: 'tool_busy',
  message: 'The service is busy. Try again in a moment.',
};

export const toolUnauthorized: Fault = {
  kind: 'permission_denied',
  code: 'tool_unauthorized',
  message: "The service refused this site's credentials. Tell whoever runs the site.",
};

/** The request is known not to have left. */
export const neverConnected = (error: unknown): boolean =>
  hasCode(error, /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$/);
