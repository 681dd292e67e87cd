// The replies of `/v1/admin`.
import type { Delivery } from './handover.ts';
import type { Approval, Step } from './state.ts';
import type { Status } from './status.ts';
import type { Trust } from './trust.ts';

/** `GET /v1/admin/me`: for everyone who may use the console. */
export interface Staff {
  user: string;
  /** The token's `name`, or else `user`. */
  name: string;
  site: string;
  operator: boolean;
  /** The caller's roles that have screens in the console, such as `operator` and `editor`. */
  roles: string[];
  /** The caller's roles that some tool names as its `approver`. */
  approverRoles: string[];
  agents: { id: string; title?: string; tools: string[] }[];
}

/** `value` is `count / of`, or null when `of` is 0. */
export interface Rate {
  value: number | null;
  count: number;
  of: number;
}

/** In milliseconds. `value` is the exact mean; the percentiles are read off a histogram. */
export interface Duration {
  value: number | null;
  p50: number | null;
  p95: number | null;
  count: number;
}

/** In US dollars. `usd` is null if the price of any call is unknown, and `known` is then the sum of the others. */
export interface Cost {
  usd: number | null;
  known: number;
}

export interface Measures {
  runCompletionRate: Rate;
  approvalRate: Rate;
  toolFailureRate: Rate;
  rollbackRate: Rate;
  userInterventionRate: Rate;
  timeToFirstProgress: Duration;
  timeToCompletion: Duration;
  unsafeActionBlockedRate: Rate;
  toolDuration: Duration;
  runs: number;
  /** Further attempts: the gateway's own at tools and models, and those that users asked for. */
  retries: { tool: number; model: number; user: number };
  tokens: number;
  feedback: { up: number; down: number };
}

/**
 * `GET /v1/admin/measures?from=MS&to=MS&agent=&tool=`; by default the last 30 days. All of a run counts in the period in
 * which it started. `tool` narrows only the measures that are about tools.
 */
export interface MeasuresReport {
  /** Widened to whole steps. */
  from: number;
  to: number;
  /** Hours for up to three days, else UTC days. */
  step: 'hour' | 'day';
  total: { cost: Cost } & Measures;
  /** One for each step, empty ones too. */
  series: ({ at: number; cost: Cost } & Measures)[];
  agents: ({ agent: string; cost: Cost } & Measures)[];
  tools: ({ agent: string; tool: string } & Measures)[];
  /** The most used first. */
  models: ({ cost: Cost } & ModelUsage)[];
}

/** Tokens. `input` includes `cachedInput` and `cacheWrite`, and `output` includes `reasoning`. */
export interface ModelUsage {
  model: string;
  input: number;
  cachedInput: number;
  /** Written to the provider's cache, where that is counted. */
  cacheWrite?: number;
  output: number;
  reasoning: number;
}

export interface RunSummary {
  thread: string;
  run: string;
  agent: string;
  user: string;
  /** Its start only. */
  goal: string;
  startedAt: number;
  endedAt?: number;
  status: Status;
  /** The role whose approval the run waits for. */
  waitsFor?: string;
  trust?: Trust;
  rating?: 'up' | 'down';
  /** What the user wrote with the rating. */
  comment?: string;
  /** The code of the error that ended it. */
  error?: string;
  cost: Cost;
  /** The tools that failed in it. */
  failed: string[];
}

/**
 * `GET /v1/admin/runs?q=&agent=&status=&trust=&rating=&error=&failed=TOOL&cursor=&limit=`, newest first. `q` looks in the goal, the user and the
 * thread's id. `GET /v1/admin/threads/:thread/runs/:run/events` replays one, as NDJSON.
 */
export interface RunList {
  runs: RunSummary[];
  next?: string;
}

export interface InboxItem {
  thread: string;
  run: string;
  agent: string;
  /** Who the agent is working for. */
  user: string;
  tool: string;
  label: string;
  source?: Step['source'];
  requestedAt: number;
  approval: Approval;
  /** For the approval of an undo: what that will do, if the tool says. */
  undoLabel?: string;
  /** What the user has written since, oldest first: the latest 20 messages. */
  messages?: { id: string; text: string }[];
  /** Of its announcement, if the agent has an `approvalWebhook`. */
  delivery?: Delivery;
}

/** `GET /v1/admin/approvals?cursor=`, oldest first. Decide with `approve` or `reject` on the thread's own command route. */
export interface Inbox {
  approvals: InboxItem[];
  next?: string;
}
