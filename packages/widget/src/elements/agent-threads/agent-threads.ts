import type { AgentView } from '../../context.ts';
import { Lazy } from '../../controllers/lazy.ts';
import { define } from '../../define.ts';
import { quietKeys } from '../../first-paint/index.ts';
import { AgentElement } from '../agent-element.ts';
import type { ThreadsPanel } from './panel.ts';

const loadPanel = () => import('./panel.ts');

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
 * @csspart error - Why the list could not be loaded.
 */
export class AgentThreads extends AgentElement {
  readonly #module = new Lazy(this, loadPanel);
  #panel?: ThreadsPanel;

  constructor() {
    super();
    quietKeys(this);
  }

  protected override viewChanged(before: AgentView, view: AgentView): boolean {
    return this.#panel?.viewChanged(before, view) ?? true;
  }

  protected override renderView(view: AgentView): unknown {
    return this.#module.render(view.t, ({ ThreadsPanel }) =>
      (this.#panel ??= new ThreadsPanel(this)).render(view),
    );
  }
}

define('agent-threads', AgentThreads);

declare global {
  interface HTMLElementTagNameMap {
    'agent-threads': AgentThreads;
  }
}
