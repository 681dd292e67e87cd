import { optionsOf, type Choices } from './choices.ts';

/** Puts the widget on the stand-in page, or brings it up to date. A conversation outlasts a change of looks. */
export function showPreview(page: Document, choices: Choices): void {
  const { accent, layout, ...options } = { ...choices, heading: '', starters: '', ...optionsOf(choices) };
  // The stand-in has no text to read.
  options['page-context'] = '';
  const shown = page.querySelector('agent-run');
  const widget = shown?.getAttribute('layout') === layout ? shown : page.createElement('agent-run');
  for (const [name, value] of Object.entries({ ...options, layout, preview: 'preview' })) {
    if (value) widget.setAttribute(name, value);
    else widget.removeAttribute(name);
  }
  widget.style.setProperty('--agent-accent', accent);
  if (widget === shown) return;
  widget.toggleAttribute('open', layout !== 'inline');
  shown?.remove();
  page.body.append(widget);
}
