import { belongsToIme } from '../../../first-paint/enter-to-send.ts';
import type { LauncherHandle, Overlay } from '../shell.ts';
import { glyph, make } from '../../../first-paint/dom.ts';
import { launcherMessages } from '../../../messages/english/launcher.ts';
import { earlyStrings } from '../../../messages/languages.ts';
import { Badge } from './badge.ts';
import { note } from './note.ts';
import { styles } from './panel.styles.ts';

const cross = 'm4 4 8 8M12 4l-8 8';

/** The window of a popup or sidebar. It leaves the page usable, except where it fills a small screen. */
export class Panel implements Overlay {
  readonly #handle: LauncherHandle;
  readonly #content: Element[];
  readonly #close = make('button', { part: 'close button' }, glyph(cross));
  readonly #dialog = make<HTMLDialogElement>('dialog', { part: 'panel', tabindex: '-1' }, this.#close);
  readonly #small = matchMedia('(max-width: 520px), (max-height: 440px)');
  readonly #badge: Badge;
  #onPage?: AbortController;
  #wasOpen = false;
  #remembered?: boolean;
  /** The window holds the focus until there is a field to give it to. */
  #focusDue = false;

  constructor(handle: LauncherHandle) {
    const { shell, layer, launcher } = handle;
    this.#handle = handle;
    this.#content = [...shell.root.querySelectorAll(':host > slot'), shell.box];
    this.#badge = new Badge(handle);
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(styles);
    shell.root.adoptedStyleSheets.push(sheet);
    layer.prepend(this.#dialog);
    launcher.append(glyph(cross));
    this.#close.addEventListener('click', this.#dismiss);
    // A phone's back gesture.
    this.#dialog.addEventListener('cancel', (event) => event.target === this.#dialog && this.#dismiss(event));
    layer.addEventListener('keydown', (event) => {
      if (event.key === 'Escape' && this.#dialog.open && !belongsToIme(event) && !event.defaultPrevented)
        this.#dismiss(event);
    });
  }

  update(): void {
    const { shell, layer, launcher } = this.#handle;
    const { element, box, root, floating, state } = shell;
    const home = floating ? this.#dialog : root;
    if (box.parentNode !== home) home.prepend(...this.#content);
    if (!layer.isConnected) {
      this.#onPage?.abort();
      this.#onPage = undefined;
      return this.#dialog.close();
    }
    if (!this.#onPage) {
      const listen = { signal: (this.#onPage = new AbortController()).signal };
      this.#small.addEventListener('change', () => shell.overlay?.update(), listen);
      for (const type of ['resize', 'scroll']) visualViewport?.addEventListener(type, this.#fit, listen);
    }
    this.#dialog.ariaLabel = state?.view.heading ?? launcher.title;
    const strings = { ...launcherMessages, ...earlyStrings(shell.lang()), ...shell.settings.messages };
    this.#close.ariaLabel = this.#close.title = strings['launcher.close'];
    // The close button belongs at the end of the header, whose language may not be the page's.
    this.#close.dir = box.querySelector('section')?.dir ?? '';
    this.#present();
    this.#remember();
    this.#badge.update();
    if (this.#focusDue && state) this.#focusComposer();
    if (element.open !== this.#wasOpen) shell.fire('agent-toggle', (this.#wasOpen = element.open));
  }

  #present(): void {
    const { shell, launcher } = this.#handle;
    const { open, layout, preview } = shell.element;
    const [panel, full] = [this.#dialog, this.#small.matches];
    // An editor's preview must not take the keyboard from the form beside it.
    const modal = open && full && !preview;
    const before = panel.open;
    // `:focus-within` stops at the top layer.
    const focused = shell.element.contains((shell.element.getRootNode() as Document).activeElement);
    panel.className = full ? 'full' : layout;
    if (before === open && panel.matches(':modal') === modal) return;
    const field = before && focused && focusedIn(shell.root);
    panel.close();
    // Unlike `show`, the attribute leaves the focus where it is.
    if (modal) panel.showModal();
    else panel.open = open;
    this.#fit();
    // Someone who turns the phone goes on where they were.
    if (open && field) field.focus({ preventScroll: true });
    else if (modal || focused) (open ? panel : launcher).focus({ preventScroll: true });
    // On a phone the composer would bring up the keyboard unasked.
    this.#focusDue = open && !field && !matchMedia('(pointer: coarse)').matches;
  }

  /** For the tab's next page. A window that fills the screen would hide that page and take its focus. */
  #remember(): void {
    const { element, storageKey } = this.#handle.shell;
    const staysOpen = element.open && !element.preview && !this.#small.matches;
    if (staysOpen !== this.#remembered)
      note('sessionStorage', storageKey('open'), (this.#remembered = staysOpen));
  }

  #focusComposer(): void {
    const { root, box, element } = this.#handle.shell;
    this.#focusDue = false;
    // The composer draws its field a moment after it is made.
    setTimeout(() => {
      const composer = box.querySelector('agent-composer') ?? element.querySelector('agent-composer');
      if (root.activeElement === this.#dialog) composer?.focus({ preventScroll: true });
    });
  }

  /** A phone's keyboard covers the page's lower half without making the page any shorter. */
  readonly #fit = (): void => {
    const { style } = this.#handle.layer;
    // Someone who has zoomed in wants to pan across the window.
    const view = this.#dialog.open && visualViewport && visualViewport.scale < 1.01 && visualViewport;
    style.setProperty('--_top', view ? `${view.offsetTop}px` : '');
    style.setProperty('--_height', view ? `${view.height}px` : '');
  };

  readonly #dismiss = (event: Event): void => {
    event.preventDefault();
    event.stopPropagation();
    this.#handle.shell.element.open = false;
    this.#handle.launcher.focus({ preventScroll: true });
  };
}

function focusedIn({ activeElement }: ShadowRoot): HTMLElement | null {
  return (
    (activeElement?.shadowRoot && focusedIn(activeElement.shadowRoot)) ??
    (activeElement as HTMLElement | null)
  );
}
