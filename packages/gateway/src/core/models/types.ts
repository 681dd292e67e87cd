import type { ErrorKind, JsonSchema, ModelUsage } from '@agent-run/protocol';
import type { LanguageModelV4, LanguageModelV4CallOptions, LanguageModelV4Message } from '@ai-sdk/provider';
import type { Limits } from '../config/limits.ts';
import type { Log } from '../util/log.ts';
import type { Failure } from './failures.ts';

export interface ServedModel extends LanguageModelV4 {
  /** Asks its server, before each call, what window the call will have and whether the model must load first. */
  inspect?(signal: AbortSignal): Promise<{ window: number; loading: boolean } | undefined>;
  /** Whether its server answers, for one that is silent while it works. */
  isUp?: () => Promise<boolean>;
}

/** One entry of a thread's history. It survives JSON unchanged. */
export type HistoryMessage = Exclude<LanguageModelV4Message, { role: 'system' }>;

export type UserPart = Extract<HistoryMessage, { role: 'user' }>['content'][number];
export type AssistantMessage = Extract<HistoryMessage, { role: 'assistant' }>;
export type AssistantPart = AssistantMessage['content'][number];

export interface ToolSpec {
  name: string;
  description: string;
  schema: JsonSchema;
}

/** One request to a model, and what came of it. */
export interface Attempt {
  /** Its headers and reasoning are not for keeping. */
  options: LanguageModelV4CallOptions;
  baseURL?: string;
  isCheck?: boolean;
  startedAt: number;
  ms: number;
  firstOutputMs?: number;
  response?: { id?: string; modelId?: string };
  finishReason?: string;
  /** Neither is there if it was stopped. */
  message?: HistoryMessage;
  failure?: Failure;
  /** As far as it came, without reasoning. */
  text: string;
  usage: ModelUsage;
  estimated: boolean;
  /** Takes further amounts, by kind, to tally with the model's tokens. */
  amounts: Record<string, number>;
}

export interface TurnRequest {
  instructions: string;
  history: HistoryMessage[];
  /** How many of the thread's first messages `history` lacks, since an earlier turn had outgrown them. */
  skipped?: number;
  /**
   * Where in `history` the current run's goal stands, which a cut always keeps.
   * Default: just after the last reply that called no tool.
   */
  requestAt?: number;
  tools: ToolSpec[];
  toolChoice: 'auto' | 'none';
  /** The model has been asked to write a call again. */
  reminded?: boolean;
  /** The trust check has sent an answer back. */
  isCheck?: boolean;
  signal: AbortSignal;
  limits: Limits;
  log: Log;
  /** For a stand-in that keeps its own history: what the user has written since the last turn, and the latest result's number. */
  news?: { messages: string[]; cite?: number };
  /** The whole output behind a result's number, which the history may hold only in part. */
  outputOf?(cite: number): Promise<unknown>;
  /** Visible text, as it streams. Never reasoning. */
  onText(text: string): void;
  /** A call's arguments so far, as unfinished JSON. */
  onCallInput(name: string, json: string): void;
  /** Its server is loading the model, or has done so. */
  onLoading?: (loading: boolean) => void;
  /** The attempt is void, with all that it streamed; another follows at `until`. */
  onRetry(wait: { until: number; kind: ErrorKind }): void;
  /** Called after each attempt, however it ended. */
  onAttempt?: (attempt: Attempt) => Promise<void> | void;
  /**
   * Called before each attempt with its estimated input and the most output that it asks for. Rejects when a budget is
   * spent, and grants less output near its end. `settle` takes what the attempt used, however the attempt ended.
   */
  meter(
    input: number,
    output: number,
  ): Promise<{ output: number; settle: (used: ModelUsage, amounts?: Attempt['amounts']) => Promise<void> }>;
}

/** `problem` stands in for arguments that could not be read, worded for the model. */
export type ModelCall = { id: string; name: string } & ({ input: unknown } | { problem: string });

export interface Turn {
  text: string;
  /** One for each tool call in `message`, in order, with ids that are unique in the history. */
  calls: ModelCall[];
  /** What goes into the history, with the provider's signatures. Never blank. */
  message: HistoryMessage;
  /** The text ended on the output limit. */
  cutShort: boolean;
  /** How many of the first messages in `history` no longer fit, so that later turns need not read them. */
  outgrown?: number;
  /** The names of the files that were left out from this turn on, since the model refused them. */
  unread?: string[];
}

/** One turn of a model with its retries and fallbacks. Rejects with a `FaultError`, or the signal's reason. */
export type Model = (request: TurnRequest) => Promise<Turn>;
