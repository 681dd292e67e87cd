import { ContextProvider } from '@lit/context';
import { css, html, nothing } from 'lit';
import { property } from 'lit/decorators.js';
import { viewContext, type AgentView, type Controls } from '../../../context.ts';
import { define } from '../../../define.ts';
import { AgentElement } from '../../../elements/agent-element.ts';
import { note } from '../../../templates/scope.ts';
import { theirs } from '../controls.ts';

/** The layout inside a replaying `<agent-run>`. A recording has no gateway, so this lends its elements the operator's. */
class Replay extends AgentElement {
  static override styles = [
    AgentElement.styles,
    css`
      :host {
        display: flex;
        flex-direction: column;
        block-size: 100%;
        overflow: hidden;
        border: 1px solid var(--_border);
        border-radius: var(--_radius);
        background: var(--_surface);
      }
      agent-conversation {
        flex: auto;
        min-block-size: 0;
      }
      agent-approval,
      agent-status {
        margin-inline: 12px;
      }
      .rating {
        padding: 10px 16px;
        border-block-end: 1px solid var(--_border);
      }
      .rating .note {
        color: var(--_text);
        white-space: pre-line;
      }
    `,
  ];

  @property({ attribute: false }) controls?: Controls;

  readonly #provider = new ContextProvider(this, { context: viewContext });

  protected override renderView(view: AgentView): unknown {
    this.#provider.setValue({ ...view, stamp: undefined, controls: this.controls });
    const { rating, comment } = view.thread.runs.at(-1)?.feedback ?? {};
    const words = html`<b>Rated ${rating === 'up' ? 'helpful' : 'unhelpful'}</b
      >${comment ? [': ', theirs(comment)] : nothing}`;
    return html`${rating ? html`<div class="rating">${note('note', `thumb-${rating}`, words)}</div>` : nothing}
      <agent-conversation></agent-conversation><agent-approval></agent-approval
      ><agent-status></agent-status>`;
  }
}

define('console-replay', Replay);
