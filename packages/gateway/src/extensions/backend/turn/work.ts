// What a backend's turns keep in the thread's work.
import type { AttachedFile } from '@agent-run/protocol';
import type { Ask } from '../types.ts';

/** What a backend waits for, with the approval's step or the question as which it was put to the person. */
export interface Waiting {
  ask: Ask;
  run?: string;
  step?: string;
  question?: string;
}

export interface BackendWork {
  conversation: string;
  waiting: Waiting[];
  unsent: { id: string; text: string; files?: AttachedFile[] }[];
  /** The latest request did not reach it, so a retry makes the same one. */
  unheard?: boolean;
}

declare module '../../../core/threads/work.ts' {
  interface Work {
    backend?: BackendWork;
  }
  interface RunWork {
    /** The messages that are on their way to the backend, or there. */
    handedOn?: string[];
  }
}
