import { shortened, isRecord } from '../../core/util/json.ts';
import { plainName } from '../../core/tools/tool.ts';
import { browserLabel } from './browser.ts';

const valueChars = 80;
const unfit = /content|body|data|code|script|password|secret|token|credential|api.?key/i;

function short(value: unknown): string | undefined {
  if (typeof value === 'number') return String(value);
  if (typeof value === 'string' && value.trim() && !value.includes('\n')) {
    if (value.length <= valueChars) return value;
    // A path is known by its end.
    if (/^(\/|~|[A-Z]:\\)/.test(value)) return `…${value.slice(-valueChars).replace(/^[\udc00-\udfff]/, '')}`;
    return shortened(value, valueChars);
  }
  const first = Array.isArray(value) ? short(value[0]) : undefined;
  return first && Array.isArray(value) && value.length > 1 ? `${first} +${value.length - 1}` : first;
}

/** "Read Text File: notes.txt": the tool's title, and the first two of its values that a person can take in. */
export function defaultLabel(tool: { name: string; title?: string }, input: unknown): string {
  const values = isRecord(input) ? input : {};
  const known = browserLabel(tool.name, (field) => short(values[field]));
  if (known) return known;
  const action = tool.title?.replace(/ tool$/i, '') || plainName(tool.name.replace(/[./]/g, ' '));
  const subjects = Object.entries(values).flatMap(([key, value]) => (!unfit.test(key) && short(value)) || []);
  return subjects.length > 0 ? `${action}: ${subjects.slice(0, 2).join(', ')}` : action;
}
