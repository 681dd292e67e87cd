// Tells a page that scripts would draw from one that only has no text, such as a picture or a list of links.
import { attribute, textOf, type Element } from './dom.ts';

/** Where React, Vue, Angular and their like draw by default. */
const isMountPoint = (element: Element): boolean =>
  element.tagName === 'app-root' ||
  /^(root|app|q-app|svelte|__next|__nuxt|___gatsby)$/.test(attribute(element, 'id') ?? '');

const isMedium = ({ tagName }: Element): boolean => /^(img|video|iframe|object|embed)$/.test(tagName);

const isProgram = (element: Element): boolean =>
  element.tagName === 'script' && /^(|module|.*javascript)$/i.test(attribute(element, 'type') ?? '');

/** What stands in for the text until the scripts have run. */
export const isPlaceholder = (text: string): boolean =>
  /^(|loading|.{0,30}(\.\.\.|…)|.{0,60}(enable JavaScript|JavaScript (is required|enabled)).{0,60})$/i.test(
    text,
  );

/** `elements` are all that the page came with. What is unseen must have been dropped from them. */
export function hasBlankForScripts(elements: Element[]): boolean {
  const hasMedia = elements.some(isMedium);
  const places = elements.filter((each) => isMountPoint(each) || (each.tagName === 'body' && !hasMedia));
  return elements.some(isProgram) && places.some((place) => isPlaceholder(textOf(place)));
}
