// What an extension's tool can give besides a plain output.
import type { Fault, FieldsOf, View } from '@agent-run/protocol';
import type { Image } from '../config/types.ts';

/** Returned by `run`, to free the worker until the question is answered or else the pause is over. `run` is then called again. */
export class Suspension {
  readonly question?: Omit<FieldsOf<'question.asked'>, 'request' | 'step'>;
  /** It waits for nobody: the thread's next worker goes on at once. */
  readonly handsOver: boolean;
  /** For a tool that rests between pieces of work: how the step ends if it never goes on. A message then holds the rest. */
  readonly soFar?: Fault;

  constructor(
    question?: Suspension['question'],
    { handsOver = false, soFar }: { handsOver?: boolean; soFar?: Fault } = {},
  ) {
    this.question = question;
    this.handsOver = handsOver;
    this.soFar = soFar;
  }
}

export interface Extras {
  /** Shown on the card, and to the model. */
  images?: Image[];
  /** This call cannot be undone, though its tool has an undo. */
  irreversible?: boolean;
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
