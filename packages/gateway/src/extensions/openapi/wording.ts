// What the model and the user read of an operation.
import { head, isRecord } from '../../core/util/json.ts';
import { defaultLabel } from '../../shared/mcp/labels.ts';
import { asText } from '../../shared/http/url.ts';
import type { Operation } from './operations.ts';

const descriptionChars = 1000;
const titleChars = 80;

const textOf = (value: unknown): string => (typeof value === 'string' ? value.trim() : '');

export function descriptionOf({ node, method, path }: Operation): string {
  const words = [...new Set([node.summary, node.description].map(textOf))].filter(Boolean).join('\n');
  return `${head(words, descriptionChars)}\n${method} ${path}${node.deprecated ? ' (deprecated)' : ''}`.trim();
}

/** "Edit an issue: ana / notes / 3, closed": the summary's first sentence, the record, and a first value. */
export function labelFor({ id, node, parameters }: Operation): (input: Record<string, unknown>) => string {
  const [sentence = ''] = textOf(node.summary).split(/\.(?:\s|$)|\n/);
  const title =
    sentence.length > titleChars ? undefined : sentence.charAt(0).toUpperCase() + sentence.slice(1);
  return ({ body, ...input }) => {
    const valuesIn = (place: string): [string, unknown][] =>
      parameters.filter((one) => one.in === place && one.key in input).map(({ key }) => [key, input[key]]);
    const record = valuesIn('path').map(([, value]) => asText(value));
    // A bare number, such as a page's size, says nothing without its name.
    const words = [...valuesIn('query'), ...Object.entries(isRecord(body) ? body : {})].filter(
      ([, value]) => typeof value === 'string',
    );
    return defaultLabel({ name: id, title }, Object.fromEntries([['', record.join(' / ')], ...words]));
  };
}
