import type { TokenSource } from '../../client/credentials.ts';
import type { Messages } from '../../messages/index.ts';

/** The element's attributes and properties, as the page gave them. */
export interface Settings extends TokenSource {
  agent?: string;
  gateway?: string;
  thread?: string;
  heading?: string;
  placeholder?: string;
  transport?: string;
  src?: string;
  messages?: Messages;
}

/** Without the spaces and curly quotes that a word processor leaves around a value. */
export function tidy(value: string | undefined): string {
  return value?.replaceAll(/^[\s“”„‘’″]+|[\s“”„‘’″]+$/g, '') ?? '';
}

/** Absolute, and with no slash at its end. */
export function gatewayOf({ gateway }: Settings): string | undefined {
  const given = tidy(gateway);
  if (!given) return undefined;
  // Unlike `new URL`, a link takes any text: a wrong one is reported when it cannot be reached.
  return Object.assign(document.createElement('a'), { href: given }).href.replace(/\/+$/, '');
}
