import type { Say } from '../../messages/on-demand.ts';
import type { problemMessages } from '../../messages/problems.ts';
import type { AgentRun } from './agent-run.ts';
import { startersOf } from './starters.ts';

const allowed = {
  layout: ['inline', 'popup', 'sidebar'],
  theme: ['auto', 'light', 'dark'],
  transport: ['ndjson', 'sse'],
} as const;

const hyphenated = ['token-url', 'privacy-url', 'page-context'];

/** The mistakes in an element's attributes that it cannot make up for. */
export function slipsOf(element: AgentRun, say: Say<typeof problemMessages>): string[] {
  const slips: string[] = [];
  for (const { name, value } of element.attributes) {
    // HTML ends a value in curly quotes at its first space, and takes each further word for an attribute.
    if (/^[“”„‘’″][^\s“”‘’″]*$/.test(value)) slips.push(say('slip.quotes', { name }));
    const meant = hyphenated.find(
      (known) => known !== name && known.replace('-', '') === name.replace('_', ''),
    );
    if (meant) slips.push(say('slip.name', { name, meant }));
  }
  for (const [name, values] of Object.entries(allowed)) {
    const value = element[name as keyof typeof allowed]?.toLowerCase();
    if (value && !values.some((known) => known === value)) {
      slips.push(say('slip.choice', { name, value, list: values.join(', ') }));
    }
  }
  const { lang, starters, privacyUrl } = element;
  if (/^\W*(kr|jp|[a-z]{4})/i.test(lang)) slips.push(say('slip.lang', { value: lang }));
  if (typeof starters === 'string' && /^\[.*\]$/s.test(startersOf(starters)[0] ?? ''))
    slips.push(say('slip.starters'));
  if (
    privacyUrl &&
    (!/^https?:/.test(privacyUrl) || /^\W*www\./.test(element.getAttribute('privacy-url') ?? ''))
  ) {
    slips.push(say('slip.address'));
  }
  return slips;
}
