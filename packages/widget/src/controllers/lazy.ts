import { html, type CSSResult, type ReactiveElement } from 'lit';
import { adoptStyles } from '../adopt-styles.ts';
import type { Translate } from '../messages/translate.ts';

type Load<Module> = () => Promise<Module>;

/** What any host has fetched, so that the next one shows it in its first render. */
const loaded = new WeakMap<Load<unknown>, unknown>();

/** A view that is fetched when it is first shown. Its `styles`, if it exports any, join those of the host. */
export class Lazy<Module extends object> {
  readonly #host: ReactiveElement;
  readonly #load: Load<Module>;
  /** Changes whenever `render` would show something else, for a host that guards its templates. */
  state?: 'failed' | 'loaded';
  #loading = false;

  constructor(host: ReactiveElement, load: Load<Module>) {
    this.#host = host;
    this.#load = load;
  }

  /** The module if it is there. If not, it is fetched, and the host then renders again. */
  need(): Module | undefined {
    const module = loaded.get(this.#load) as Module | undefined;
    if (!module && !this.state && !this.#loading) void this.#start();
    return module;
  }

  render(t: Translate, view: (module: Module) => unknown): unknown {
    const module = this.need();
    if (module) {
      if ('styles' in module) adoptStyles(this.#host.shadowRoot, module.styles as CSSResult);
      return view(module);
    }
    return this.state === 'failed'
      ? html`<p class="note danger" part="error" role="alert">
          <span>${t('lazy.failed')}</span>
          <button type="button" class="small" part="reload button" @click=${this.#retry}>
            ${t('action.retry')}
          </button>
        </p>`
      : html`<p class="note late" part="note">${t('lazy.loading')}</p>`;
  }

  readonly #retry = (): void => {
    this.state = undefined;
    this.#host.requestUpdate();
  };

  async #start(waitMs = 2000): Promise<void> {
    this.#loading = true;
    try {
      loaded.set(this.#load, await this.#load());
      this.state = 'loaded';
    } catch {
      this.state = 'failed';
      // The gateway may only be restarting. The waits add up to about four minutes.
      if (waitMs < 200_000) setTimeout(() => void this.#start(waitMs * 2), waitMs);
    }
    this.#loading = false;
    this.#host.requestUpdate();
  }
}
