import type { Fault } from '@agent-run/protocol';
import { FaultError, isToolError } from '../errors.ts';
import { head } from '../json.ts';
import { DeadlineError } from './deadline.ts';
import { InputError } from './inner.ts';

export const notAllowed: Fault = {
  kind: 'permission_denied',
  code: 'not_allowed',
  message: 'You are not allowed to do this. Ask someone who is.',
};

export const interrupted: Fault = {
  kind: 'interrupted',
  code: 'step_interrupted',
  message: 'This step was cut off.',
};

export function withUnknownOutcome(fault: Fault): Fault {
  const message = `${fault.message} Its outcome is unknown: check whether it took effect before trying again.`;
  return { ...fault, message, outcomeUnknown: true };
}

function isNetworkError(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  const { code } = error as NodeJS.ErrnoException;
  return (
    /^(ECONN|ENOTFOUND|EAI_AGAIN|EHOST|ENET|EPIPE|ETIMEDOUT|UND_ERR)/.test(String(code)) ||
    isNetworkError(error.cause)
  );
}

/** The tool, or the gateway on its behalf, said no: nothing happened, and trying again would not help. */
export const isRefusal = (error: unknown): boolean =>
  isToolError(error) || error instanceof FaultError || error instanceof InputError;

/** What the user and the model hear of an exception. Only a `ToolError`'s own text is passed on. */
export function faultOf(error: unknown): Fault {
  if (error instanceof FaultError) return error.fault;
  if (isToolError(error)) return { kind: 'tool_error', message: head(error.message, 2000) };
  if (error instanceof DeadlineError)
    return { kind: 'timeout', code: 'tool_timeout', message: 'The tool did not answer in time.' };
  if (isNetworkError(error))
    return { kind: 'network', code: 'tool_unreachable', message: 'The tool could not reach its service.' };
  return { kind: 'tool_error', code: 'tool_failed', message: 'The tool ran into a problem.' };
}
