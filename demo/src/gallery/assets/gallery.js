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
  const own = localStorage.getItem(storageKey);
  // Typing on another theme starts afresh, so what was there goes below it, where nothing of it applies.
  if (own && theme.value !== 'own') {
    const { value, selectionEnd } = editor;
    // Its own comments would end this one.
    const earlier = own.replaceAll('*/', '* /');
    editor.value = `${value}\n\n/* Your earlier CSS. Move out what you still want.\n${earlier}\n*/\n`;
    editor.setSelectionRange(selectionEnd, selectionEnd);
  }
  localStorage.setItem(storageKey, editor.value);
  void pick('own');
});
// Another tab's typing shows here too, so that neither writes over the other's.
addEventListener('storage', ({ key }) => key === storageKey && theme.value === 'own' && pick('own'));
const asked = new URLSearchParams(location.search).get('theme') ?? sessionStorage.getItem(storageKey);
void pick(asked ?? (localStorage.getItem(storageKey) ? 'own' : ''));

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

/** What a batch needs of a gateway. */
const recordedRows = {
  threadId: 'recorded',
  get: (/** @type {string} */ path) => fetch(`/gallery/${path}`),
  explain: () => 'A recording has only its rows.',
};

// A recording offers no commands, but a theme must cover their buttons too. So the elements are handed a view
// that is not read-only, by way of the context protocol through which they ask for it.
document.addEventListener(
  'context-request',
  (event) => {
    const request = /** @type {Event & { context: unknown, callback: Receive }} */ (event);
    const recorded = event.target instanceof Element && event.target.hasAttribute('src');
    if (request.context !== Symbol.for('agent-run.view') || !recorded) return;
    const { callback } = request;
    const isBatch = /** @type {Element} */ (event.composedPath()[0]).localName === 'agent-batch';
    const more = { readOnly: false, ...(isBatch && { controls: recordedRows }) };
    request.callback = (view, unsubscribe) => callback(view && { ...view, ...more }, unsubscribe);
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
