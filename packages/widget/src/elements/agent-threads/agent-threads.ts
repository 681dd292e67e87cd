import { html, nothing } from 'lit';
import type { AgentView } from '../../context.ts';
import { quietKeys } from '../../controllers/quiet-keys.ts';
import { define } from '../../define.ts';
import { AgentElement } from '../agent-element.ts';
import type { ThreadsPanel } from './panel.ts';

/**
 * The user's conversations with the agent: start one, switch, search, rename and delete.
 * @tag agent-threads
 * @fires {CustomEvent<void>} agent-thread-open - The person opened a thread, or started a new one.
 * @csspart threads - The whole panel.
 * @csspart thread-search - The search field.
 * @csspart new - The button that starts a new thread.
 * @csspart thread - A row. That of the open thread is also `thread-current`.
 * @csspart thread-open - The button that opens a row's thread.
 * @csspart thread-rename - The button that starts renaming.
 * @csspart thread-title - The field for the new title.
 * @csspart thread-save - The button that saves it.
 * @csspart thread-delete - The button that asks to delete.
 * @csspart thread-confirm - The button that deletes.
 * @csspart thread-cancel - The button that ends renaming or deleting.
 * @csspart threads-more - The button that loads the next page.
 */
export class AgentThreads extends AgentElement {
  #panel?: ThreadsPanel;
  #failed = false;

  constructor() {
    super();
    quietKeys(this);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    // The first answer needs no list, so its code and styles come only when one is shown.
    import('./panel.ts').then(
      ({ ThreadsPanel }) => {
        this.#panel ??= new ThreadsPanel(this);
        this.requestUpdate();
      },
      () => {
        this.#failed = true;
        this.requestUpdate();
      },
    );
  }

  protected override viewChanged(before: AgentView, view: AgentView): boolean {
    return this.#panel?.viewChanged(before, view) ?? true;
  }

  protected override renderView(view: AgentView): unknown {
    if (this.#panel) return this.#panel.render(view);
    return this.#failed
      ? html`<p class="note danger" part="error" role="alert">${view.t('error.load_failed')}</p>`
      : nothing;
  }
}

define('agent-threads', AgentThreads);

declare global {
  interface HTMLElementTagNameMap {
    'agent-threads': AgentThreads;
  }
}
