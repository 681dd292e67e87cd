import { html, type ReactiveControllerHost, type TemplateResult } from 'lit';
import { icon } from '../../icons.ts';

/** A read-only text with a button that copies it. */
export class CopyBox {
  readonly #host: ReactiveControllerHost;
  #tried?: { text: string; copied: boolean };

  constructor(host: ReactiveControllerHost) {
    this.#host = host;
  }

  render(text: string, label: string, action: string): TemplateResult {
    const copied = this.#tried?.text === text ? this.#tried.copied : undefined;
    return html`<div class="copy">
      <textarea readonly aria-label=${label} .value=${text}></textarea>
      <div class="actions">
        <span class="note" role="status">
          ${copied ? html`${icon('check')} Copied` : ''}
          ${copied === false ? 'The text is selected. Copy it with Ctrl+C or ⌘C.' : ''}
        </span>
        <button type="button" class="primary" @click=${(event: Event) => this.#copy(event, text)}>
          ${action}
        </button>
      </div>
    </div>`;
  }

  async #copy({ target }: Event, text: string): Promise<void> {
    const box = (target as Element).closest('.copy')?.querySelector('textarea');
    try {
      await navigator.clipboard.writeText(text);
      this.#tried = { text, copied: true };
    } catch {
      // Plain http has no clipboard.
      box?.focus();
      box?.select();
      this.#tried = { text, copied: false };
    }
    this.#host.requestUpdate();
  }
}
