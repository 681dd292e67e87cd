import { apply, emptyThread, type Command, type Run, type RunEvent, type Thread } from '@agent-run/protocol';
import type { LanguageModelV4Prompt } from '@ai-sdk/provider';

export const thread = 'thread-of-the-schedule';

/** A fault that the schedule caused. Any other error is the gateway's own. */
export class Injected extends Error {}

export interface Sent {
  command: Command;
  /** The `seq` of each acceptance. */
  replies: number[];
}

/** The tool's own code was entered. */
export interface Entry {
  tool: string;
  input: unknown;
  key: string;
  /** The last event that was stored by then. */
  seq: number;
}

/** What happened in a schedule, as seen from outside the loop. */
export class Record {
  /** Every event as it was first stored, before any folding. */
  readonly events: RunEvent[] = [];
  state: Thread = emptyThread;
  readonly sent: Sent[] = [];
  readonly entries: Entry[] = [];
  readonly undos: Omit<Entry, 'key'>[] = [];
  readonly prompts: LanguageModelV4Prompt[] = [];
  /** The whole text of each reply that the model set out to give. */
  readonly texts: string[] = [];
  /** What went wrong where nobody could throw. */
  readonly surprises: unknown[] = [];

  get run(): Run | undefined {
    return this.state.runs.at(-1);
  }

  add(event: RunEvent): void {
    this.events.push(event);
    this.state = apply(this.state, event);
  }
}
