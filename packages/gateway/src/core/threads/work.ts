import type { Fault } from '@agent-run/protocol';
import type { User } from '../config/types.ts';
import type { UserPart } from '../models/types.ts';
import type { Client } from '../tools/context.ts';
import type { Shown } from '../tools/facts.ts';

/** A call's outcome, worded for the model. */
export interface Result {
  text: string;
  isError?: boolean;
}

/**
 * new → checking (authority, preview) → asked (a person decides) → cleared → starting → running → settled.
 * A tool that waits for a reply is `suspended`, and then cleared again.
 */
export type Phase =
  | 'new'
  | 'checking'
  | 'asked'
  | 'cleared'
  | 'starting'
  | 'running'
  | 'suspended'
  | 'settled';

/** One tool call of the model, in the latest run. */
export interface Call {
  id: string;
  tool: string;
  input: unknown;
  phase: Phase;
  /** Absent for built-in tools, and for calls that were turned down before they became a step. */
  step?: string;
  /** Writes wait for their turn. */
  write?: boolean;
  /** The agent's runner runs it. `fixed`: its input cannot be edited. */
  remote?: { fixed?: boolean };
  cite?: number;
  /** The open approval or question. */
  request?: string;
  /** The tool may have been entered, in this attempt. */
  entered?: boolean;
  /** The running tool's open question, or its open request to a client. */
  question?: string;
  clientCall?: Omit<Client, 'gone'> & { request: string; claimed?: boolean };
  reply?: { value: unknown; error?: string };
  /** The tool's last checkpoint, and whether it wants to hear of a Stop. */
  state?: unknown;
  cancels?: boolean;
  /** While the tool rests between pieces of work: how the step ends if it never goes on. */
  soFar?: Fault;
  /** Names the task that works on the call. A task whose ticket is gone can store nothing. */
  ticket?: number;
  /** Kept until it is in the history. */
  result?: Result;
  /** The history holds a result for it, so a later one goes in as a note. */
  told?: boolean;
  /** The model's own input, when a person changed it. */
  original?: unknown;
  editedByStaff?: boolean;
  /** What its latest approval showed, which must still hold when it starts. `since` is when it began to wait. */
  shown?: Shown & { since: number };
  /** Why its next approval is not its first, and which one that follows. */
  again?: { why: 'edited' | 'changed' | 'held'; replaces?: string; byStaff?: boolean };
  /** A person has approved it. If it then gives way to a message, the same call again only needs confirming. */
  approved?: boolean;
  /** Staff's approval, which a held call hands on to the one that repeats it. */
  grant?: { role: string; until: number };
  /** It was closed so that the model could think again, which is no verdict on it. */
  gaveWay?: boolean;
  /** Needs an approval whatever the tool says. */
  mustAsk?: boolean;
  /** A service has answered 401, and the call has waited for a new credential. */
  wasRefused?: boolean;
  /** The failure that a retry set out to mend, which stands again if the retry does not run. */
  before?: Fault;
}

export interface Cancellation {
  ticket: number;
  tool: string;
  state: unknown;
  step?: string;
  run?: string;
}

export interface Undo {
  step: string;
  tool: string;
  run: string;
  runStartedAt: number;
  cite?: number;
  ticket?: number;
  /** The tool's undo may have been entered. */
  entered?: boolean;
  /** For an undo that the page carries out. */
  clientCall?: Call['clientCall'];
  reply?: Call['reply'];
  /** As for a call. */
  wasRefused?: boolean;
}

/** An undo that waits for staff. */
export interface UndoRequest {
  approval: string;
  approver: string;
  expiresAt: number;
  undo: Undo;
}

/** What the loop knows of a thread besides its events. Stored with every change, and never served. */
export interface Work {
  /** As of their latest command, so that a lost role counts. */
  user: User;
  /** For a visitor: a keyed digest of the address of that command. */
  address?: string;
  /**
   * Theirs too, while the thread can go on without them. It is `awaited` when it has run out, and `paused` says that the
   * run was paused for that alone.
   */
  credential?: { encrypted?: string; expiresAt?: number; awaited?: boolean; paused?: boolean };
  /** The last number given to each of these. */
  last: { step: number; cite: number; part: number; ticket: number; history: number };
  /** How many of the history's first messages no longer fit the model's window, and are not read any more. */
  outgrown?: number;
  /** Tools that the user has approved for the whole thread. */
  remembered: string[];
  /** For the model, after the results of its calls. */
  notes: (string | UserPart[])[];
  /** What the page supplied with messages that the model has yet to get. */
  contexts: { message: string; json: string }[];
  /** What the model has been told: the day on which the thread began, the latest day, and the context's digest. */
  told: { firstDay: string; day: string; context?: string };
  /** The trace of the latest command's request, as its headers. */
  caller?: Record<string, string>;
  /** The worker that has taken the open tasks. */
  holder?: string;
  /** In line, and done one at a time before anything else. */
  undos: Undo[];
  undoRequests?: UndoRequest[];
  /** Writes of unknown outcome that the model may yet repeat, with the digest of their tool and input. */
  unknownWrites?: {
    call: string;
    step: string;
    /** The model has since called other writes instead. */
    passedOver?: boolean;
  }[];
  cancellations: Cancellation[];
  /** The reader's language, as of the latest message. */
  locale?: string;
  /** The latest runs whose answers rest on results of earlier runs, with those results' numbers. */
  resting?: { run: string; cites: number[] }[];
  /** The page tools that came with the latest message. */
  pageTools: string[];
  /** Of an agent's many tools, those that the model has searched for or called. */
  found?: string[];
  /** Each tool's `threadState`. */
  lasting: [string, string][];
  run: RunWork;
}

/** `call` is the digest of its tool and input, where it is known to have taken effect. */
export interface EarlierWrite {
  step: string;
  call?: string;
}

export interface RunWork {
  /** Where the goal stands in the history, so that it is kept when a long thread is cut. */
  goalAt?: number;
  calls: Call[];
  round: number;
  /** The steps in the longest plan that the model has made. */
  longestPlan?: number;
  /**
   * What has come since the model's last turn: the ids of the user's messages, and the latest result's number. `note`
   * goes before those messages to an agent that does not read the history.
   */
  news?: { messages: string[]; cite?: number; note?: string };
  /** The model call under way. `last` says why it may call no more tools. */
  turn?: {
    ticket: number;
    last?: 'rounds' | 'loop' | 'stopped';
    /** Set once it must not be made again: the run then ends with this. */
    ifCutOff?: Fault;
  };
  /** For a runner: what the page supplied with the latest message. */
  context?: string;
  /** The user stopped the run and then retried a step, which starts nothing else. */
  answerOnly?: boolean;
  /** The answer to a run that has changed something is being written again, so no write may run. */
  rewriting?: boolean;
  /** The seq at which the run was last reopened. */
  reopenedSeq?: number;
  /** What was changed before the run was reopened, or for the message that its goal is an edit of. */
  earlierWrites?: EarlierWrite[];
  /** Steps that the user has accepted in a review. */
  accepted: string[];
  /** How often each call has given each result, by digest. */
  repeats: Record<string, number>;
  /** Tools whose last input was invalid, which the model has yet to correct. */
  invalid: string[];
  /** The figures that the model has typed into components, as Markdown. */
  claims: string[];
  /** Workers lost since the run last made progress. */
  crashes: number;
  /** The ticket of the task that is blamed if its worker is lost too. */
  suspect?: number;
}

export const newRunWork = (): RunWork => ({
  calls: [],
  round: 0,
  accepted: [],
  repeats: {},
  invalid: [],
  claims: [],
  crashes: 0,
});

/** A holder is named `INSTANCE/WORKER`. */
export const instanceOf = (holder: string): string => holder.split('/', 1)[0] as string;

export const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10);

export function newWork(user: User): Work {
  return {
    user,
    last: { step: 0, cite: 0, part: 0, ticket: 0, history: 0 },
    remembered: [],
    notes: [],
    contexts: [],
    told: { firstDay: dayOf(Date.now()), day: dayOf(Date.now()) },
    undos: [],
    cancellations: [],
    pageTools: [],
    lasting: [],
    run: newRunWork(),
  };
}

export function parseWork(json: string): Work {
  const work = JSON.parse(json) as Work;
  // Formats 1 and 2 have none.
  work.user.claims ??= {};
  return work;
}

export type Task = { ticket: number } & (
  | { kind: 'turn' }
  | { kind: 'undo'; undo: Undo }
  | { kind: 'cancel'; cancellation: Cancellation }
  | { kind: 'check' | 'execute'; call: Call }
);

/** What a worker should be doing now. */
export function tasksOf({ run, undos: [undo], cancellations }: Work): Task[] {
  const tasks: Task[] = run.turn ? [{ kind: 'turn', ticket: run.turn.ticket }] : [];
  if (undo?.ticket) tasks.push({ kind: 'undo', ticket: undo.ticket, undo });
  for (const cancellation of cancellations)
    tasks.push({ kind: 'cancel', ticket: cancellation.ticket, cancellation });
  for (const call of run.calls) {
    if (call.ticket)
      tasks.push({ kind: call.phase === 'checking' ? 'check' : 'execute', ticket: call.ticket, call });
  }
  return tasks;
}
