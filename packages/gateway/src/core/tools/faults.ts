import type { Fault } from '@agent-run/protocol';
import { FaultError, isToolError } from '../util/errors.ts';
import { head } from '../util/json.ts';
import { DeadlineError } from '../util/deadline.ts';
import { InputError } from './results.ts';
import { maskSecrets } from './secrets.ts';

export const notAllowed: Fault = {
  kind: 'permission_denied',
  code: 'not_allowed',
  message: 'You are not allowed to do this. Ask someone who is.',
};

export const onlyTrial: Fault = {
  kind: 'permission_denied',
  code: 'only_trial',
  message: 'This is a trial, so nothing was sent or changed.',
};

export const interrupted: Fault = {
  kind: 'interrupted',
  code: 'step_interrupted',
  message: 'This step was cut off.',
};

export const toolGone: Fault = {
  kind: 'network',
  code: 'tool_gone',
  message: 'The tool is not available now. Try again in a moment.',
};

export const toolUnreachable: Fault = {
  kind: 'network',
  code: 'tool_unreachable',
  message: 'The tool could not reach its service.',
};

/** A refusal that waiting may mend. */
export class BusyError extends FaultError {
  readonly waitMs: number;

  constructor(fault: Fault, waitMs: number, options?: ErrorOptions) {
    super(fault, options);
    this.waitMs = waitMs;
  }
}

/** A service has refused the call with a 401. If the user has a credential, the step waits for a new one, once. */
export class UnauthorisedError extends FaultError {}

export function withUnknownOutcome(fault: Fault): Fault {
  if (fault.outcomeUnknown) return fault;
  const message = `${fault.message} Its outcome is unknown: check whether it took effect before trying again.`;
  return { ...fault, message, outcomeUnknown: true };
}

/** `fetch` keeps the system's code in its error's cause. */
export function hasCode(error: unknown, codes: RegExp): boolean {
  if (!(error instanceof Error)) return false;
  return codes.test(String((error as NodeJS.ErrnoException).code)) || hasCode(error.cause, codes);
}

const isNetworkError = (error: unknown): boolean =>
  hasCode(error, /^(ECONN|ENOTFOUND|EAI_AGAIN|EHOST|ENET|EPIPE|ETIMEDOUT|UND_ERR)/);

/** The tool, or the gateway on its behalf, said no: nothing happened, and trying again would not help. */
export const isRefusal = (error: unknown): boolean =>
  isToolError(error) || error instanceof FaultError || error instanceof InputError;

/** What the user and the model hear of an exception. Only a `ToolError`'s own text is passed on. */
export function faultOf(error: unknown): Fault {
  if (error instanceof FaultError) return error.fault;
  if (isToolError(error))
    return {
      kind: 'tool_error',
      message: JSON.parse(maskSecrets(JSON.stringify(head(error.message, 2000)), {})) as string,
    };
  if (error instanceof DeadlineError)
    return { kind: 'timeout', code: 'tool_timeout', message: 'The tool did not answer in time.' };
  if (isNetworkError(error)) return toolUnreachable;
  return { kind: 'tool_error', code: 'tool_failed', message: 'The tool ran into a problem.' };
}
