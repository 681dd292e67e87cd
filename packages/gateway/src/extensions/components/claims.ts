// What the model typed into a component, written as the Markdown that the figure check reads.
import { isRecord } from '../../core/util/json.ts';

/** A component shows these characters as they are. In Markdown they would hide a figure from the check. */
export const plain = (text = ''): string => text.replace(/[`|~<>[\]\\\s]+/g, ' ').trim();

export function amount(value: unknown, unit = ''): string {
  if (typeof value !== 'number') return plain(typeof value === 'string' ? value : '');
  if (unit === 'id') return '';
  // Grouped, as the widget shows it, so that 2,024 units do not pass as a year.
  const digits = value.toLocaleString('en-US', { maximumFractionDigits: 20 });
  return unit === '%' ? `${digits}%` : `${digits} ${plain(unit)}`.trim();
}

export const paragraphs = (...texts: (string | undefined)[]): string => texts.filter(Boolean).join('\n\n');

export function markdownTable(head: string[], rows: string[][]): string {
  return [head.map(plain), head.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');
}

/** Properties of any shape. An object's own values share a line, so that a figure stands beside its name. */
export function anyClaims(value: unknown, name = ''): string {
  if (Array.isArray(value)) return paragraphs(...value.map((item) => anyClaims(item, name)));
  if (!isRecord(value)) {
    const words = plain(name.replace(/([a-z])([A-Z])/g, '$1 $2').replaceAll('_', ' ')).toLowerCase();
    const text = amount(
      value,
      /\b(id|year|sku|code)$/.test(words) ? 'id' : /\b(percent|pct)\b/.test(words) ? '%' : '',
    );
    return text && `${words}: ${text}`;
  }
  const written = (nested: boolean): string[] =>
    Object.entries(value)
      .filter(([, item]) => (typeof item === 'object') === nested)
      .flatMap(([key, item]) => anyClaims(item, key) || []);
  return paragraphs(written(false).join(', '), ...written(true));
}
