// A server that runs an agent's model and tools, in terms that are the same for each protocol.
import type { FieldsOf } from '@agent-run/protocol';
import type { LookupContext } from '../../core/config/types.ts';
import type { Limits } from '../../core/config/limits.ts';
import type { UserPart } from '../../core/models/types.ts';
import type { Log } from '../../core/util/log.ts';
import type { ReadyTool } from '../../core/tools/tool.ts';

export interface BackendCall {
  id: string;
  name: string;
  input: unknown;
}

/** What a backend waits for. It is stored until it is decided, and `data` is what its protocol needs to reply. */
export type Ask<Data = any> = { data: Data } & (
  | {
      call: BackendCall;
      label?: string;
      editable?: boolean;
      /** It is about no call of a tool. */ bare?: boolean;
    }
  | { question: Pick<FieldsOf<'question.asked'>, 'prompt' | 'choices' | 'schema'> }
);

/** `value` is a question's reply, or the input of a call that the person edited. */
export interface Decision<Data = any> {
  ask: Ask<Data>;
  granted: boolean;
  value?: unknown;
  reason?: string;
}

export type BackendEvent =
  | { type: 'text'; text: string }
  | { type: 'call'; call: BackendCall }
  | { type: 'result'; id: string; output: unknown }
  | { type: 'failure'; id: string }
  | { type: 'ask'; ask: Ask };

/** The conversation in the backend's own terms, in order. A value that is changed must be set again to be stored. */
export interface Transcript<Item = any> {
  get(key: string): Item | undefined;
  set(key: string, item: Item): void;
  delete(key: string): void;
  entries(): [string, Item][];
}

export interface BackendRequest {
  /** Names the conversation to the backend. No other user can come by it, even after the thread is erased. */
  conversation: string;
  transcript: Transcript;
  /** One for each thing that it waits for. */
  decisions: Decision[];
  messages: { id: string; parts: UserPart[] }[];
  /** What the page supplied with the run's latest message. */
  page: { context?: unknown; pageText?: string };
  caller: LookupContext;
  limits: Limits;
  log: Log;
}

export interface Backend {
  toolOf(call: Omit<BackendCall, 'id'>, needsApproval: boolean): ReadyTool;
  /** Whether decisions and new messages can share a request. If not, the decisions go first. */
  takesBoth: boolean;
  /**
   * Adds the messages to the transcript, and sends nothing until the events are read. They end only if the backend
   * has said that it is done. A `FaultError` whose outcome is not unknown means that it did nothing.
   */
  exchange(request: BackendRequest): AsyncIterable<BackendEvent>;
}
