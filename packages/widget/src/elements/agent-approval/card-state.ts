import type { HandoverInput } from '@agent-run/protocol';
import type { SchemaForm } from '../../templates/form.ts';

/** What the person has done to one card so far. */
export interface Draft {
  seenAt: number;
  /** Absent until the person, or an edit of theirs that was kept, has opened the form. */
  editing?: boolean;
  /** It was that edit, and not the person. */
  restored?: boolean;
  form?: SchemaForm;
  explaining?: boolean;
  /** What a hand-over's form began with. */
  handover?: HandoverInput;
}

/** How a card differs from that of a call which is asked about for the first time, as it was proposed. */
export interface CardChanges {
  title?: string;
  notice?: unknown;
  input?: unknown;
  facts?: unknown;
  /** The main button's words, and the edit that it sends. */
  action?: string;
  edit?: { type: 'approve' | 'revise'; input: unknown };
  /** In place of the buttons, on a card that is not the user's to decide. */
  footer?: unknown;
  /** The field for the reason of a rejection. */
  reason?: (reject: (form: HTMLFormElement | null) => void) => unknown;
  onCancel?: () => void;
}
