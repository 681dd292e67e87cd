import type { Fault } from '@agent-run/protocol';
import type { Draft } from '../../../core/threads/draft.ts';
import type { Ask, Backend, BackendCall, BackendEvent } from '../types.ts';
import { faultOf, withUnknownOutcome } from '../../../core/tools/faults.ts';
import { labelOf, type ReadyTool } from '../../../core/tools/tool.ts';
import { fail, type StepCall } from '../../../core/runs/loop/calls.ts';
import { succeedWith } from '../../../core/runs/loop/outcome.ts';
import type { TaskContext } from '../../../core/runs/loop/task.ts';
import { TurnStream } from '../../../core/runs/loop/turn-stream.ts';
import { TurnText } from '../../../core/runs/loop/turn-text.ts';
import { addCall, openCallOf, startCall } from './steps.ts';
import type { StoredTranscript } from './transcript.ts';

/** A request for approval comes just after its call, which must not be on record as started by then. */
const graceMs = 300;
const mostCalls = 500;

/** The backend's own words go to the log: they are often an exception's. */
export const failureOf = ({ write }: StepCall): Fault =>
  write ? withUnknownOutcome(faultOf(undefined)) : faultOf(undefined);

/** Stores one reply of a backend as it comes. */
export class Reply {
  readonly asks: Ask[] = [];
  /** The text since the last call. */
  text = '';
  readonly #context: TaskContext;
  readonly #backend: Backend;
  readonly #transcript: StoredTranscript;
  /** The calls that have no result yet, by the backend's id. One that was turned down has no step to end. */
  readonly #open: Map<string, StepCall | undefined>;
  #stream: TurnStream;
  #calls = 0;
  #grace?: NodeJS.Timeout;

  constructor(
    context: TaskContext,
    backend: Backend,
    transcript: StoredTranscript,
    open: Map<string, StepCall | undefined>,
  ) {
    this.#context = context;
    this.#backend = backend;
    this.#transcript = transcript;
    this.#open = open;
    this.#stream = this.#newStream();
  }

  async take(event: BackendEvent): Promise<void> {
    if (event.type === 'text') {
      const text = this.text ? event.text : event.text.trimStart();
      this.text += text;
      if (text) this.#stream.onText(text);
    } else if (event.type === 'ask') {
      clearTimeout(this.#grace);
      this.asks.push(event.ask);
    } else if (event.type === 'call') await this.#announce(event.call);
    else await this.#settle(event);
  }

  /** Gives the change that stores the text so far as a finished part. */
  async endPart(): Promise<(draft: Draft) => void> {
    clearTimeout(this.#grace);
    const [stream, text] = [this.#stream, this.text.toWellFormed()];
    await stream.stop();
    const save = this.#transcript.save(text);
    this.#stream = this.#newStream();
    this.text = '';
    return (draft) => {
      if (text) stream.finish(draft, text);
      save(draft);
    };
  }

  #newStream(): TurnStream {
    return new TurnStream(this.#context, new Map(), new TurnText(this.#context, false));
  }

  #toolOf({ tool: name, input, approved }: StepCall): ReadyTool {
    return this.#backend.toolOf({ name, input }, !!approved);
  }

  async #announce(given: BackendCall): Promise<void> {
    // A backend that goes on after a decision may name the call again.
    if (this.#open.has(given.id)) return;
    if (++this.#calls > mostCalls) throw new Error(`The backend made more than ${mostCalls} calls at once.`);
    const { change, log } = this.#context;
    const tool = this.#backend.toolOf(given, false);
    const label = labelOf(tool, given.input, log);
    const endPart = await this.endPart();
    const call = await change((draft) => {
      endPart(draft);
      return { ...addCall(draft, given, tool, label) };
    });
    this.#open.set(given.id, call);
    // If this cannot be stored, neither can what follows, which reports it.
    this.#grace = setTimeout(() => void change(this.#startOpen).catch(() => {}), graceMs);
  }

  readonly #startOpen = (draft: Draft): void => {
    for (const known of this.#open.values()) {
      const call = openCallOf(draft, known?.step);
      if (call?.entered) startCall(draft, call, this.#toolOf(call));
    }
  };

  async #settle(event: Extract<BackendEvent, { id: string }>): Promise<void> {
    const known = this.#open.get(event.id);
    this.#open.delete(event.id);
    if (!known) return;
    const { input } = known;
    const tool = this.#toolOf(known);
    const succeed =
      event.type === 'result' &&
      (await succeedWith(this.#context, known, { tool, input, value: input }, event.output));
    const save = this.#transcript.save();
    await this.#context.change((draft) => {
      save(draft);
      const call = openCallOf(draft, known.step);
      if (!call) return;
      startCall(draft, call, tool);
      if (succeed) succeed(draft);
      else fail(draft, call, failureOf(call));
    });
  }
}
