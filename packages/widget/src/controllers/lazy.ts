import { html, type CSSResult, type ReactiveElement } from 'lit';
import type { Translate } from '../messages/index.ts';

/** A view that is fetched when it is first shown. Its styles join those of the host. */
export class Lazy<Module extends { styles: CSSResult }> {
  readonly #host: ReactiveElement;
  readonly #load: () => Promise<Module>;
  #module?: Module;
  #state?: 'loading' | 'failed';

  constructor(host: ReactiveElement, load: () => Promise<Module>) {
    this.#host = host;
    this.#load = load;
  }

  render(t: Translate, view: (module: Module) => unknown): unknown {
    if (this.#module) return view(this.#module);
    if (!this.#state) void this.#start();
    return this.#state === 'failed'
      ? html`<p class="note danger" part="error" role="alert">
          <span>${t('lazy.failed')}</span>
          <button type="button" class="small" @click=${this.#retry}>${t('action.retry')}</button>
        </p>`
      : html`<p class="note">${t('lazy.loading')}</p>`;
  }

  readonly #retry = (): void => {
    this.#state = undefined;
    this.#host.requestUpdate();
  };

  async #start(): Promise<void> {
    this.#state = 'loading';
    try {
      this.#module = await this.#load();
      const sheet = this.#module.styles.styleSheet;
      if (sheet) this.#host.shadowRoot?.adoptedStyleSheets.push(sheet);
    } catch {
      this.#state = 'failed';
    }
    this.#host.requestUpdate();
  }
}
