const theme = /** @type {HTMLSelectElement} */ (document.getElementById('theme'));
const scheme = /** @type {HTMLSelectElement} */ (document.getElementById('scheme'));
const editor = /** @type {HTMLTextAreaElement} */ (document.getElementById('css'));
const pointed = /** @type {HTMLElement} */ (document.getElementById('pointed'));
const storageKey = 'agent-run-gallery';

// A strict content security policy refuses a <style> element, but allows a constructed sheet.
const sheet = new CSSStyleSheet();
document.adoptedStyleSheets.push(sheet);

/** @param {string} css */
function show(css) {
  // Setting the same text again would clear the editor's undo history.
  if (editor.value !== css) editor.value = css;
  sheet.replaceSync(css);
}

/**
 * What the person typed is kept apart, so that a look at another theme loses none of it.
 * @param {string} name
 */
async function pick(name) {
  const own = localStorage.getItem(storageKey);
  theme.querySelector('[value=own]')?.toggleAttribute('hidden', !own);
  theme.value = name;
  sessionStorage.setItem(storageKey, theme.value);
  if (theme.value === 'own') return show(own ?? '');
  const css = theme.value && (await (await fetch(`/gallery/themes/${theme.value}.css`)).text());
  if (theme.value === name) show(css);
}

theme.addEventListener('change', () => pick(theme.value));
scheme.addEventListener('change', () => (document.documentElement.style.colorScheme = scheme.value));
editor.addEventListener('input', () => {
  localStorage.setItem(storageKey, editor.value);
  void pick('own');
});
void pick(new URLSearchParams(location.search).get('theme') ?? sessionStorage.getItem(storageKey) ?? '');

/** @param {Event} event */
function nameParts(event) {
  const parts = event
    .composedPath()
    .flatMap((node) => (node instanceof Element && node.part.value.trim()) || []);
  if (parts.length === 0) return;
  pointed.textContent = parts
    .slice(0, 3)
    .map((names) => `::part(${names})`)
    .join(' in ');
}
// Events that move within a shadow root do not leave it, so these two stand in for `pointerover` and `focusin`.
document.addEventListener('pointermove', nameParts);
document.addEventListener('keyup', nameParts);

/** @typedef {(view?: object, unsubscribe?: () => void) => void} Receive */

// A recording offers no commands, but a theme must cover their buttons too. So the elements are handed a view
// that is not read-only, by way of the context protocol through which they ask for it.
document.addEventListener(
  'context-request',
  (event) => {
    const request = /** @type {Event & { context: unknown, callback: Receive }} */ (event);
    const recorded = event.target instanceof Element && event.target.hasAttribute('src');
    if (request.context !== Symbol.for('agent-run.view') || !recorded) return;
    const { callback } = request;
    request.callback = (view, unsubscribe) => callback(view && { ...view, readOnly: false }, unsubscribe);
  },
  { capture: true },
);

const example = document.getElementById('example');
example?.addEventListener('click', () => {
  const desk = /** @type {HTMLElement & { send(text: string): Promise<unknown> }} */ (
    document.getElementById('desk')
  );
  void desk.send(example.textContent.trim());
});
