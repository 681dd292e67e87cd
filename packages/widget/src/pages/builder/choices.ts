import { languages } from '../../messages/languages.ts';

const ownName = (code: string): string => new Intl.DisplayNames(code, { type: 'language' }).of(code) ?? code;

export const defaults = {
  agent: '',
  layout: 'inline',
  lang: '',
  theme: 'auto',
  accent: '#3d5bdc',
  heading: '',
  /** One on each line. */
  starters: '',
  /** A CSS selector. */
  'page-context': '',
};

/** What the editor has picked. */
export type Choices = typeof defaults;

/** The choices that are one of a list, with their labels. */
export const lists = {
  layout: { inline: 'In the page', popup: 'Popup', sidebar: 'Sidebar' },
  theme: { auto: 'Match the page', light: 'Light', dark: 'Dark' },
  lang: {
    '': 'Same as the page',
    ...Object.fromEntries(['en', ...Object.keys(languages)].map((code) => [code, ownName(code)])),
  },
};

/** An iframe cannot see its page, so it is offered nothing that depends on it. */
export const frameLists = {
  ...lists,
  theme: { light: 'Light', dark: 'Dark' },
  lang: { ...lists.lang, '': 'The visitor’s language' },
};

/** What an iframe makes of the choices. Left to itself it would follow the device, even on a page that is always light. */
export const inFrame = (choices: Choices): Choices => ({
  ...choices,
  theme: choices.theme === 'dark' ? 'dark' : 'light',
  'page-context': '',
});

export function isSelector(text: string): boolean {
  try {
    document.createDocumentFragment().querySelector(text);
    return true;
  } catch {
    return false;
  }
}

/** As `#rrggbb`, which is all that a colour input takes. */
export function colourOf(text: string): string | undefined {
  const digits = /^#?([\da-f]{3}|[\da-f]{6})$/i.exec(text.trim())?.[1]?.toLowerCase();
  return digits && `#${digits.length === 3 ? digits.replaceAll(/./g, '$&$&') : digits}`;
}

/** The choices that differ from the defaults. */
export function changed(choices: Choices): Partial<Choices> {
  return Object.fromEntries(
    Object.entries(choices).filter(([name, value]) => value !== defaults[name as keyof Choices]),
  );
}

/** The page's address holds the choices, so that a reload keeps them and a link shares them. */
export function choicesFrom(query: URLSearchParams): Choices {
  const choices = { ...defaults };
  for (const name of Object.keys(defaults) as (keyof Choices)[]) {
    const value = query.get(name);
    const list = (lists as Record<string, object>)[name];
    if (value !== null && (!list || Object.hasOwn(list, value))) choices[name] = value;
  }
  return { ...choices, accent: colourOf(choices.accent) ?? defaults.accent };
}

/** As the element, the iframe page and the shortcode take them. */
export function optionsOf(choices: Choices): Partial<Choices> {
  const starters = choices.starters.split(/[\n|]/).map((line) => line.trim());
  return changed({
    ...choices,
    heading: choices.heading.trim(),
    starters: starters.filter(Boolean).join('|'),
    'page-context': isSelector(choices['page-context']) ? choices['page-context'].trim() : '',
  });
}
