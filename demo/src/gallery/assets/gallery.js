const [theme, scheme, editor, pointed] = ['theme', 'scheme', 'css', 'pointed'].map((id) =>
  document.getElementById(id),
);
const storageKey = 'agent-run-gallery';

// A strict content security policy refuses a <style> element, but allows a constructed sheet.
const sheet = new CSSStyleSheet();
document.adoptedStyleSheets.push(sheet);

function show(css) {
  // Setting the same text again would clear the editor's undo history.
  if (editor.value !== css) editor.value = css;
  sheet.replaceSync(css);
}

/** What the person typed is kept apart, so that a look at another theme loses none of it. */
async function pick(name) {
  const own = localStorage.getItem(storageKey);
  theme.querySelector('[value=own]').hidden = !own;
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

function nameParts(event) {
  const parts = event.composedPath().filter((node) => node.part?.length);
  if (parts.length === 0) return;
  pointed.textContent = parts
    .slice(0, 3)
    .map(({ part }) => `::part(${part.value.trim()})`)
    .join(' in ');
}
// Events that move within a shadow root do not leave it, so these two stand in for `pointerover` and `focusin`.
document.addEventListener('pointermove', nameParts);
document.addEventListener('keyup', nameParts);

// A recording offers no commands, but a theme must cover their buttons too. So the elements are handed a view
// that is not read-only, by way of the context protocol through which they ask for it.
document.addEventListener(
  'context-request',
  (event) => {
    if (event.context !== Symbol.for('agent-run.view') || !event.target.src) return;
    const { callback } = event;
    event.callback = (view, unsubscribe) => callback(view && { ...view, readOnly: false }, unsubscribe);
  },
  { capture: true },
);

document.getElementById('example')?.addEventListener('click', ({ target }) => {
  void document.getElementById('desk').send(target.textContent.trim());
});
