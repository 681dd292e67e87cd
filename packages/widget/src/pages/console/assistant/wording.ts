import { contentLimits as most } from '@agent-run/protocol';
import { css, html, nothing } from 'lit';
import { live } from 'lit/directives/live.js';
import { define } from '../../../define.ts';
import { icon } from '../../../icons.ts';
import { t } from '../format.ts';
import { Tab } from './tab.ts';

const styles = css`
  .welcome {
    grid-template-columns: minmax(0, 3fr) minmax(0, 2fr);
    gap: 24px;
  }
  fieldset {
    display: grid;
    gap: 6px;
    min-inline-size: 0;
    margin: 0;
    padding: 4px 0 0;
    border: 0;
  }
  .everywhere {
    align-items: start;
  }
  .everywhere input {
    margin-block-start: 3px;
  }
  figure {
    display: grid;
    place-content: center;
    justify-items: center;
    gap: 6px;
    margin: 0;
    padding: 24px 16px;
    border-radius: var(--_radius);
    background: var(--_raised);
    text-align: center;
  }
  figure > b {
    font-size: 1.15em;
  }
  figure .actions {
    justify-content: center;
    margin-block-start: 8px;
  }
  .chip {
    padding: 5px 12px;
    border: 1px solid var(--_border);
    border-radius: var(--_radius-small);
    background: var(--_surface);
    font-weight: 500;
  }
  @media (width < 720px) {
    .welcome {
      grid-template-columns: minmax(0, 1fr);
    }
  }
`;

/** The greeting, the suggested questions and the instructions. */
class Wording extends Tab {
  static override styles = [Tab.styles, styles];

  #starters(starters: string[]): unknown {
    const set = (list: string[]): void => this.draft.set('starters', list);
    const typed = (index: number, text: string): void => set(starters.toSpliced(index, 1, text));
    // An emptied row stays while the person is in the list, so that no other moves under their hands.
    const tidy = ({ currentTarget, relatedTarget }: FocusEvent): void => {
      const filled = starters.filter((text) => text.trim());
      if (filled.length < starters.length && !(currentTarget as Node).contains(relatedTarget as Node))
        set(filled);
    };
    return html`<fieldset @focusout=${tidy}>
      <legend>Suggested questions</legend>
      ${[...starters, ''].slice(0, most.starters).map(
        (text, index) =>
          html`<div class="line">
            <input
              dir="auto"
              aria-label="Suggested question ${index + 1}"
              placeholder="Add a question…"
              .value=${live(text)}
              @input=${({ target }: { target: HTMLInputElement }) => typed(index, target.value)}
            />
            ${
              index < starters.length
                ? html`<button
                    class="icon"
                    aria-label="Remove suggested question ${index + 1}"
                    @click=${() => set(starters.toSpliced(index, 1))}
                  >
                    ${icon('close')}
                  </button>`
                : nothing
            }
          </div>`,
      )}
    </fieldset>`;
  }

  #welcome(): unknown {
    const { draft } = this;
    const { greeting, starters, everywhere } = draft.content;
    return html`<div class="body welcome">
      <div class="stack">
        ${this.field({
          label: 'Greeting',
          value: greeting ?? '',
          most: most.greeting,
          placeholder: t('shell.empty'),
          set: (text) => draft.set('greeting', text.trim() ? text : undefined),
        })}
        ${this.#starters(starters)}
        <label class="line everywhere">
          <input
            type="checkbox"
            .checked=${live(!!everywhere)}
            @change=${() => draft.set('everywhere', everywhere ? undefined : true)}
          />
          <span>
            Show these questions on every page<br />
            <span class="muted">
              Otherwise a page whose block or snippet has questions of its own keeps showing those.
            </span>
          </span>
        </label>
      </div>
      <figure aria-label="Preview">
        <span class="mark">${icon('spark')}</span>
        <b dir="auto">${greeting ?? t('shell.empty')}</b>
        <div class="actions">
          ${starters.filter(Boolean).map((text) => html`<span class="chip" dir="auto">${text}</span>`)}
        </div>
      </figure>
    </div>`;
  }

  #instructions(): unknown {
    const { draft } = this;
    const { instructions: original } = draft.state;
    const { instructions } = draft.content;
    return this.section(
      'How it behaves',
      original === undefined
        ? 'It already has instructions from your developers. It follows yours as well.'
        : 'Write as you would to a new colleague: who it helps, in what tone, and what it should not do.',
      html`<div class="body">
        ${this.field({
          label: 'Instructions',
          value: instructions ?? original ?? '',
          most: most.instructions,
          rows: 10,
          placeholder:
            'You help the visitors of our shop. Be friendly and brief. Never promise a delivery date.',
          set: (text) => draft.set('instructions', text === (original ?? '') ? undefined : text),
        })}
        <p class="note">
          ${icon('info')}
          <span>A visitor could talk it into repeating these, so put nothing secret here.</span>
        </p>
      </div>`,
      original && instructions !== undefined
        ? html`<button class="small" @click=${() => draft.set('instructions', undefined)}>
            ${icon('undo')}Use the original
          </button>`
        : nothing,
    );
  }

  protected override render(): unknown {
    return [
      this.section('Welcome', 'What visitors see before their first message.', this.#welcome()),
      this.#instructions(),
    ];
  }
}

define('assistant-wording', Wording);
