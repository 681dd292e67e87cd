import type { Rating } from '@agent-run/protocol';
import { ContextProvider } from '@lit/context';
import { css, html, nothing } from 'lit';
import { property } from 'lit/decorators.js';
import { viewContext, type AgentView, type Controls } from '../../../context.ts';
import { define } from '../../../define.ts';
import { AgentElement } from '../../../elements/agent-element.ts';
import { note } from '../../../templates/scope.ts';
import { theirs } from '../controls.ts';

function ratingNote(lead: string, { rating, comment }: Rating): unknown {
  const words = html`<b>${lead} ${rating === 'up' ? 'helpful' : 'unhelpful'}</b
    >${comment ? [': ', theirs(comment)] : nothing}`;
  return note('note', `thumb-${rating}`, words);
}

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
        display: grid;
        flex: none;
        gap: 6px;
        max-block-size: min(260px, 35dvh);
        padding: 10px 16px;
        overflow: auto;
        outline-offset: -2px;
        border-block-end: 1px solid var(--_border);
      }
      blockquote {
        margin: 0 7px;
        padding-inline-start: 12px;
        border-inline-start: 2px solid var(--_border);
        color: var(--_muted);
        white-space: pre-wrap;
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
    const { feedback, earlierRatings = [] } = view.thread.runs.at(-1) ?? {};
    const ratings = [
      ...earlierRatings.map(
        (earlier) =>
          html`${ratingNote('An earlier answer was rated', earlier)}
          ${earlier.answer && html`<blockquote dir="auto">${theirs(earlier.answer)}</blockquote>`}`,
      ),
      ...(feedback
        ? [ratingNote(earlierRatings.length > 0 ? 'The answer below was rated' : 'Rated', feedback)]
        : []),
    ];
    return html`${ratings.length > 0 ? html`<div class="rating" role="group" aria-label="Ratings" tabindex="0">${ratings}</div>` : nothing}
      <agent-conversation></agent-conversation><agent-approval></agent-approval
      ><agent-status></agent-status>`;
  }
}

define('console-replay', Replay);
