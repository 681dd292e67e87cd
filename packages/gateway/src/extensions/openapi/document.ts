// Reads a document of any version as OpenAPI 3.1, and follows its references.
import { readFile } from 'node:fs/promises';
import { upgradeFromTwoToThree } from '@scalar/openapi-upgrader/2.0-to-3.0';
import { upgradeFromThreeToThreeOne } from '@scalar/openapi-upgrader/3.0-to-3.1';
import { isRecord } from '../../core/util/json.ts';
import { readBytes } from '../../shared/http/reply.ts';
import type { OpenApi } from './config.ts';

/** A part of a document. Nothing has vouched for its shape. */
export type Node = Record<string, any>;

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
  const text = (await import('../../core/files/text.ts')).decodeText(bytes).text;
  // JSON is YAML too, but its own parser is a hundred times as fast.
  if (/^\s*\{\s*"/.test(text)) return JSON.parse(text);
  return (await import('yaml')).parse(text, { merge: true, maxAliasCount: 10_000, logLevel: 'error' });
}

export async function readDocument(api: OpenApi): Promise<Node> {
  const { document: source } = api;
  const url = addressOf(api);
  const document: unknown =
    typeof source === 'string' || source instanceof URL
      ? await parse(await (url ? download(url, api) : readFile(source)))
      : JSON.parse(JSON.stringify(source));
  const { swagger, openapi, paths } = (isRecord(document) ? document : {}) as Node;
  // YAML reads an unquoted 2.0 as a number.
  const version = String(
    typeof (swagger ?? openapi) === 'number' ? (swagger ?? openapi).toFixed(1) : (swagger ?? openapi),
  );
  if (!(swagger ? /^2\.0/ : /^3\.\d/).test(version))
    throw new Error('it has neither "openapi: 3.x" nor "swagger: 2.0" at its top');
  if (!isRecord(paths)) throw new Error('it has no "paths"');
  return upgradeFromThreeToThreeOne(
    upgradeFromTwoToThree({ ...(document as Node), [swagger ? 'swagger' : 'openapi']: version }),
  );
}

/** What a reference names. */
export function targetOf(document: Node, ref: string): unknown {
  if (!ref.startsWith('#/'))
    throw new Error(`"${ref}" is outside the document. Bundle its files into one, as "redocly bundle" does`);
  const target = decodeURIComponent(ref)
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'))
    .reduce<any>((node, key) => (node && Object.hasOwn(node, key) ? node[key] : undefined), document);
  if (target === undefined) throw new Error(`"${ref}" names nothing in the document`);
  return target;
}

/** The object itself, if this is a reference to one. What stands beside a reference wins. */
export function resolve(document: Node, node: unknown, followed: string[] = []): Node {
  if (!isRecord(node)) throw new Error(`${JSON.stringify(node)} stands where an object belongs`);
  const { $ref, ...rest } = node;
  if (typeof $ref !== 'string') return node;
  if (followed.includes($ref)) throw new Error(`"${$ref}" refers to itself`);
  return { ...resolve(document, targetOf(document, $ref), [...followed, $ref]), ...rest };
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
  return urls.find(({ origin }) => origin === preferred?.origin) ?? urls[0];
}
