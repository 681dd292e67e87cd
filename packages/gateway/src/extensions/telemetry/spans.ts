// A span cannot outlive its process, and a run can. So each stretch of work is an `invoke_agent` span of its own, and
// those after a wait or a restart are children of the first.
import { statusOf, trustOf, type Run, type RunEvent } from '@agent-run/protocol';
import {
  context as contexts,
  ROOT_CONTEXT,
  SpanKind,
  SpanStatusCode,
  trace,
  type Attributes,
  type Context,
  type Span,
} from '@opentelemetry/api';
import type { Attempt } from '../../core/models/types.ts';
import type { Observed, Observer, Perform } from '../../core/runs/observers.ts';
import type { ThreadState } from '../../core/threads/draft.ts';
import type { Task } from '../../core/threads/work.ts';
import {
  contentAttributes,
  modelAttributes,
  requestAttributes,
  responseAttributes,
  usageAttributes,
} from './attributes.ts';
import { carrierOf, spanIn, withOutgoing } from './propagation.ts';

declare module '../../core/threads/work.ts' {
  interface RunWork {
    /** The run's first span, as headers, under which it goes on after a wait. */
    trace?: Record<string, string>;
  }
}

const tracer = () => trace.getTracer('agent-run');
const hasContent = ({ services }: Observed): boolean => !!services.settings.config.telemetry?.content;

/** Only the code: an error's message can quote the conversation. */
function fail(span: Span, code: string | undefined): void {
  if (code) span.setAttribute('error.type', code).setStatus({ code: SpanStatusCode.ERROR });
}

/** One run's work in one worker. */
class Stretch {
  readonly id: string;
  readonly #span: Span;
  readonly #within: Context;
  readonly #about: Attributes;
  readonly #tasks: Promise<unknown>[] = [];
  readonly #used: Pick<Attempt, 'usage' | 'estimated'>[] = [];
  #run?: Run;

  constructor({ thread, run, agent, work }: Observed) {
    this.id = run;
    const [first, caller] = [spanIn(work.run.trace), spanIn(work.caller)];
    const parent = first ?? caller;
    this.#about = { 'gen_ai.conversation.id': thread, 'gen_ai.agent.name': agent.id, 'agent_run.run': run };
    this.#span = tracer().startSpan(
      `invoke_agent ${agent.id}`,
      {
        attributes: {
          'gen_ai.operation.name': 'invoke_agent',
          ...this.#about,
          'agent_run.resumed': first && true,
        },
        links: first && caller ? [{ context: caller }] : [],
      },
      parent ? trace.setSpanContext(ROOT_CONTEXT, parent) : ROOT_CONTEXT,
    );
    this.#within = trace.setSpan(ROOT_CONTEXT, this.#span);
  }

  task(given: Observed, task: Task, perform: Perform): Promise<void> {
    const events: RunEvent[] = [];
    const change: Observed['change'] = async (decide) => {
      let [run, emitted]: [Run | undefined, RunEvent[]] = [undefined, []];
      const result = await given.change((draft) => {
        const decided = decide(draft);
        // With a change that is made anyway.
        if (draft.changedWork && draft.run.id === this.id)
          draft.work.run.trace ??= carrierOf(this.#span.spanContext());
        [run, emitted] = [draft.runNamed(this.id), draft.events];
        return decided;
      });
      this.#run = run;
      if (task.kind !== 'turn')
        events.push(...emitted.filter(({ type }) => /\.(failed|finished)$/.test(type)));
      return result;
    };
    const context = { ...given, change };
    const done =
      task.kind === 'execute' || task.kind === 'undo'
        ? this.#tool(context, task, events, perform)
        : task.kind === 'turn' && context.agent.definition.model
          ? this.#turn(context, perform)
          : contexts.with(withOutgoing(this.#within), () => perform(context));
    this.#tasks.push(done.catch(() => {}));
    return done;
  }

  async #tool(context: Observed, task: Task, events: RunEvent[], perform: Perform): Promise<void> {
    const { tool, step } = task.kind === 'undo' ? task.undo : (task as Extract<Task, { call: unknown }>).call;
    const call = 'call' in task ? task.call : undefined;
    const content = (value: unknown): string | undefined =>
      hasContent(context) ? JSON.stringify(context.hide(value)) : undefined;
    const attributes = {
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': tool,
      'gen_ai.tool.type': 'function',
      'gen_ai.tool.call.id': call?.id,
      'gen_ai.tool.call.arguments': content(call?.input),
      ...this.#about,
      'agent_run.step': step,
      'agent_run.undo': !call || undefined,
    };
    const span = tracer().startSpan(`execute_tool ${tool}`, { attributes }, this.#within);
    try {
      await contexts.with(withOutgoing(trace.setSpan(this.#within, span)), () => perform(context));
      for (const event of events) {
        if (!('step' in event) || event.step !== step) continue;
        if (event.type === 'step.finished')
          span.setAttributes({ 'gen_ai.tool.call.result': content(event.output) });
        else if ('error' in event) fail(span, event.error?.code);
      }
    } catch (error) {
      fail(span, context.signal.aborted ? 'stopped' : 'interrupted');
      throw error;
    } finally {
      span.end();
    }
  }

  /** As the conventions ask, one span holds a call with its retries. A fallback is another model, and has its own. */
  #chat(context: Observed, attempts: Attempt[]): void {
    const [first, last] = [attempts[0], attempts.at(-1)];
    if (!first || !last) return;
    const model = modelAttributes(first);
    const attributes = {
      'gen_ai.operation.name': 'chat',
      ...model,
      ...requestAttributes(last),
      ...responseAttributes(last),
      ...usageAttributes(attempts),
      ...this.#about,
      'agent_run.round': context.work.run.round,
    };
    const options = { kind: SpanKind.CLIENT, startTime: new Date(first.startedAt), attributes };
    const span = tracer().startSpan(`chat ${model['gen_ai.request.model']}`, options, this.#within);
    for (const { failure, startedAt, ms } of attempts.slice(0, -1))
      span.addEvent('agent_run.retry', { 'error.type': failure?.code }, new Date(startedAt + ms));
    if (hasContent(context) && span.isRecording()) span.setAttributes(contentAttributes(last, context.hide));
    if (!last.message) fail(span, last.failure?.code ?? 'stopped');
    span.end(new Date(last.startedAt + last.ms));
    this.#span.setAttributes(model);
    this.#used.push(...attempts.map(({ usage, estimated }) => ({ usage, estimated })));
  }

  async #turn(context: Observed, perform: Perform): Promise<void> {
    const attempts: Attempt[] = [];
    const onAttempt = (attempt: Attempt): Promise<void> | void => {
      if (attempts[0]?.usage.model !== attempt.usage.model) this.#chat(context, attempts.splice(0));
      attempts.push(attempt);
      if (attempt.message) this.#chat(context, attempts.splice(0));
      return context.onAttempt?.(attempt);
    };
    try {
      await contexts.with(this.#within, () => perform({ ...context, onAttempt }));
    } finally {
      this.#chat(context, attempts);
    }
  }

  async end(state?: ThreadState): Promise<void> {
    await Promise.all(this.#tasks);
    const run = state?.run?.id === this.id ? state.run : this.#run;
    this.#span.setAttributes({
      ...usageAttributes(this.#used),
      'agent_run.status': run && statusOf(run),
      'agent_run.trust': run && trustOf(run),
    });
    fail(this.#span, run?.ended?.error?.code);
    this.#span.end();
  }
}

/** A worker goes on to the next run if a message was queued. */
export class Tracing implements Observer {
  #stretch?: Stretch;

  task(context: Observed, task: Task, perform: Perform): Promise<void> {
    if (this.#stretch?.id !== context.run) {
      void this.#stretch?.end();
      this.#stretch = new Stretch(context);
    }
    return this.#stretch.task(context, task, perform);
  }

  end(state: ThreadState | undefined): void {
    void this.#stretch?.end(state);
  }
}
