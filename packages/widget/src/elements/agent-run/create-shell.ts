import { make } from '../../first-paint/dom.ts';
import { createField } from '../../first-paint/field.ts';
import { quietKeys } from '../../first-paint/quiet-keys.ts';
import { fieldStyles, firstStyles } from '../../first-paint/styles.ts';
import { firstPaintMessages } from '../../messages/english/first-paint.ts';
import { earlyStrings } from '../../messages/languages.ts';
import { isOnDarkPage } from './dark-page.ts';
import { arrangedStyles, framedStyles, hostStyles } from './host.styles.ts';
import { launcherStyles } from './overlay/launcher.styles.ts';
import { float } from './overlay/launcher.ts';
import { tidy, type Settings } from './settings.ts';
import type { Host, Load, Runtime, Shell } from './shell.ts';
import { earlyFrame } from './early-frame.ts';

/** The inside of an `<agent-run>`: it works out the arrangement, and brings in the code that this needs. */
export function createShell(element: Host, load: Load): Shell {
  const root = element.attachShadow({ mode: 'open' });
  const sheet = new CSSStyleSheet();
  const slot = make('slot');
  const box = make('div', { class: 'box' });
  const frame = make('div', { part: 'frame', class: 'frame early' });
  const failure = make('p', { part: 'error', class: 'footer early', role: 'alert' });
  const settings: Settings = {};
  let adopted: string;
  let failures = 0;
  let loading: Promise<Runtime> | undefined;

  const shell: Shell = {
    element,
    root,
    box,
    frame,
    settings,
    field: createField(),

    lang: () =>
      tidy((element.closest<HTMLElement>('[lang]:not([lang=""])') ?? document.documentElement).lang),

    // A blank holds the place of a string that comes only with the translation.
    say: (key) =>
      settings.messages?.[key] ?? (earlyStrings(shell.lang()) ?? firstPaintMessages)[key] ?? '\u00a0',

    storageKey: (note) => `agent-run:${JSON.stringify([settings.gateway, settings.agent, note])}`,

    fire: (type, detail) =>
      element.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true })),

    update() {
      if (!shell.state) updateEarlyFrame();
      shell.runtime?.update();
      shell.overlay?.update();
    },

    arrange() {
      shell.floating = /^(popup|sidebar)$/.test(element.layout);
      // A list of threads or a timeline only adds to the default layout.
      const named =
        element.id &&
        [...(element.getRootNode() as ParentNode).querySelectorAll(`[for="${CSS.escape(element.id)}"]`)].some(
          (other) => /^agent-(?!threads$|timeline$)/.test(other.localName),
        );
      // Editors leave line breaks and scripts behind.
      const children = element.querySelector(':scope>:not([slot],br,script,style,template,noscript,p:empty)');
      shell.arranged = !!(children || (named && !shell.floating));
      slot.hidden = !children;
      const styles =
        firstStyles +
        fieldStyles +
        hostStyles +
        (isOnDarkPage(element) ? ':host{color-scheme:dark}' : '') +
        (shell.floating ? launcherStyles : shell.arranged ? arrangedStyles : framedStyles);
      if (styles !== adopted) sheet.replaceSync((adopted = styles));
      shell.update();

      // The page may set `gateway` or `layout` just after it adds the element.
      queueMicrotask(() => {
        if (!element.isConnected) return;
        if (!shell.floating || named) void shell.start();
        if (shell.floating) (shell.overlay ??= float(shell, load)).update();
      });
    },

    start() {
      loading ??= Promise.resolve()
        .then(() => load('app', settings.gateway))
        .then(
          (app) => (shell.runtime = app.mount(shell, app.home)),
          (cause: unknown) => {
            loading = undefined;
            throw shell.fail(cause);
          },
        );
      // The failure is on show, so a caller need not catch it.
      loading.catch(() => {});
      return loading;
    },

    fail(cause) {
      const code = 'load_failed';
      const message =
        'The assistant could not be loaded. Check the “gateway” attribute and the Content-Security-Policy.';
      // Ever more slowly, for about four minutes. After that, opening the popup or sending a message still tries.
      if (failures < 8) setTimeout(shell.arrange, 1000 << failures++);
      if (!failure.parentNode) {
        failure.textContent = element.preview
          ? message
          : (settings.messages?.['error.load_failed'] ??
            'The assistant could not be loaded: reload the page.');
        (frame.parentNode ? frame : box).prepend(failure);
        console.error(`<agent-run> ${message}`, cause);
        shell.fire('agent-error', { code, message });
      }
      return Object.assign(new Error(message, { cause }), { code });
    },
  };
  const updateEarlyFrame = earlyFrame(shell);

  root.adoptedStyleSheets = [sheet];
  root.append(slot, box);
  root.addEventListener('slotchange', shell.arrange);
  // An element with `for` makes itself known by asking for the view.
  element.addEventListener(
    'context-request',
    (event) => event.composedPath()[0] === element && shell.arrange(),
  );
  quietKeys(element);
  return shell;
}
