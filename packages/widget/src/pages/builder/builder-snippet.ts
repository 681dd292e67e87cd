import { css, html, LitElement, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { icon } from '../../icons.ts';
import { baseStyles } from '../../tokens.ts';
import { defaults, type Choices } from './choices.ts';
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
  be.`,
  shortcode: html`Install <a href="${gateway}/builder/agent-run-wordpress.zip" download>the plugin</a>, and
    enter <code>${gateway}</code> in Settings → agent-run. Then paste this into a Shortcode block.`,
};

function lostInFrame({ layout, theme, lang, 'page-context': reads }: Choices): string[] {
  return [
    layout !== 'inline' && `An iframe always sits in the page. A ${layout} needs the script.`,
    theme === 'auto' &&
      'An iframe cannot see your page’s colours, so it is light. On a dark page, choose Dark.',
    !lang &&
      'An iframe cannot see your page’s language, so it takes the visitor’s. To fix one, choose it above.',
    reads !== '' && 'An iframe cannot read your page. That needs the script.',
  ].filter((text) => text !== false);
}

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
  @property({ attribute: false }) kind: Kind = 'script';
  @property({ attribute: false }) pick?: (kind: Kind) => void;
  readonly #box = new CopyBox(this);

  protected override render(): TemplateResult {
    const { kind, choices } = this;
    return html`<div class="about">
        ${radios('Kind of snippet', kinds, kind, (value) => this.pick?.(value as Kind))}
        <p>${advice[kind]}</p>
        ${kind === 'iframe' ? lostInFrame(choices).map((text) => html`<p class="note warn">${icon('alert')}<span>${text}</span></p>`) : ''}
      </div>
      ${this.#box.render(snippets[kind](choices, gateway), 'Your snippet', 'Copy the snippet')}`;
  }
}
