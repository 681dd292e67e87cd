import type { Run, Thread } from '@agent-run/protocol';
import { html, nothing, type PropertyValues, type PropertyDeclarations } from 'lit';
import type { AgentView } from '../context.ts';
import { quietKeys } from '../first-paint/index.ts';
import { scopeOf, type RunScope } from '../templates/scope.ts';
import { AgentElement } from './agent-element.ts';

/** An element that shows one run: the latest, unless it is given another. */
export abstract class RunElement extends AgentElement {
  static override properties: PropertyDeclarations = { run: { attribute: false } };

  /** An earlier run to show. It offers only what can be done after the fact. */
  run?: Run;

  #runId?: string;

  constructor() {
    super();
    quietKeys(this);
  }

  protected get shownRun(): Run | undefined {
    return this.run ?? this.view?.thread.runs.at(-1);
  }

  /** What of the run the element shows. Other changes, such as each piece of the answer, cost no render. */
  protected watched(run: Run, _thread: Thread): unknown[] {
    return [run];
  }

  /** Forgets what the person had opened or typed for another run. */
  protected reset(): void {}

  protected abstract renderRun(scope: RunScope): unknown;

  protected renderNoRun(_view: AgentView): unknown {
    return nothing;
  }

  protected override viewChanged(before: AgentView, view: AgentView): boolean {
    const [old, now] = [before, view].map(
      ({ t, thread, readOnly, controls, problem, connection, pending }) => {
        const run = this.run ?? thread.runs.at(-1);
        const doing = this.run
          ? pending.filter((intent) => intent.run === run?.id)
          : [problem?.message, problem?.intent, connection, ...pending];
        return [
          t,
          readOnly,
          controls?.helpOnly,
          run?.id,
          ...(run ? this.watched(run, thread) : []),
          ...doing,
        ];
      },
    );
    return old?.length !== now?.length || !!old?.some((value, index) => value !== now?.[index]);
  }

  protected override update(changed: PropertyValues): void {
    const id = this.shownRun?.id;
    if (this.#runId !== undefined && id !== this.#runId) this.reset();
    this.#runId = id;
    const focused = this.shadowRoot?.activeElement;
    super.update(changed);
    // A button that has done its job disappears. The keyboard then goes on from here, not from the page's top.
    if (focused && !this.shadowRoot?.activeElement) {
      this.renderRoot.querySelector<HTMLElement>('.root')?.focus({ preventScroll: true });
    }
  }

  protected override renderView(view: AgentView): unknown {
    const run = this.shownRun;
    return html`<div class="root" tabindex="-1">
      ${run ? this.renderRun(scopeOf(this, view, run, !this.run)) : this.renderNoRun(view)}
    </div>`;
  }
}
