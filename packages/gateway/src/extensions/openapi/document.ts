// Reads a document of any version as OpenAPI 3.1, and follows its references.
import { readFile } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import { upgradeFromTwoToThree } from '@scalar/openapi-upgrader/2.0-to-3.0';
import { upgradeFromThreeToThreeOne } from '@scalar/openapi-upgrader/3.0-to-3.1';
import { isRecord } from '../../core/util/json.ts';
import { readBytes } from '../../shared/http/reply.ts';
import { bundle, refersOutside } from './bundle.ts';
import type { OpenApi } from './config.ts';
import { pointAt, type Node } from './node.ts';

const fetchMs = 20_000;
/** GitHub's is 13 MB. */
const mostBytes = 64 * 1024 * 1024;

/** Where the document is fetched from, unless it is a file or an object. */
export function addressOf({ document }: OpenApi): URL | undefined {
  const url = typeof document === 'string' ? URL.parse(document) : document;
  return url instanceof URL && /^https?:$/.test(url.protocol) ? url : undefined;
}

async function download(url: URL, { headers, baseURL }: OpenApi): Promise<Uint8Array> {
  const isOwn = typeof headers === 'object' && new URL(baseURL ?? url).origin === url.origin;
  const response = await fetch(url, {
    headers: isOwn ? headers : undefined,
    redirect: 'manual',
    signal: AbortSignal.timeout(fetchMs),
  });
  if (response.ok) return readBytes(response, mostBytes);
  await response.body?.cancel();
  const moved = response.headers.get('Location');
  throw new Error(`it answered ${response.status}${moved ? `, and points to ${moved}` : ''}`);
}

async function parse(bytes: Uint8Array): Promise<unknown> {
  const text = (await import('../../shared/text.ts')).decodeText(bytes).text;
  // JSON is YAML too, but its own parser is a hundred times as fast.
  if (/^\s*\{\s*"/.test(text)) return JSON.parse(text);
  return (await import('yaml')).parse(text, { merge: true, maxAliasCount: 10_000, logLevel: 'error' });
}

export async function readDocument(api: OpenApi): Promise<Node> {
  const { document: source } = api;
  const fetched = addressOf(api);
  const url =
    fetched ?? (typeof source === 'string' ? pathToFileURL(source) : source instanceof URL && source);
  const load = async (from: URL): Promise<unknown> =>
    parse(await (fetched ? download(from, api) : readFile(from)));
  const given: unknown = url ? await load(url) : JSON.parse(JSON.stringify(source));
  const root = (isRecord(given) ? given : {}) as Node;
  const { swagger, openapi } = root;
  // YAML reads an unquoted 2.0 as a number.
  const version = String(
    typeof (swagger ?? openapi) === 'number' ? (swagger ?? openapi).toFixed(1) : (swagger ?? openapi),
  );
  if (!(swagger ? /^2\.0/ : /^3\.\d/).test(version))
    throw new Error('it has neither "openapi: 3.x" nor "swagger: 2.0" at its top');
  const document = url && refersOutside(root) ? await bundle(root, url, load) : root;
  if (!isRecord(document.paths)) throw new Error('it has no "paths"');
  // Swagger's default is the scheme that served the document. The upgrade would take plain HTTP.
  const schemes = document.schemes?.length ? document.schemes : [fetched?.protocol.slice(0, -1) ?? 'https'];
  return upgradeFromThreeToThreeOne(
    upgradeFromTwoToThree({
      ...document,
      ...(swagger ? { swagger: version, schemes } : { openapi: version }),
    }),
  );
}

/** What a reference names. */
export function targetOf(document: Node, { $ref: ref, $problem }: Node): unknown {
  if ($problem || !ref.startsWith('#/'))
    throw new Error(`"${ref}" cannot be followed: ${$problem ?? 'give the document as a file or a URL'}`);
  const target = pointAt(document, ref);
  if (target === undefined) throw new Error(`"${ref}" names nothing in the document`);
  return target;
}

/** The object itself, if this is a reference to one. What stands beside a reference wins. */
export function resolve(document: Node, node: unknown, followed: string[] = []): Node {
  if (!isRecord(node)) throw new Error(`${JSON.stringify(node)} stands where an object belongs`);
  const { $ref, ...rest } = node;
  if (typeof $ref !== 'string') return node;
  if (followed.includes($ref)) throw new Error(`"${$ref}" refers to itself`);
  return { ...resolve(document, targetOf(document, node), [...followed, $ref]), ...rest };
}

/** The URL of one of these servers, with the defaults of its variables. One on the `preferred` origin comes first. */
export function serverIn(servers: unknown, preferred?: URL): URL | undefined {
  const urls = (Array.isArray(servers) && servers.length > 0 ? servers : [{ url: '/' }]).flatMap(
    (server: Node) => {
      const text = String(server.url).replace(
        /\{([^}]*)\}/g,
        (all, name: string) => server.variables?.[name]?.default ?? all,
      );
      const url = /[{}]/.test(text) ? null : URL.parse(text, preferred);
      return url && /^https?:$/.test(url.protocol) ? url : [];
    },
  );
  const [first] = urls;
  // The order of Swagger's `schemes` means nothing, and the calls carry credentials.
  const secure = urls.find(({ href }) => href === first?.href.replace(/^http:/, 'https:'));
  return urls.find(({ origin }) => origin === preferred?.origin) ?? secure ?? first;
}
