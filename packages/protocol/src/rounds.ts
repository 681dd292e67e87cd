// What a run's model was sent and what it replied: `GET /v1/admin/threads/:thread/runs/:run/rounds`.
import type { Cost, ModelUsage } from './admin.ts';
import type { JsonSchema } from './events.ts';
import type { Step } from './state.ts';

/** Reasoning is never among these, and a file is named without its content. */
export type PromptPart =
  | { type: 'text'; text: string }
  | { type: 'file'; name?: string; mediaType: string }
  | { type: 'call'; id: string; tool: string; input: unknown }
  | { type: 'result'; id: string; tool: string; text: string; isError?: boolean };

export interface PromptMessage {
  role: 'user' | 'assistant' | 'tool';
  parts: PromptPart[];
}

export interface OfferedTool {
  name: string;
  description?: string;
  schema: JsonSchema;
}

/** One request to a model. A round has several if it was tried again, fell back, or had its answer sent back. */
export interface ModelCall {
  round: number;
  /** Why it is not its round's first. `check` is the second answer that the trust check asks for. */
  cause?: 'retry' | 'fallback' | 'check';
  /** As configured, and as the provider named it in its reply. */
  model: string;
  answeredBy?: string;
  startedAt: number;
  ms: number;
  firstOutputMs?: number;
  /** Places in the lists of `RunRounds`. */
  sent: { instructions: number; tools: number; messages: number[] };
  settings: { toolChoice?: string; maxOutputTokens?: number; temperature?: number; reasoning?: string };
  /** Of a call that failed, the text that it had written. */
  reply?: number;
  finishReason?: string;
  /** The code is `stopped` if the gateway ended the call. */
  failure?: { code: string; status?: number; detail?: string };
  usage: ModelUsage;
  /** The provider gave no figures, so `usage` is the gateway's estimate. */
  estimated?: boolean;
  /** In US dollars. Null if the model's price is unknown. */
  cost: number | null;
}

/** With the tool's own input and output, also where its user was shown less. */
export type InspectedStep = Pick<
  Step,
  | 'id'
  | 'tool'
  | 'description'
  | 'state'
  | 'cite'
  | 'input'
  | 'output'
  | 'cut'
  | 'error'
  | 'skipped'
  | 'startedAt'
  | 'endedAt'
>;

export interface RunRounds {
  agent: string;
  user: string;
  /** In the order in which they were made. */
  calls: ModelCall[];
  /** What the calls refer to, each once. */
  instructions: string[];
  tools: OfferedTool[][];
  messages: PromptMessage[];
  steps: InspectedStep[];
  /** The run's part of the stored conversation, if its calls are not on record from the first. */
  history?: PromptMessage[];
  cost: Cost;
}
