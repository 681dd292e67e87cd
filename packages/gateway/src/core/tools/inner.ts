// What the gateway's own kinds of tool can do beyond a config's. They still pass through the one step pipeline.
import type { FieldsOf, View } from '@agent-run/protocol';
import type { Image, LookupContext, ToolContext } from '../config/types.ts';
import type { Services } from '../runs/services.ts';
import type { Draft } from '../threads/draft.ts';

export interface Place {
  services: Services;
  thread: string;
  run: string;
  step: string;
  /** Changes the thread. Rejects, storing nothing, once the task is no longer wanted. */
  change: <Result>(decide: (draft: Draft) => Result) => Promise<Result>;
}

/** The context of `preview` and of `undo.run`. */
export type InnerLookup = LookupContext & Pick<InnerContext, 'place' | 'progress' | 'guard'>;

export interface InnerContext extends ToolContext {
  place: Place;
  /** Wraps each further call that changes the world: an instance that froze may have lost the run. */
  guard: <Result>(enter: () => Promise<Result>) => Promise<Result>;
  /** The last checkpoint. It outlasts a suspension, a restart and a retry. */
  state: any;
  /** The person's reply, on the run that follows a suspension with a question, until the next checkpoint. */
  reply?: { value: unknown };
  /** What this tool's steps keep for each other in the thread. */
  lasting?: string;
  /** Stores where the work stands; null forgets it. A `resumable` tool that has a checkpoint is run again after a restart. */
  checkpoint: (state: unknown, lasting?: string) => Promise<void>;
  /** Sets the text that the step shows while it runs. */
  stream: (text: string) => void;
  /** Whether the person has asked for a pause, in which case a long tool should suspend. */
  isPausing: () => Promise<boolean>;
  /** Whether the gateway is closing, in which case a long tool should hand over. */
  isLeaving: () => boolean;
  /** Has the page or the bridge run this call, once, and gives its result. */
  runOnClient: (from: 'page' | 'bridge') => Promise<unknown>;
  /** Makes the step undoable from now on, even if it then fails: some of its work is done. */
  offerUndo: () => Promise<void>;
}

/** Returned by `run`, to free the worker until the question is answered or else the pause is over. `run` is then called again. */
export class Suspension {
  readonly question?: Omit<FieldsOf<'question.asked'>, 'request' | 'step'>;
  /** It waits for nobody: the thread's next worker goes on at once. */
  readonly handsOver: boolean;

  constructor(question?: Suspension['question'], { handsOver = false } = {}) {
    this.question = question;
    this.handsOver = handsOver;
  }
}

export interface Extras {
  /** Shown on the card, and to the model. */
  images?: Image[];
  views?: View[];
  /** Markdown that holds the figures which the model typed into a view. They are checked like the answer's. */
  claims?: string;
}

/** Returned by `run`, when there is more than an output. */
export class Rich {
  readonly output: unknown;
  readonly extras: Extras;

  constructor(output: unknown, extras: Extras) {
    this.output = output;
    this.extras = extras;
  }
}

/** Thrown before anything is done, when the input is wrong in a way that its schema cannot say. The model corrects it out of sight. */
export class InputError extends Error {
  override name = 'InputError';
}
