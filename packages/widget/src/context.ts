import type {
  AttachedFile,
  AttachmentRules,
  AuditPage,
  Intent,
  Thread,
  ThreadList,
} from '@agent-run/protocol';
import { createContext } from '@lit/context';
import type { Translate } from './messages/translate.ts';

/** `idle`: nothing is at work, so no stream is open. `offline`: resuming was given up, until the user asks again. */
export type Connection = 'idle' | 'connecting' | 'live' | 'reconnecting' | 'offline';

export interface Problem {
  /** The gateway's error code, or one of the client's own. */
  code: string;
  message: string;
  /** The command that was refused or not delivered, so that its own control can show why. */
  intent?: Intent;
}

/** One user's threads with one agent. It is another object for another user. */
export interface ThreadDirectory {
  list(query: { q?: string; cursor?: string }): Promise<ThreadList>;
  rename(id: string, title: string): Promise<void>;
  erase(id: string): Promise<void>;
}

/** What the composer, the list of threads and the timeline work with. */
export interface Controls {
  placeholder: string;
  /** The `notice` attribute. Empty for the default. */
  notice: string;
  privacyUrl: string;
  /** Absent unless this user may attach files. */
  attachments?: AttachmentRules;
  /** The agent takes tools from the user's computer. */
  bridge?: boolean;
  /** The agent only searches a site and hands over. */
  helpOnly?: boolean;
  /** A function, so that typing renders nothing but the composer. */
  draft(): string;
  keepDraft(text: string): void;
  /** Carries other unfinished input over a change of page. Absent until it is known who the user is. */
  kept?: { get<Value>(key: string): Value | undefined; set(key: string, value?: unknown): void };
  /** Absent until the thread has a message. */
  threadId?: string;
  /** Shows another thread, or with no id a new one. */
  open(id?: string): void;
  threads: ThreadDirectory;
  /** A page of the open thread's audit trail, oldest first. Pass a page's `next` for the one after it. */
  audit(cursor?: string): Promise<AuditPage>;
  upload(file: File, signal: AbortSignal): Promise<AttachedFile>;
  /** Fetches a path below `/v1/`, such as `files/ID`, as the user. It throws unless the reply is a good one. */
  get(path: string, signal?: AbortSignal): Promise<Response>;
  /** The sentence for an error that `threads`, `audit`, `upload` or `get` threw. */
  explain(error: unknown): string;
}

/** Everything the elements render from. A new object on every change. */
export interface AgentView {
  thread: Thread;
  connection: Connection;
  /** `src` mode: no control may be offered. */
  readOnly: boolean;
  /** Commands on their way, until their first event has been applied. */
  pending: readonly Intent[];
  problem?: Problem;
  /** There are runs before the first one in `thread`. */
  earlier: boolean;
  heading: string;
  lang: string;
  t: Translate;
  /** Absent in `src` mode. */
  controls?: Controls;
  /** Two views with the same stamp differ only in the text of the latest run's answer. */
  stamp?: object;
  loadEarlier(): void;
  /** Tries again after `offline`, or after a problem with no command. */
  reconnect(): void;
}

// A registered symbol lets two copies of the bundle on one page agree.
export const viewContext = createContext<AgentView>(Symbol.for('agent-run.view'));

/** Asks the `<agent-run>` above to send a command. */
export function request(from: EventTarget, intent: Intent): void {
  from.dispatchEvent(new CustomEvent('agent-command', { detail: intent, bubbles: true, composed: true }));
}
