// Loaded under `preview`, or when an attribute looks wrong.
import { html } from 'lit';
import { icon } from '../../icons.ts';
import { problemMessages } from '../../messages/english/problems.ts';
import type { Translate } from '../../messages/translate.ts';
import { translator } from '../../messages/translator.ts';
import type { Shell } from './shell.ts';
import { startersOf } from './starters.ts';

const allowed = {
  layout: ['inline', 'popup', 'sidebar'],
  theme: ['auto', 'light', 'dark'],
  transport: ['ndjson', 'sse'],
} as const;

const hyphenated = ['token-url', 'privacy-url', 'page-context'];

/** The mistakes in an element's attributes that it cannot make up for. */
function mistakesIn({ element, settings }: Shell, t: Translate): string[] {
  const say = translator(t, problemMessages);
  const mistakes: string[] = [];
  for (const { name, value } of element.attributes) {
    // HTML ends a value in curly quotes at its first space, and takes each further word for an attribute.
    if (/^[“”„‘’″][^\s“”‘’″]*$/.test(value)) mistakes.push(say('slip.quotes', { name }));
    const meant = hyphenated.find(
      (known) => known !== name && known.replace('-', '') === name.replace('_', ''),
    );
    if (meant) mistakes.push(say('slip.name', { name, meant }));
  }
  const given = { layout: element.layout, theme: element.theme, transport: settings.transport };
  for (const [name, values] of Object.entries(allowed)) {
    const value = given[name as keyof typeof allowed]?.toLowerCase();
    if (value && !values.some((known) => known === value)) {
      mistakes.push(say('slip.choice', { name, value, list: values.join(', ') }));
    }
  }
  const { lang } = element;
  const { starters, privacyUrl } = settings;
  if (/^\W*(kr|jp|[a-z]{4})/i.test(lang)) mistakes.push(say('slip.lang', { value: lang }));
  if (typeof starters === 'string' && /^\[.*\]$/s.test(startersOf(starters)[0] ?? ''))
    mistakes.push(say('slip.starters'));
  if (
    privacyUrl &&
    (!/^https?:/.test(privacyUrl) || /^\W*www\./.test(element.getAttribute('privacy-url') ?? ''))
  ) {
    mistakes.push(say('slip.address'));
  }
  return mistakes;
}

/** What each element's page has been told already. */
const reported = new WeakMap<Shell, Set<string>>();

/** Reports each mistake in the element's attributes once, and gives what a preview shows of them. */
export function review(shell: Shell, t: Translate): unknown {
  const mistakes = mistakesIn(shell, t);
  const before = reported.get(shell);
  reported.set(shell, new Set(mistakes));
  for (const message of mistakes.filter((mistake) => !before?.has(mistake))) {
    console.warn(`<agent-run> ${message}`);
    shell.fire('agent-error', { code: 'attribute_invalid', message });
  }
  return mistakes.map(
    (mistake) =>
      html`<p class="note warn" part="advice" role="status">${icon('alert')}<span>${mistake}</span></p>`,
  );
}
