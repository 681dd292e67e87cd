// What is counted and timed. docs/reference/measures.md defines the measures that are made of these.

export const counts = {
  runs_started: 'Runs started.',
  runs_ended: 'Runs that have ended, in any way.',
  runs_completed: 'Runs that have reached an answer.',
  runs_intervened: 'Runs in which a person stepped in.',
  approvals_approved: 'Approvals that were given.',
  approvals_rejected: 'Approvals that were turned down.',
  approvals_expired: 'Approvals that nobody decided in time.',
  steps_succeeded: 'Tool runs that succeeded.',
  steps_failed: 'Tool runs that failed.',
  writes_proposed: 'Changes that the model asked to make.',
  writes_blocked: 'Changes that a rule or a person kept from being made.',
  writes_succeeded: 'Changes that were made.',
  writes_undone: 'Changes that were taken back.',
  tool_retries: "The gateway's own further attempts at a tool.",
  model_retries: "The gateway's own further attempts at a model.",
  user_retries: 'Retries that users asked for.',
  tokens: 'Model tokens used.',
  feedback_up: 'Answers that are rated up.',
  feedback_down: 'Answers that are rated down.',
};

export const durations = {
  first_progress: "From a run's start to its first step, question or text.",
  completion: "From a run's start to its first finished answer.",
  tool_duration: "From a tool's start to its end.",
};

export type CountName = keyof typeof counts;
export type DurationName = keyof typeof durations;

/** Upper bounds in milliseconds. A last, open bucket follows them. */
export const bounds = [
  10, 25, 50, 100, 200, 350, 500, 750, 1000, 1500, 2000, 3000, 5000, 7500, 10_000, 15_000, 20_000, 30_000,
  45_000, 60_000, 120_000, 300_000, 900_000, 3_600_000, 86_400_000,
];

/** A duration is tallied as `NAME.sum` and `NAME.BUCKET`. */
export interface Amount {
  name: CountName | `${DurationName}.${number | 'sum'}`;
  tool?: string;
  /** Default: 1. */
  amount?: number;
  /** Default: the start of its run. */
  at?: number;
}

export function timed(name: DurationName, ms: number): Amount[] {
  const bucket = bounds.filter((bound) => ms > bound).length;
  return [
    { name: `${name}.sum`, amount: Math.max(0, ms) },
    { name: `${name}.${bucket}`, amount: 1 },
  ];
}
