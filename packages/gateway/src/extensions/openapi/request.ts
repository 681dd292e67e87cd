// An operation's input as an HTTP request, in the styles that its document names.
import { InputError } from '../../core/tools/results.ts';
import { isRecord } from '../../core/util/json.ts';
import { jsonBody, type Request } from '../../shared/http/request.ts';
import { asText, fillUrl } from '../../shared/http/url.ts';
import { withRawIntegers } from './long-integers.ts';
import type { Operation, Parameter } from './operations.ts';

type Pair = [name: string, value: string];

const isGiven = (value: unknown): boolean => value !== undefined && value !== null;

/** `a[b]=1` and `a[0][b]=1`, as Rails, PHP and Stripe read them. */
function nested(name: string, value: unknown): Pair[] {
  if (!isGiven(value)) return [];
  if (typeof value !== 'object') return [[name, asText(value)]];
  return Object.entries(value as object).flatMap(([key, item]) => nested(`${name}[${key}]`, item));
}

const separators: Record<string, string> = { spaceDelimited: ' ', pipeDelimited: '|' };

function joined({ key: field, style, explode }: Parameter, value: unknown): string {
  if (style === 'json') return JSON.stringify(value);
  const items = isRecord(value)
    ? Object.entries(value).map(([key, item]) => `${key}${explode ? '=' : ','}${asText(item)}`)
    : [value].flat().map(asText);
  const separator = separators[style] ?? ',';
  // The server would read more values than the approval showed.
  if (
    typeof value === 'object' &&
    Object.entries(value ?? {})
      .flat()
      .some((item) => asText(item).includes(separator))
  )
    throw new InputError(`${field}: no item can hold "${separator}".`);
  return items.join(separator);
}

function inQuery(parameter: Parameter, value: unknown): Pair[] {
  const { key, name, style, explode, schema } = parameter;
  if (style === 'deepObject') return nested(name, value);
  if (style === 'json' || !explode) return [[name, joined(parameter, value)]];
  if (!isRecord(value)) return [value].flat().map((item) => [name, asText(item)]);
  // Each field becomes a parameter, so one that the document does not list could be any: "sudo", say.
  const listed = isRecord(schema.properties) ? schema.properties : {};
  return Object.entries(value).flatMap(([field, item]) => {
    if (!Object.hasOwn(listed, field)) throw new InputError(`${key}: has no field "${field}".`);
    return [item]
      .flat()
      .filter(isGiven)
      .map((one): Pair => [field, asText(one)]);
  });
}

function encode(
  { type, brackets, schema }: NonNullable<Operation['body']>,
  value: unknown,
): Pick<Request, 'headers' | 'body'> {
  // Rails and Laravel take it for the request's method, which would be another operation.
  if (isRecord(value) && '_method' in value && !Object.hasOwn(schema.properties ?? {}, '_method'))
    throw new InputError('body: has no field "_method".');
  if (type.includes('json')) return jsonBody(withRawIntegers(value, schema), type);
  if (type.startsWith('text/')) return { headers: { 'Content-Type': type }, body: asText(value) };
  if (!isRecord(value)) throw new InputError('body: must be an object.');
  const body = type.startsWith('multipart/') ? new FormData() : new URLSearchParams();
  for (const [name, field] of Object.entries(value)) {
    const items = [field].flat().filter(isGiven);
    const isNested = body instanceof URLSearchParams && (brackets.includes(name) || items.some(isRecord));
    const pairs = isNested ? nested(name, field) : items.map((item): Pair => [name, asText(item)]);
    for (const pair of pairs) body.append(...pair);
  }
  return { body };
}

export function requestOf(
  operation: Operation,
  input: Record<string, unknown>,
  slashes: string[] = [],
): Request {
  const given = (place: Parameter['in']): [Parameter, unknown][] =>
    operation.parameters
      .filter(({ key, in: own }) => own === place && Object.hasOwn(input, key) && isGiven(input[key]))
      .map((parameter) => [parameter, input[parameter.key]]);

  const inPath = given('path');
  const url = fillUrl(
    operation.url,
    Object.fromEntries(
      inPath.map(([one, value]) => [one.key, typeof value === 'object' ? joined(one, value) : value]),
    ),
    inPath.flatMap(([{ key, name }]) => (slashes.includes(name) ? key : [])),
  );
  for (const pair of given('query').flatMap(([one, value]) => inQuery(one, value)))
    url.searchParams.append(...pair);

  const headers = given('header').map(([one, value]): Pair => {
    const text = joined(one, value);
    if (!/^[ -~]*$/.test(text)) throw new InputError(`${one.key}: can hold only ASCII, on one line.`);
    return [one.name, text];
  });
  const { body, method, accept } = operation;
  if (accept) headers.push(['Accept', accept]);
  // Many servers refuse an empty body where they expect JSON, even if the document calls it optional.
  const value = input.body ?? (body?.schema.type === 'object' ? {} : undefined);
  const encoded = body && value !== undefined ? encode(body, value) : {};
  return { url, method, ...encoded, headers: { ...Object.fromEntries(headers), ...encoded.headers } };
}
