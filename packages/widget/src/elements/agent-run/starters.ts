import { parseJson } from '../../client/http.ts';
import type { Settings } from './settings.ts';

/** From a list, its JSON, or texts separated by `|`. */
export function startersOf(given: Settings['starters'] = []): string[] {
  const list: unknown = typeof given === 'string' ? parseJson(given) : given;
  return (Array.isArray(list) ? list : String(given).split('|'))
    .map((text) => String(text).trim())
    .filter(Boolean);
}
