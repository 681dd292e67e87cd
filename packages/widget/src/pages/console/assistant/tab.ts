import { html, nothing, type CSSResultGroup } from 'lit';
import { property } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import { Screen } from '../screens/screen.ts';
import { consoleStyles } from '../styles.ts';
import type { Draft } from './draft.ts';
import { tabStyles } from './tab.styles.ts';

interface TextField {
  label: string;
  value: string;
  most: number;
  set: (value: string) => void;
  placeholder?: string;
  /** For several lines. The field grows from there. */
  rows?: number;
}

/** One tab of the assistant's screen. */
export abstract class Tab extends Screen {
  static override styles: CSSResultGroup = [consoleStyles, tabStyles];

  /** The same object throughout, so a tab is drawn whenever its screen is. */
  @property({ attribute: false, hasChanged: () => true }) draft!: Draft;

  protected section(title: string, lead: unknown, body: unknown, actions: unknown = nothing): unknown {
    return html`<section class="panel">
      <header>
        <div>
          <h2>${title}</h2>
          <p class="muted">${lead}</p>
        </div>
        ${actions}
      </header>
      ${body}
    </section>`;
  }

  protected field({ label, value, most, set, placeholder = '', rows }: TextField): unknown {
    const typed = ({ target }: { target: HTMLInputElement }): void => set(target.value);
    const room = value.length > most * 0.8 ? `${value.length} of ${most} characters` : '';
    return html`<label class="text">
      <span>${label}<small>${room}</small></span>
      ${
        rows
          ? html`<textarea
              dir="auto"
              rows=${rows}
              class=${rows > 5 ? 'tall' : ''}
              placeholder=${placeholder}
              .value=${live(value)}
              @input=${typed}
            ></textarea>`
          : html`<input dir="auto" placeholder=${placeholder} .value=${live(value)} @input=${typed} />`
      }
    </label>`;
  }
}
