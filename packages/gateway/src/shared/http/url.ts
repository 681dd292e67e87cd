import { isRecord } from '../../core/util/json.ts';
import { InputError } from '../../core/tools/results.ts';

const placeholder = /\{([\w-]+)\}/g;

export const fieldsIn = (template: string): string[] =>
  [...template.matchAll(placeholder)].map((match) => match[1] as string);

export const asText = (value: unknown): string =>
  typeof value === 'string' ? value.toWellFormed() : JSON.stringify(value);

/** Fills a template so that no value can leave its own place in the URL. Those in `withSlashes` may be several segments. */
export function fillUrl(template: string, values: unknown, withSlashes: string[] = []): URL {
  const valueOf = (field: string): string => {
    const value = isRecord(values) && Object.hasOwn(values, field) ? values[field] : undefined;
    if (value === undefined || typeof value === 'object')
      throw new InputError(`${field}: must be a text or a number.`);
    if (Number.isInteger(value) && !Number.isSafeInteger(value))
      throw new InputError(`${field}: is too large to be sent exactly as a number.`);
    return asText(value);
  };
  const [, path = '', query = ''] = /^([^?]*)(.*)$/s.exec(template) ?? [];
  const filled = path.replace(placeholder, (_, field: string) => {
    const segments = withSlashes.includes(field) ? valueOf(field).split('/') : [valueOf(field)];
    // Escaping is not enough: proxies and frameworks decode %2F and resolve dots before they route.
    if (segments.some((text) => /^\.*$|[/\\;%\p{Cc}]/u.test(text)))
      throw new InputError(`${field}: cannot be empty or only dots, or hold "/", "\\", ";" or "%".`);
    return segments.map(encodeURIComponent).join('/');
  });
  return new URL(
    filled + query.replace(placeholder, (_, field: string) => encodeURIComponent(valueOf(field))),
  );
}

/** Adds the fields that the template does not use. One that the template's own query sets cannot be overridden. */
export function withQuery(url: URL, template: string, input: unknown): URL {
  const taken = new Set([...fieldsIn(template), ...url.searchParams.keys()]);
  for (const [name, value] of Object.entries(isRecord(input) ? input : {})) {
    if (taken.has(name) || value === null || value === undefined) continue;
    for (const item of [value].flat()) url.searchParams.append(name, asText(item));
  }
  return url;
}
