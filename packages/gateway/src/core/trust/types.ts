import type { Check, Mark } from '@agent-run/protocol';

/** One tool call of the thread. */
export interface Source {
  /** The N of `[^N]`. */
  cite: number;
  succeeded: boolean;
  /** What the model passed in, which is no evidence even when the output repeats it. */
  input: unknown;
  output: unknown;
}

export interface Evidence {
  sources: Source[];
  /** What the user wrote in this thread: messages, replies and edited inputs. */
  userWords: string[];
}

export interface Checked {
  checks: Check[];
  marks: Mark[];
}
