import { queuedMessages } from '@agent-run/protocol';
import type { ToolContext } from '../../config/types.ts';
import type { Draft } from '../../threads/draft.ts';
import { contextFor, type ExtensionContext, type ExtensionLookup } from '../../tools/context.ts';
import type { ReadyTool } from '../../tools/tool.ts';
import { UndoKeeper } from '../../tools/undo-store.ts';
import type { Unclocked } from '../../util/deadline.ts';
import { digest, toJson } from '../../util/json.ts';
import { storedCall, type StepCall } from './calls.ts';
import { showsExtras } from './outcome.ts';
import { Reporter } from './reporter.ts';
import { askLive, runOnClient } from './requests.ts';
import { lookupOf, type TaskContext } from './task.ts';
import { makeUndoable } from './undo.ts';

export const idempotencyKeyOf = (thread: string, step: string, input: unknown): string =>
  digest([thread, step, input]);

/** What a tool can do while its step runs. */
export class RunningStep {
  readonly lookup: ExtensionLookup;
  readonly reporter: Reporter;
  readonly undoData: UndoKeeper;
  readonly #task: TaskContext;
  /** It follows the checkpoints, so that a further try starts from the last. */
  readonly #call: StepCall;
  readonly #tool: ReadyTool;
  readonly #idempotencyKey: string;

  constructor(task: TaskContext, call: StepCall, tool: ReadyTool) {
    this.#task = task;
    this.#call = call;
    this.#tool = tool;
    this.#idempotencyKey = idempotencyKeyOf(task.thread, call.step, call.input);
    this.lookup = lookupOf(task, call.step);
    this.reporter = new Reporter(task, task.run, call.step);
    this.undoData = new UndoKeeper(this.lookup, this.#idempotencyKey);
  }

  /** Whether this is a write, and the model has yet to read a message. */
  async hasUnread(): Promise<boolean> {
    const { run } = (await this.#task.services.threads.watch(this.#task.thread)) ?? {};
    return !!run && !!this.#call.write && queuedMessages(run).length > 0;
  }

  /** For one try. */
  contextOf(signal: AbortSignal, unclocked: Unclocked): ToolContext {
    const [task, call, tool] = [this.#task, this.#call, this.#tool];
    const { lookup, reporter, undoData } = this;
    const withExtras = showsExtras(task, tool);
    let questions: Promise<unknown> = Promise.resolve();
    const store = (decide: (draft: Draft) => void): Promise<void> =>
      task.change((draft) => {
        signal.throwIfAborted();
        draft.durable = !!call.write;
        decide(draft);
      });

    const whole: ExtensionContext = {
      ...lookup,
      signal,
      idempotencyKey: this.#idempotencyKey,
      state: call.state,
      reply: call.reply,
      threadState: new Map(task.work.lasting).get(tool.name),
      progress: (progress) => reporter.progress(withExtras ? progress : { ...progress, image: undefined }),
      stream: withExtras ? (text) => reporter.stream(task.hide(text)) : () => {},
      // One at a time, since a step has one open question.
      ask: (question) =>
        unclocked((questions = questions.catch(() => {}).then(() => askLive(task, call, signal, question)))),
      runOnClient: (client) => runOnClient(task, call, signal, client, unclocked),
      async interruption() {
        const { run } = (await task.services.threads.watch(task.thread)) ?? {};
        return run?.pause
          ? 'pause'
          : run && call.write && queuedMessages(run).length > 0
            ? 'message'
            : undefined;
      },
      keepForUndo: async (kept) =>
        tool.definition.undo &&
        store((draft) => draft.writes.push(...undoData.keep(kept, signal, tool.definition.timeoutMs))),
      offerUndo: () =>
        store((draft) => {
          const until = makeUndoable(draft, lookup, call.input, 'null');
          draft.emit({ type: 'step.undoable', step: call.step, until });
        }),
      async checkpoint(state, threadState) {
        const saved = {
          state: (JSON.parse(toJson(state)) as unknown) ?? undefined,
          reply: undefined,
          cancels: !!tool.cancel,
        };
        await store((draft) => {
          Object.assign(storedCall(draft, call), saved);
          if (threadState) draft.work.lasting = [...new Map(draft.work.lasting).set(tool.name, threadState)];
        });
        Object.assign(call, saved);
      },
    };
    return contextFor(whole);
  }
}
