interface Details {
  /** Absent when no reply came. */
  status?: number;
  /** The gateway's own sentence. */
  message?: string;
  retryAfterMs?: number;
  /** The names that would have worked. */
  known?: string[];
  /** The same request may well work in a moment. */
  passing?: boolean;
}

/** Why something could not be done, under the gateway's error code or one of the client's own. */
export class Failure extends Error {
  override name = 'AgentRunError';
  readonly code: string;
  readonly details: Details;

  constructor(code: string, details: Details = {}, cause?: unknown) {
    super(details.message ?? code, { cause });
    this.code = code;
    this.details = details;
  }
}

export function asFailure(error: unknown): Failure {
  return error instanceof Failure ? error : new Failure('unexpected', {}, error);
}

/** For code that is loaded on demand. */
export function loaded<Module>(module: Promise<Module>): Promise<Module> {
  return module.catch((error: unknown) => {
    throw new Failure('load_failed', {}, error);
  });
}
