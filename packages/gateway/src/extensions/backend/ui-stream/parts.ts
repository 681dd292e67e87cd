import type { Transcript } from '../types.ts';

/** A part of a `UIMessage`. */
export interface Part {
  type: string;
  text?: string;
  toolCallId?: string;
  toolName?: string;
  state?: string;
  input?: unknown;
  approval?: { id: string; approved?: boolean; reason?: string; [field: string]: unknown };
  [field: string]: unknown;
}

/** Each part is kept by itself, since one message grows over many requests. */
export interface Item {
  message: string;
  role: 'user' | 'assistant';
  part: Part;
}

export type Parts = Transcript<Item>;
