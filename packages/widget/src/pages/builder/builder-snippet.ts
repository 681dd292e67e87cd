import { css, html, LitElement, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { icon } from '../../icons.ts';
import { baseStyles } from '../../tokens.ts';
import { defaults } from './choices.ts';
import { radios } from './controls.ts';
import { CopyBox } from './copy.ts';
import { gateway } from './gateway.ts';
import { snippets, type Kind } from './snippets.ts';
import { sharedStyles } from './styles.ts';

const kinds: Record<Kind, string> = { script: 'Script', iframe: 'Iframe', shortcode: 'WordPress' };

const advice: Record<Kind, TemplateResult> = {
  script: html`Paste this into an HTML or embed block. If it is gone when you save, your site removes scripts:
  use the iframe.`,
  iframe: html`For sites that remove scripts. Paste this into an HTML or embed block, where the agent should
  be. It is light unless you choose Dark.`,
  shortcode: html`Install <a href="${gateway}/builder/agent-run-wordpress.zip" download>the plugin</a>, and
    enter <code>${gateway}</code> in Settings → agent-run. Then paste this into a Shortcode block.`,
};

const styles = css`
  :host {
    display: grid;
    grid-template-columns: 338px minmax(0, 1fr);
    gap: 14px 42px;
  }
  .about {
    display: grid;
    align-content: start;
    gap: 12px;
  }
  .about > p:not(.note) {
    color: var(--_muted);
  }
  legend {
    position: absolute;
    clip-path: inset(50%);
  }
  .copy textarea {
    font-family: var(--_mono);
    font-size: var(--_small);
  }
  @media (width < 900px) {
    :host {
      grid-template-columns: minmax(0, 1fr);
    }
  }
`;

export class BuilderSnippet extends LitElement {
  static override styles = [baseStyles, sharedStyles, styles];

  @property({ attribute: false }) choices = defaults;
  @state() private kind: Kind = 'script';
  readonly #box = new CopyBox(this);

  protected override render(): TemplateResult {
    const { kind, choices } = this;
    return html`<div class="about">
        ${radios('Kind of snippet', kinds, kind, (value) => (this.kind = value as Kind))}
        <p>${advice[kind]}</p>
        ${
          kind === 'iframe' && choices.layout !== 'inline'
            ? html`<p class="note warn">
                ${icon('alert')} An iframe always sits in the page. A ${choices.layout} needs the script.
              </p>`
            : ''
        }
      </div>
      ${this.#box.render(snippets[kind](choices, gateway), 'Your snippet', 'Copy the snippet')}`;
  }
}
