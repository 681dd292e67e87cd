import { Task } from '@lit/task';
import { css, html, LitElement, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { icon } from '../../icons.ts';
import { baseStyles } from '../../tokens.ts';
import { checkSite } from './check-site.ts';
import { checkSnippet } from './check-snippet.ts';
import { valueOf } from './controls.ts';
import { CopyBox } from './copy.ts';
import type { Finding } from './findings.ts';
import { sharedStyles } from './styles.ts';

const unanswered: Finding = {
  level: 'danger',
  text: 'The gateway did not answer. Check your connection and try again.',
};

const shown = (findings: Finding[]): TemplateResult =>
  html`<div class="findings" role="status">
    ${findings.map(
      ({ level, text }) =>
        html`<p class="note ${level}">${icon(level === 'ok' ? 'done' : 'alert')}<span>${text}</span></p>`,
    )}
  </div>`;

const styles = css`
  :host {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(360px, 100%), 1fr));
    gap: 20px 42px;
  }
  .row {
    display: flex;
    gap: 8px;
  }
  .row button {
    flex: none;
    border-color: var(--_outline);
  }
  .findings {
    display: grid;
    gap: 6px;
  }
  b {
    margin-block-start: 8px;
  }
`;

export class BuilderChecks extends LitElement {
  static override styles = [baseStyles, sharedStyles, styles];

  @property({ attribute: false }) agent = '';
  @property({ attribute: false }) agents: string[] = [];
  /** An object, so that the same address can be checked again once it has been listed. */
  @state() private asked?: { address: string };
  @state() private pasted = '';
  readonly #box = new CopyBox(this);

  readonly #site = new Task(this, {
    args: () => [this.asked, this.agent] as const,
    task: async ([asked, agent]): Promise<Finding[]> =>
      asked ? checkSite(asked.address, agent).catch(() => [unanswered]) : [],
  });

  #submit(event: SubmitEvent): void {
    event.preventDefault();
    this.asked = { address: new FormData(event.target as HTMLFormElement).get('address') as string };
  }

  protected override render(): TemplateResult {
    const findings = this.#site.value ?? [];
    const letter = findings[0]?.letter;
    return html`<form class="field" @submit=${this.#submit}>
        <label for="address">Your site’s address</label>
        <div class="row">
          <input
            id="address"
            name="address"
            inputmode="url"
            autocapitalize="none"
            spellcheck="false"
            placeholder="https://www.example.com"
            aria-describedby="why"
          />
          <button>Check</button>
        </div>
        <p class="note" id="why">The agent works only on sites that the gateway lists.</p>
        ${shown(findings)}
        ${letter ? html`<b>Send this to whoever runs the gateway</b>${this.#box.render(letter, 'The message to send', 'Copy the message')}` : ''}
      </form>
      <div class="field">
        <label for="pasted">Not working? Paste what your site has saved</label>
        <textarea
          id="pasted"
          class="code"
          rows="3"
          maxlength="20000"
          spellcheck="false"
          @input=${(event: Event) => (this.pasted = valueOf(event))}
        ></textarea>
        ${shown(this.pasted.trim() ? checkSnippet(this.pasted, this.agents) : [])}
      </div>`;
  }
}
