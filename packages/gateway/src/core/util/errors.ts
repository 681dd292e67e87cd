import type { Fault } from '@agent-run/protocol';

// A config may import another copy of the package than the one that runs it, so `instanceof` is not enough.
const toolErrorBrand = Symbol.for('agent-run.ToolError');

/** A tool's own refusal ("already refunded"). Its message reaches the user and the model, and it is not retried. */
export class ToolError extends Error {
  override name = 'ToolError';
  readonly [toolErrorBrand] = true;
}

export function isToolError(error: unknown): error is ToolError {
  return error instanceof Error && toolErrorBrand in error;
}

/** Stops the start. The message names the field and the fix, and is printed without a stack. */
export class ConfigError extends Error {
  override name = 'ConfigError';
}

/** A failure whose wording is safe for users. Anything else belongs in `cause`, for the log. */
export class FaultError extends Error {
  override name = 'FaultError';
  readonly fault: Fault;

  constructor(fault: Fault, options?: ErrorOptions) {
    super(fault.message, options);
    this.fault = fault;
  }
}

/** An HTTP request that is turned down, with a stable code for programs and the fix for people. */
export class Refusal extends Error {
  override name = 'Refusal';
  readonly status: 400 | 401 | 403 | 404 | 409 | 413 | 422 | 429 | 503;
  readonly code: string;
  readonly retryAfterMs?: number;

  constructor(status: Refusal['status'], code: string, message: string, retryAfterMs?: number) {
    super(message);
    this.status = status;
    this.code = code;
    this.retryAfterMs = retryAfterMs;
  }
}
