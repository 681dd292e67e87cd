import { trialPrefix, type Stage } from '@agent-run/protocol';
import { css, html, nothing } from 'lit';
import { state } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import { randomId } from '../../../client/random-id.ts';
import { define } from '../../../define.ts';
import { icon } from '../../../icons.ts';
import { pill } from '../controls.ts';
import { Tab } from './tab.ts';

const styles = css`
  form {
    flex-wrap: wrap;
  }
  form input {
    flex: 1 1 240px;
    inline-size: auto;
  }
  form button {
    min-block-size: 36px;
  }
  .panes {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(320px, 100%), 1fr));
    gap: 16px;
  }
  agent-run {
    block-size: max(440px, 100dvh - 330px);
  }
  agent-run::part(history),
  agent-run::part(trail),
  agent-run::part(new) {
    display: none;
  }
  @media (width < 700px) {
    agent-run {
      block-size: 420px;
    }
  }
  h2 {
    flex: 1;
  }
`;

const panes = [
  ['draft', 'Draft', 'accent', 'With your changes'],
  ['live', 'Live', 'ok', 'What visitors get now'],
] as const;

/** The widget would take the console itself to that page. */
const tools = {
  open_page(): never {
    throw new Error('This is a trial, so no page is opened. Give the user a link.');
  },
};

/** Outlasts the tab, since an editor goes back and forth with one question. */
let question = '';

/** Two real conversations, with the draft and with what is live. */
class Trial extends Tab {
  static override styles = [Tab.styles, styles];

  /** Names the two threads. Absent until the latest typing is saved. */
  @state() private round?: string;

  readonly #tokens: Record<Stage, () => Promise<string>> = {
    draft: async () => trialPrefix('draft') + (await this.api.freshToken()),
    live: async () => trialPrefix('live') + (await this.api.freshToken()),
  };

  override connectedCallback(): void {
    super.connectedCallback();
    void this.#startOver();
  }

  readonly #startOver = async (): Promise<void> => {
    await this.draft.sync();
    this.round = randomId();
  };

  readonly #ask = (event: Event): void => {
    event.preventDefault();
    if (!question.trim()) return;
    for (const widget of this.renderRoot.querySelectorAll('agent-run')) void widget.send(question);
  };

  #panes(round: string): unknown {
    return panes.map(
      ([stage, name, tone, about]) =>
        html`<agent-run
          id=${stage}
          lang="en"
          notice="off"
          heading=${name}
          agent=${this.draft.agent}
          gateway="."
          thread="${stage}-${round}"
          .getToken=${this.#tokens[stage]}
          .tools=${tools}
        >
          <h2 slot="header">${pill(name, tone)}<span class="muted">${about}</span></h2>
        </agent-run>`,
    );
  }

  protected override render(): unknown {
    const round = this.round && `${this.round}-${this.draft.state.version}`;
    return html`<form class="line" @submit=${this.#ask}>
        <input
          dir="auto"
          aria-label="A question for both"
          placeholder="Ask what a visitor would ask…"
          .value=${question}
          @input=${({ target }: { target: HTMLInputElement }) => (question = target.value)}
        />
        <button class="primary">Ask both</button>
        <button type="button" @click=${this.#startOver}>${icon('retry')}Start over</button>
      </form>
      <p class="note">
        ${icon('info')}
        <span
          >These are real answers, but only a trial: nothing is sent to anyone, and nothing is changed.</span
        >
      </p>
      <div class="panes">${round ? keyed(round, this.#panes(round)) : nothing}</div>`;
  }
}

define('assistant-trial', Trial);
