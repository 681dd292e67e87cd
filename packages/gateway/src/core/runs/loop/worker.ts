import type { ReadyAgent } from '../../settings/settings.ts';
import { Refusal } from '../../util/errors.ts';
import { hidingLog } from '../../util/log.ts';
import type { Observer, Perform } from '../observers.ts';
import type { Services } from '../services.ts';
import { Outage } from '../../store/outage.ts';
import type { Draft, ThreadState } from '../../threads/draft.ts';
import { tasksOf, type Task } from '../../threads/work.ts';
import { asItIs } from '../../tools/context.ts';
import { containStrays } from '../../tools/strays.ts';
import { advance } from './advance.ts';
import type { StepCall } from './calls.ts';
import { cancelWork } from './cancel.ts';
import { checkCall } from './check.ts';
import { executeCall } from './execute.ts';
import { newHolder, type Lease } from './lease.ts';
import { reclaim, recover } from './recover.ts';
import { performWithCare } from './suspects.ts';
import type { TaskContext } from './task.ts';
import { runTurn } from './turn.ts';

class Unwanted extends Error {
  override name = 'AbortError';
}

function perform(context: TaskContext, task: Task, state: ThreadState): Promise<void> {
  const needsCredential =
    task.kind !== 'turn' || context.agent.toolSources.some((source) => source.needsCredential);
  const wait = needsCredential && context.waitInstead();
  if (wait) return context.change(wait);
  if (task.kind === 'turn') return context.agent.runner?.takeTurn(context) ?? runTurn(context, state);
  if (task.kind === 'undo')
    return import('./execute-undo.ts').then(({ executeUndo }) => executeUndo(context, task.undo));
  if (task.kind === 'cancel') return cancelWork(context, task.cancellation);
  return (task.kind === 'check' ? checkCall : executeCall)(context, task.call as StepCall);
}

function toolOf(task: Task): string | undefined {
  if (task.kind === 'turn') return undefined;
  return (task.kind === 'undo' ? task.undo : task.kind === 'cancel' ? task.cancellation : task.call).tool;
}

/**
 * Does one thread's tasks, for as long as it has any. It decides nothing: it starts the tasks that the stored work
 * names and aborts those that it no longer names, which is how Stop, skip and take-over all reach a running tool.
 */
export class Worker {
  readonly id: string;
  readonly #services: Services;
  readonly #thread: string;
  readonly #lease: Lease;
  readonly #running = new Map<number, AbortController>();
  /** The work of tools, until it has ended, which may be a moment after it was aborted. */
  readonly #tools = new Map<AbortSignal, Promise<unknown>>();
  #nudge = Promise.withResolvers<void>();
  #mode: 'working' | 'draining' | 'leaving' = 'working';
  #failure?: { error: unknown };
  #observers: Observer[] = [];
  #state?: ThreadState;

  constructor(services: Services, thread: string, lease: Lease) {
    this.#lease = lease;
    this.id = newHolder(lease);
    this.#services = services;
    this.#thread = thread;
  }

  /** The thread has changed. */
  nudge(): void {
    this.#nudge.resolve();
  }

  /** Starts nothing more, and hands the rest back when what is running has ended, or at once if `now`. */
  drain(now = false): void {
    this.#mode = now ? 'leaving' : 'draining';
    this.nudge();
  }

  /** Resolves to false if it failed, and the thread needs another worker. */
  async run(): Promise<boolean> {
    const { threads, settings } = this.#services;
    try {
      await threads.hold(this.#thread, () => this.#work());
      return true;
    } catch (error) {
      // A refusal means that the thread was erased. Anything else is tried again as a crash would be.
      if (error instanceof Refusal) return error.status === 404;
      settings.log('error', 'A run was interrupted.', { thread: this.#thread, error });
      return false;
    } finally {
      for (const controller of this.#running.values()) controller.abort(new Unwanted());
      for (const observer of this.#observers) observer.end?.(this.#state);
    }
  }

  #agent({ row }: ThreadState): ReadyAgent | undefined {
    return this.#services.settings.agents.get(row.agent);
  }

  /** Resolves to false if a living instance holds the thread. */
  async #claim(): Promise<boolean> {
    const { threads } = this.#services;
    const former = (await threads.watch(this.#thread))?.work.holder;
    if (former === this.id) return true;
    if (former && (await threads.retryOnOutage(() => this.#lease.isHeldElsewhere(former)))) return false;
    await threads.changeWithRetry(this.#thread, (draft) => {
      // Another instance has just taken it.
      if (draft.peek.holder && draft.peek.holder !== former) return;
      const agent = this.#agent(draft.base);
      if (draft.peek.holder) recover(draft, agent);
      advance(draft, agent);
      if (draft.changedWork) draft.work.holder = this.id;
    });
    return true;
  }

  async #work(): Promise<void> {
    const { threads, observations } = this.#services;
    if (!(await this.#claim())) return;
    this.#observers = await Promise.all(observations.flatMap((each) => each.worker() ?? []));
    for (;;) {
      this.#nudge = Promise.withResolvers();
      const state = (this.#state = await threads.watch(this.#thread));
      // The run is not to blame, so this does not count as a crash.
      if (this.#failure?.error instanceof Outage) return this.#handBack();
      if (this.#failure) throw this.#failure.error;
      const tasks = state ? tasksOf(state.work) : [];
      if (!state || tasks.length === 0) return;
      if (!state.work.holder) {
        await threads.changeWithRetry(this.#thread, (draft) => (draft.work.holder ??= this.id));
        continue;
      }
      if (state.work.holder !== this.id) return;

      for (const [ticket, controller] of this.#running) {
        if (tasks.some((task) => task.ticket === ticket)) continue;
        controller.abort(new Unwanted());
        this.#running.delete(ticket);
      }
      if (this.#mode === 'working') for (const task of tasks) this.#start(task, state);
      else if (this.#mode === 'leaving' || this.#running.size === 0) return this.#handBack();
      await this.#nudge.promise;
    }
  }

  #handBack(): Promise<void> {
    return this.#services.threads.changeWithRetry(this.#thread, (draft) => {
      if (draft.peek.holder !== this.id) return;
      reclaim(draft, this.#agent(draft.base));
      advance(draft, this.#agent(draft.base));
    });
  }

  #start(task: Task, state: ThreadState): void {
    const { ticket } = task;
    const agent = this.#agent(state);
    if (this.#running.has(ticket) || !agent) return;
    const services = this.#services;
    const thread = this.#thread;
    const controller = new AbortController();
    this.#running.set(ticket, controller);

    const fenced = <Result>(draft: Draft, decide: (draft: Draft) => Result): Result => {
      const wanted =
        draft.peek.holder === this.id && tasksOf(draft.peek).some((open) => open.ticket === ticket);
      if (!wanted) {
        controller.abort(new Unwanted());
        this.nudge();
      }
      controller.signal.throwIfAborted();
      const result = decide(draft);
      if (draft.changedWork) {
        advance(draft, agent);
        this.nudge();
      }
      return result;
    };
    const held = services.credentials?.open(state.work);
    const { credential, hide = asItIs } = held ?? {};
    const context: TaskContext = {
      services,
      thread,
      agent,
      run: state.run?.id ?? '',
      work: state.work,
      user: state.work.user,
      credential,
      hide,
      waitInstead: (failure) => held?.waitInstead(task, failure),
      signal: controller.signal,
      log: hidingLog(services.settings.log, hide, { thread, run: state.run?.id, agent: agent.id }),
      isLeaving: () => this.#mode !== 'working' || !!held?.hasRunOut(),
      guard: (enter) => this.#lease.guard(controller.signal, enter),
      change: (decide) => services.threads.changeWithRetry(thread, (draft) => fenced(draft, decide)),
    };

    // What is cancelled first stores what it knows of its work.
    const aborted = [...this.#tools].flatMap(([signal, ended]) => (signal.aborted ? ended : []));
    const observed = this.#observers.reduceRight<Perform>(
      (inner, observer) => (given) => observer.task(given, task, inner),
      ({ change, onAttempt }) => perform({ ...context, change, onAttempt }, task, state),
    );
    const start = (): Promise<void> =>
      performWithCare(context, task, () =>
        containStrays({ log: context.log, tool: toolOf(task) }, () => observed(context)),
      );
    const done = (task.kind === 'cancel' ? Promise.all(aborted).then(start) : start())
      .catch((error: unknown) => {
        if (!controller.signal.aborted) this.#failure = { error };
      })
      .finally(() => {
        this.#running.delete(ticket);
        this.#tools.delete(controller.signal);
        this.nudge();
      });
    if (task.kind === 'execute' || task.kind === 'undo') this.#tools.set(controller.signal, done);
  }
}
