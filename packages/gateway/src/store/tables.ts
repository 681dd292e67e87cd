/** `working`: a worker has something to do. `waiting`: only a person can move the run. */
export type Activity = 'working' | 'waiting' | 'idle';

export interface Tables {
  threads: {
    id: string;
    site: string;
    user_id: string;
    agent: string;
    title: string;
    /** The title in lower case: SQLite folds the case of ASCII only. */
    search: string;
    status: string;
    activity: Activity;
    /** Rises with every commit. A commit that names an older one is refused. */
    version: number;
    updated_at: number;
    /** When the scheduler should next look at the thread. */
    wake_at: number | null;
    /** The row stays, emptied, so that its id cannot be used again. */
    erased: 0 | 1;
  };
  /** The loop's own state. Apart from `threads`, whose rows are rewritten with every batch of text. */
  work: { thread: string; json: string };
  events: { thread: string; seq: number; run: number; part: string | null; json: string };
  history: { thread: string; n: number; json: string };
  /** What answers are checked against. `cite` is null for the user's own words. */
  evidence: { thread: string; seq: number; cite: number | null; json: string };
  commands: { thread: string; id: string; digest: string; seq: number };
  undo: { thread: string; step: string; json: string; expires_at: number };
  counters: { scope: string; amount: number; resets_at: number };
  settings: { name: string; value: string };
}

/** The tables whose rows belong to one thread and go with it. */
export const threadTables = ['work', 'events', 'history', 'evidence', 'commands', 'undo'] as const;
