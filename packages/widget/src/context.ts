import type { Intent, Thread } from '@agent-run/protocol';
import { createContext } from '@lit/context';
import type { Translate } from './messages/index.ts';

/** `idle`: nothing is at work, so no stream is open. `offline`: resuming was given up, until the user asks again. */
export type Connection = 'idle' | 'connecting' | 'live' | 'reconnecting' | 'offline';

export interface Problem {
  /** The gateway's error code, or one of the client's own. */
  code: string;
  message: string;
  /** The command that was refused or not delivered, so that its own control can show why. */
  intent?: Intent;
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
