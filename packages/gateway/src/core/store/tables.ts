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
    /** The instance whose worker has the thread. Kept only in a shared store. */
    holder?: string | null;
  };
  /** The loop's own state. Apart from `threads`, whose rows are rewritten with every batch of text. */
  work: { thread: string; json: string };
  events: { thread: string; seq: number; run: number; part: string | null; json: string };
  /** The end of a thread's log while text streams: one `text.delta` that is not in `events` yet. */
  tails: { thread: string; seq: number; run: number; json: string };
  history: { thread: string; n: number; json: string };
  /**
   * What answers are checked against. `cite` is null for the user's own words.
   * With `inflated_bytes`, `json` is a string: the JSON, deflated and in base64.
   */
  evidence: {
    thread: string;
    seq: number;
    cite: number | null;
    json: string;
    inflated_bytes?: number | null;
  };
  commands: { thread: string; id: string; digest: string; seq: number };
  /** `kept` is stored before the change, under its attempt's `key`; `done` (input and output) after it. */
  undo: {
    thread: string;
    step: string;
    run: string;
    key: string;
    kept: string | null;
    done: string | null;
    expires_at: number;
  };
  runs: {
    thread: string;
    run: number;
    site: string;
    agent: string;
    user_id: string;
    started_at: number;
    ended_at: number | null;
    goal: string;
    search: string;
    status: string;
    trust: string | null;
    rating: string | null;
    failed: string;
  };
  /** Open approvals that staff decide. */
  inbox: {
    thread: string;
    approval: string;
    site: string;
    agent: string;
    role: string;
    user_id: string;
    requested_at: number;
    json: string;
  };
  audit: {
    n: number;
    at: number;
    site: string;
    action: string;
    thread: string | null;
    json: string;
    prev: string;
    hash: string;
  };
  /** One row: the end of the chain. */
  audit_head: { id: number; n: number; hash: string };
  tallies: {
    site: string;
    grain: string;
    period: number;
    agent: string;
    tool: string;
    name: string;
    amount: number;
  };
  /** An upload has no thread, and expires, until it is sent. `data` is base64, or for text a JSON string. */
  files: {
    id: string;
    site: string;
    user_id: string;
    thread: string | null;
    name: string;
    type: string;
    size: number;
    expires_at: number | null;
    data: string;
  };
  /** The tools that a user's own computer lends. */
  bridges: { site: string; user_id: string; json: string; seen_at: number };
  /** `state` is the row's own, and `json` holds its input, result and log. */
  batch_rows: { thread: string; step: string; n: number; state: string; json: string };
  /** A site, sitemap, folder or set of short answers of one agent, and where its reading stands. */
  knowledge_sources: {
    id: string;
    /** Rises in each transaction that changes its passages. */
    version: number;
    /** When an instance last had it in its config or content. One that none has for long is deleted. */
    wanted_at: number;
    due_at: number;
    holder: string | null;
    held_until: number;
    /** Of the reading that is under way, or was cut off. */
    started_at: number | null;
    read_at: number | null;
    done: number;
    total: number;
    problem: string | null;
    /** How many readings in a row have failed. */
    failures: number;
    /** Until when an instance is embedding its passages. */
    embedding_until?: number | null;
  };
  /** `key` is a hash of the model's name and the text. `vector` is base64, of one byte for each dimension. */
  knowledge_vectors: { source: string; key: string; vector: string };
  /** `digest` changes with the page's passages, and is null if it has none. `json` is what spares the next reading work. */
  knowledge_pages: {
    source: string;
    url: string;
    state: 'read' | 'skipped' | 'failed';
    cause: string | null;
    title: string;
    digest: string | null;
    checked_at: number;
    json: string;
  };
  knowledge_passages: {
    source: string;
    url: string;
    n: number;
    title: string;
    heading: string;
    anchor: string;
    text: string;
  };
  /** A run that searched. `found` lists its results until the answer is known; a row that stays was in vain. */
  knowledge_searches: {
    thread: string;
    run: number;
    site: string;
    agent: string;
    query: string;
    at: number;
    found: string | null;
  };
  /** What editors wrote. Version 0 is the draft, whose `revision` rises with each change, and the highest is live. */
  contents: {
    site: string;
    agent: string;
    version: number;
    revision: number;
    /** The version that this one brought back. */
    restored: number | null;
    author: string | null;
    author_name: string | null;
    saved_at: number;
    json: string;
  };
  /** A question that was left for a person. `json` holds it and the contact. */
  handovers: {
    id: string;
    thread: string;
    run: string;
    site: string;
    agent: string;
    created_at: number;
    done: 0 | 1;
    done_at?: number | null;
    done_by?: string | null;
    json: string;
    conversation: string | null;
  };
  /** A webhook, under the id of its hand-over or approval. Its `body` is emptied once it is delivered. */
  deliveries: {
    id: string;
    thread: string;
    agent: string;
    /** The agent's field that names the receiver. */
    topic: string;
    state: 'pending' | 'delivered' | 'refused';
    attempts: number;
    next_at: number;
    /** Until then, an instance is sending it. */
    held_until: number;
    cause?: string | null;
    body: string;
  };
  /** The `n`th request of a turn to a model. What it held is in `prompt_pieces`. */
  model_calls: { thread: string; run: number; ticket: number; started_at: number; n: number; json: string };
  /** Instructions, lists of tools, messages and lists of messages, each once in a thread. */
  prompt_pieces: { thread: string; digest: string; json: string };
  counters: { scope: string; amount: number; resets_at: number };
  settings: { name: string; value: string };
}

/** The core's tables whose rows belong to one thread and go with it. */
export const threadTables = [
  'work',
  'events',
  'tails',
  'history',
  'evidence',
  'commands',
  'undo',
  'runs',
  'inbox',
  'files',
] as const;

/** Their rows are erased by the extension that keeps them, and scrubbed with the rest. */
export const extensionTables = [
  'model_calls',
  'prompt_pieces',
  'contents',
  'batch_rows',
  'bridges',
  'handovers',
  'deliveries',
  'knowledge_searches',
] as const;
