import type { Staff } from '@agent-run/protocol';
import { TaskStatus, type Task } from '@lit/task';
import { html, LitElement, nothing, type CSSResultGroup, type PropertyValues } from 'lit';
import { property } from 'lit/decorators.js';
import { icon } from '../../../icons.ts';
import type { Api } from '../api.ts';
import { problem } from '../controls.ts';
import type { Route } from '../route.ts';
import { consoleStyles } from '../styles.ts';

/** One page of the console. */
export abstract class Screen extends LitElement {
  static override styles: CSSResultGroup = consoleStyles;

  @property({ attribute: false }) api!: Api;
  @property({ attribute: false }) staff!: Staff;
  @property({ attribute: false }) route!: Route;

  protected override updated(changed: PropertyValues<this>): void {
    // The link to another page of a list is at its foot, and may be gone on that page.
    const before = changed.get('route');
    const filtering = this.shadowRoot?.activeElement?.matches('input, select');
    if (before && before.cursor !== this.route.cursor && !filtering)
      this.renderRoot.querySelector<HTMLElement>('h1')?.focus();
  }

  protected heading(title: string, lead: unknown, actions: unknown = nothing): unknown {
    return html`<div class="heading">
      <div>
        <h1 tabindex="-1">${title}</h1>
        <p class="lead">${lead}</p>
      </div>
      <div class="actions">${actions}</div>
    </div>`;
  }

  protected refresh(task: Pick<Task, 'run'>): unknown {
    return html`<button @click=${() => task.run()}>${icon('retry')}Refresh</button>`;
  }

  /** What a task has loaded. The last result stays up while the next is on its way, so the page does not jump. */
  protected loaded<Args extends readonly unknown[], Value>(
    task: Task<Args, Value>,
    show: (value: Value) => unknown,
  ): unknown {
    if (task.status === TaskStatus.ERROR) return problem(task.error, () => task.run());
    const busy = task.status !== TaskStatus.COMPLETE;
    return html`<div class="loaded" aria-busy=${busy}>
      ${task.value === undefined ? html`<p class="note loading">${icon('spinner')}Loading…</p>` : show(task.value)}
    </div>`;
  }
}
