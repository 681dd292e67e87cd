import assert from 'node:assert/strict';
import {
  apply,
  emptyThread,
  type Command,
  type Run,
  type RunEvent,
  type Step,
  type Thread,
} from '@agent-run/protocol';
import type { LanguageModelV4Prompt } from '@ai-sdk/provider';

export const thread = 'thread-of-the-schedule';

/** A fault that the schedule caused. Any other error is the gateway's own. */
export class Injected extends Error {}

export interface Sent {
  command: Command;
  byStaff: boolean;
  /** The `seq` of each acceptance. */
  replies: number[];
}

/** The tool's own code was called. */
interface Visit {
  tool: string;
  n: number;
  /** A batch's row is `STEP/LINE`. */
  step: string;
  /** The last event that was stored by then. */
  seq: number;
}

export interface Entry extends Visit {
  key: string;
  at: number;
  /** The value that it found. */
  before: number;
  tookEffect?: boolean;
  /** Its gateway had stalled, and been replaced. */
  isLate: boolean;
}

export type Facts = { of: number; price: number } | undefined;

/** The inputs that an approval showed, each with its facts. */
export type Card = Map<number, Facts>;

export const isRow = (step: string): boolean => step.includes('/');
export const stepOfRow = (step: string): string => step.split('/')[0] as string;

/** What happened in a schedule, as seen from outside the loop. */
export class Record {
  /** Every event as it was first stored, before any folding. */
  readonly events: RunEvent[] = [];
  /** The state before each event, and after the last. */
  readonly states: Thread[] = [emptyThread];
  readonly sent: Sent[] = [];
  readonly cards = new Map<string, Card>();
  /** Calls of a `preview`. One that judges a command has no step. */
  readonly looks: (Omit<Visit, 'step'> & { step?: string; price: number })[] = [];
  readonly entries: Entry[] = [];
  readonly undos: (Visit & { kept?: Pick<Entry, 'n' | 'before'>; tookEffect: boolean })[] = [];
  readonly prompts: LanguageModelV4Prompt[] = [];
  /** The gateway that sent each. One that had stalled sends its own after those of its successors. */
  readonly senders = new Map<LanguageModelV4Prompt, object>();
  /** The whole text of each reply that the model set out to give. */
  readonly texts: string[] = [];
  /** What went wrong where nobody could throw. */
  readonly surprises: unknown[] = [];
  onEvent: (event: RunEvent) => void = () => {};

  get state(): Thread {
    return this.states.at(-1) as Thread;
  }

  get run(): Run | undefined {
    return this.state.runs.at(-1);
  }

  add(event: RunEvent): void {
    this.events.push(event);
    this.states.push(apply(this.state, event));
    this.onEvent(event);
  }

  /** The command whose first event this is. */
  sentAt(seq: number): Sent | undefined {
    return this.sent.find(({ replies }) => replies.includes(seq));
  }

  /** A run as it stood after this event, by default the latest. */
  runAt(seq: number, id?: string): Run {
    return this.#runsAt(seq).findLast((run) => !id || run.id === id) as Run;
  }

  stepAt(seq: number, id: string): Step {
    const step = this.#runsAt(seq)
      .flatMap(({ steps }) => steps)
      .find((one) => one.id === id);
    assert(step, `${id} is in no plan after event ${seq}.`);
    return step;
  }

  #runsAt(seq: number): Run[] {
    return this.states.findLast((state) => state.seq <= seq)?.runs ?? [];
  }
}
