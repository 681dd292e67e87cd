import type { FieldsOf } from '@agent-run/protocol';

/** One tool call of the thread. */
export interface ToolResult {
  /** The N of `[^N]`. */
  cite: number;
  tool: string;
  succeeded: boolean;
  /** What the model passed in, which is no evidence even when the output repeats it. */
  input: unknown;
  output: unknown;
  /** What the model read in place of an output that was too large. */
  outline?: unknown;
  /** Or the start and the end of its text, if it had no outline. */
  excerpt?: string;
  /** How much of the output the browser may have: a proof or a component must show no more. */
  shown?: 'all' | 'picked' | 'none';
  picked?: unknown;
}

export interface Evidence {
  sources: ToolResult[];
  /** What the user wrote in this thread: messages, replies and edited inputs. */
  userWords: string[];
  /** The agent's own, without the gateway's. */
  instructions?: string;
  /** What `compute` told the model, which may have been cut. */
  computeReplies?: string;
}

export type Checked = Pick<FieldsOf<'answer.checked'>, 'checks' | 'marks' | 'proofs' | 'sources'>;
