// The operations of a document, and the input that each takes.
import type { JsonSchema } from '@agent-run/protocol';
import { head, isRecord } from '../../core/util/json.ts';
import { resolve, serverIn } from './document.ts';
import { pointAt, type Node } from './node.ts';
import type { OpenApi } from './config.ts';
import { isFile, standalone } from './schema.ts';

const methods = ['get', 'head', 'post', 'put', 'patch', 'delete'];

/** An operation as the document lists it. */
export interface Entry {
  id: string;
  method: string;
  path: string;
  node: Node;
  pathItem: Node;
}

export interface Parameter {
  /** Its field in the input. */
  key: string;
  name: string;
  in: 'path' | 'query' | 'header';
  required: boolean;
  /** `json` is for one that the document describes by its `content`. */
  style: string;
  explode: boolean;
  schema: JsonSchema;
}

export interface Operation extends Entry {
  /** With a `{key}` for each path parameter. */
  url: string;
  parameters: Parameter[];
  /** `brackets` are the fields of a form that are sent as `a[0]` or `a[b]`. */
  body?: { type: string; required: boolean; schema: JsonSchema; brackets: string[] };
  input: JsonSchema;
  accept?: string;
}

/** The operation is in order, but no model can call it. */
export class Unsupported extends Error {}

export function entriesOf(document: Node): Map<string, Entry> {
  const entries = new Map<string, Entry>();
  for (const [path, given] of Object.entries(document.paths as Node)) {
    if (path.startsWith('x-') || given === null) continue;
    if (!path.startsWith('/')) throw new Error(`the path "${path}" must start with "/"`);
    const pathItem = resolve(document, given);
    for (const method of methods.filter((one) => pathItem[one])) {
      const node = pathItem[method] as Node;
      if (!isRecord(node)) throw new Error(`${method.toUpperCase()} ${path} must be an object`);
      const spelt = [method, ...(path.match(/[\p{L}\p{N}]+/gu) ?? [])].join('_');
      const own = typeof node.operationId === 'string' && node.operationId;
      let id = own && !entries.has(own) ? own : spelt;
      while (entries.has(id)) id += '_';
      entries.set(id, { id, method: method.toUpperCase(), path, node, pathItem });
    }
  }
  return entries;
}

/**
 * The operation that a router would give this URL to instead: `/users/export` is not `/users/{id}`. Of two paths that
 * fit, the one with a fixed word where they first differ wins.
 */
export function rivalFor(own: Operation, { pathname }: URL, entries: Iterable<Entry>): Entry | undefined {
  const segmentsOf = (path: string): string[] =>
    path
      .replace(/\/?([?#].*)?$/, '')
      .toLowerCase()
      .split('/');
  const isOpen = (segment = '{'): boolean => segment.includes('{');
  const ours = segmentsOf(own.path);
  // The server's own path comes first.
  const sent = segmentsOf(pathname).slice(segmentsOf(own.url.replace(/^\w+:\/\//, '')).length - ours.length);
  const fits = (segment: string, at: number): boolean =>
    at === 0 || /^\{[^}]*\}$/.test(segment) || segment === decodeURIComponent(sent[at] as string);
  return Iterator.from(entries).find(({ method, path }) => {
    const theirs = segmentsOf(path);
    if (method !== own.method || theirs.length !== sent.length || !theirs.every(fits)) return false;
    const differs = theirs.findIndex((segment, at) => isOpen(segment) !== isOpen(ours[at]));
    return differs >= 0 && !isOpen(theirs[differs]);
  });
}

/** Who is calling, and how the message travels, is never the model's to say. */
const reservedHeader =
  /^(accept.*|content-.*|(proxy-)?authorization|cookie|host|connection|transfer-encoding|(x-)?forwarded.*|x-(http-)?method.*|idempotency-key|agent-run-.*)$/i;

function isOffered(parameter: Node, document: Node, { headers }: OpenApi): boolean {
  const isIt = (name: unknown): boolean => String(name).toLowerCase() === parameter.name.toLowerCase();
  const schemes = Object.values<Node>(document.components?.securitySchemes ?? {});
  if (schemes.some((scheme) => scheme.in === parameter.in && isIt(scheme.name))) return false;
  if (parameter.in !== 'header') return parameter.in === 'path' || parameter.in === 'query';
  return (
    parameter.required === true &&
    !reservedHeader.test(parameter.name) &&
    !Object.keys(headers ?? {}).some(isIt)
  );
}

function parametersOf(document: Node, { node, pathItem, path }: Entry, api: OpenApi): Parameter[] {
  const inPath = [...path.matchAll(/\{([^}]+)\}/g)].map(([, name]) => name);
  const listed = [
    // Many documents forget to list these.
    ...inPath.map((name) => ({ name, in: 'path', schema: { type: 'string' } })),
    ...[pathItem.parameters ?? [], node.parameters ?? []].flat(),
  ].map((one) => resolve(document, one));
  if (listed.some((one) => typeof one.name !== 'string' || typeof one.in !== 'string'))
    throw new Error('each parameter needs a "name" and an "in"');

  const taken = new Set(node.requestBody ? ['body'] : []);
  return [...new Map(listed.map((one) => [`${one.in} ${one.name}`, one])).values()]
    .filter((one) => isOffered(one, document, api) && (one.in !== 'path' || inPath.includes(one.name)))
    .map((one) => {
      // Anthropic refuses a field with a name such as `filter[state]` or `$top`.
      let key = head(one.name.replace(/[^\w-]+/g, '_').replace(/^_|_$/g, ''), 50) || one.in;
      while (taken.has(key)) key = `${one.in}_${key}`;
      taken.add(key);
      const style: string = one.content ? 'json' : (one.style ?? (one.in === 'query' ? 'form' : 'simple'));
      const schema = one.schema ?? Object.values<Node>(one.content ?? {})[0]?.schema;
      // A function may set the header itself.
      const mayBeSet = one.in === 'header' && typeof api.headers === 'function';
      return {
        key,
        name: one.name,
        in: one.in,
        required: one.in === 'path' || (one.required === true && !mayBeSet),
        style,
        explode: one.explode ?? style === 'form',
        schema: standalone(document, { ...schema, description: one.description ?? schema?.description }),
      };
    });
}

const bodyTypes = [
  /^application\/json/,
  /^\w+\/[\w.+-]*json/,
  /^\*\/\*|^application\/\*/,
  /urlencoded/,
  /^multipart\/form-data/,
  /^text\//,
];

function bodyOf(document: Node, { node, method }: Entry): Operation['body'] {
  if (!node.requestBody || method === 'GET' || method === 'HEAD') return undefined;
  const { content = {}, required } = resolve(document, node.requestBody);
  const offered = Object.keys(content);
  if (offered.length === 0) return undefined;
  const type = bodyTypes.map((kind) => offered.find((one) => kind.test(one))).find(Boolean);
  if (!type) throw new Unsupported(`its body is ${offered.join(' or ')}`);
  const given: unknown = content[type]?.schema;
  const schema = standalone(
    document,
    type.startsWith('text/') && !type.includes('json') ? { type: 'string' } : given,
  );
  const takesFile = type.startsWith('multipart/') && needsFile(document, given);
  if (schema.readOnly || takesFile) throw new Unsupported('it uploads a file');
  const brackets = Object.entries<Node>(content[type]?.encoding ?? {}).flatMap(([name, { style }]) =>
    style === 'deepObject' ? name : [],
  );
  return {
    type: type.includes('*') ? 'application/json' : type,
    required: required === true,
    schema,
    brackets,
  };
}

function needsFile(document: Node, schema: unknown): boolean {
  const { properties = {}, required } = resolve(document, schema ?? {});
  const names = Object.keys(properties);
  const files = names.filter((name) => isFile(properties[name]));
  return files.some(
    (name) => files.length === names.length || (Array.isArray(required) && required.includes(name)),
  );
}

/** A server that has only JSON:API or CSV answers 406 to a request for plain JSON. */
function acceptOf(document: Node, { node }: Entry): string | undefined {
  const types = Object.entries<Node | null>(node.responses ?? {})
    .filter(([status]) => status.startsWith('2'))
    .map(([, reply]) => (typeof reply?.$ref === 'string' ? (pointAt(document, reply.$ref) as Node) : reply))
    .flatMap((reply) => Object.keys(reply?.content ?? {}));
  if (types.some((type) => /^application\/json|\*/.test(type))) return undefined;
  return (
    types.find((type) => /\+json\b/.test(type)) ??
    types.find((type) => /^text\/(plain|csv|markdown)/.test(type))
  );
}

export function operationOf(document: Node, entry: Entry, api: OpenApi, base: URL): Operation {
  const servers: unknown = entry.node.servers ?? entry.pathItem.servers;
  const server =
    !api.baseURL && Array.isArray(servers) && servers.length > 0 ? serverIn(servers, base) : base;
  if (server?.origin !== base.origin)
    throw new Unsupported(`it has a server of its own, outside ${base.origin}`);
  const parameters = parametersOf(document, entry, api);
  if (parameters.some(({ style }) => style === 'matrix' || style === 'label'))
    throw new Unsupported('its path has a parameter of the style "matrix" or "label"');
  const body = bodyOf(document, entry);
  const keyOf = (name: string): string | undefined =>
    parameters.find((one) => one.in === 'path' && one.name === name)?.key;
  // Some documents tell two operations of one path apart by a fragment.
  const path = entry.path.replace(/#.*/, '').replace(/\{([^}]+)\}/g, (_, name: string) => `{${keyOf(name)}}`);
  const inputs = [...parameters, ...(body ? [{ ...body, key: 'body' }] : [])];
  return {
    ...entry,
    url: server.origin + server.pathname.replace(/\/$/, '') + path,
    parameters,
    body,
    accept: acceptOf(document, entry),
    input: {
      type: 'object',
      properties: Object.fromEntries(inputs.map(({ key, schema }) => [key, schema])),
      required: inputs.filter(({ required }) => required).map(({ key }) => key),
      additionalProperties: false,
    },
  };
}
