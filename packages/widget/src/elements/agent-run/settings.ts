import type { TokenSource } from '../../client/credentials.ts';
import type { PageTools } from '../../client/page-tools.ts';
import type { Messages } from '../../messages/translate.ts';
import { make } from '../../first-paint/dom.ts';

/** The element's attributes and properties, tidied. */
export interface Settings extends TokenSource {
  agent?: string;
  /** Absolute, and with no slash at its end. */
  gateway?: string;
  thread?: string;
  heading?: string;
  placeholder?: string;
  transport?: string;
  src?: string;
  starters?: string | readonly string[];
  notice?: string | boolean;
  /** Absolute. */
  privacyUrl?: string;
  pageContext?: string;
  context?: unknown;
  messages?: Messages;
  tools?: PageTools;
}

/** Without the spaces and curly quotes that a word processor leaves around a value. */
export const tidy = (value: string): string => {
  return value.replace(/^\s*[“”„‘’″]([^“”]*?)[“”‘’″]?\s*$/, '$1').trim();
};

export function settingOf(name: string, value: unknown): unknown {
  if (typeof value !== 'string') return value ?? undefined;
  const text = tidy(value);
  if (!text || !/gateway|privacy/.test(name)) return text;
  // Unlike `new URL`, a link takes any text: a wrong one is reported when it cannot be reached.
  const { href } = make<HTMLAnchorElement>('a', { href: text });
  return name === 'gateway' ? href.replace(/\/+$/, '') : href;
}
