// Makes one document of a document that refers to other files.
import { isRecord } from '../../core/util/json.ts';
import { pointAt, type Node } from './node.ts';

const mostFiles = 5000;
const mostInlined = 100_000;

/** `schemas` is the map of named schemas. */
type Place = 'schema' | 'schemas' | 'other';

/** No call depends on these, and they often refer to prose or code. */
const unread = /^(x-.*|examples?|description|info|tags|callbacks|webhooks|links|headers)$/;

function placeOf(key: string, parent: Place): Place {
  if (parent !== 'other' || key === 'schema') return 'schema';
  return key === 'schemas' || key === 'definitions' ? 'schemas' : 'other';
}

/**
 * Schemas of other files, which may contain themselves, join the document's named ones. All else is written in its
 * place, where the upgrade from an older version looks for it. A reference that cannot be followed keeps the reason as
 * `$problem`, and stops the start only if an operation needs it.
 */
export async function bundle(root: Node, address: URL, load: (url: URL) => Promise<unknown>): Promise<Node> {
  const files = new Map<string, Promise<unknown>>();
  const named = new Map<string, string>();
  const schemas: Node = {};
  let room = mostInlined;

  async function read({ href, hash, protocol, host }: URL): Promise<unknown> {
    if (protocol !== address.protocol || host !== address.host)
      throw new Error(
        `it is not ${address.host ? `on ${address.origin}` : 'a local file'}, as the document is`,
      );
    const file = href.replace(/#.*/, '');
    if (!files.has(file) && files.size >= mostFiles) throw new Error(`there are over ${mostFiles} files`);
    if (!files.has(file)) files.set(file, load(new URL(file)));
    const target = pointAt(await files.get(file), hash);
    if (target === undefined) throw new Error('it names nothing in that file');
    return target;
  }

  async function follow(ref: string, base: URL, place: Place, above: string[]): Promise<unknown> {
    const url = new URL(ref, base);
    if (url.href === address.href + url.hash) return { $ref: url.hash };
    const target = await read(url);
    if (place !== 'schema') {
      if (above.includes(url.href) || --room < 0)
        throw new Error('it refers to itself, or is used too often');
      return visit(target, url, place, [...above, url.href]);
    }
    if (!named.has(url.href)) {
      const name = `agent-run.${named.size}`;
      named.set(url.href, name);
      schemas[name] = await visit(target, url, place, []);
    }
    return { $ref: `#/${root.swagger ? 'definitions' : 'components/schemas'}/${named.get(url.href)}` };
  }

  async function visit(node: unknown, base: URL, place: Place, above: string[]): Promise<any> {
    if (typeof node !== 'object' || node === null) return node;
    const entries: [string, unknown][] = [];
    for (const [key, value] of Object.entries(node)) {
      // Under `parameters` and the like, a key is a name of the author's.
      const isRead = place !== 'other' || !unread.test(key) || (isRecord(value) && 'in' in value);
      entries.push([key, isRead ? await visit(value, base, placeOf(key, place), above) : value]);
    }
    if (Array.isArray(node)) return entries.map(([, value]) => value);
    const { $ref, ...rest } = Object.fromEntries(entries);
    if (typeof $ref !== 'string') return Object.fromEntries(entries);
    const target = await follow($ref, base, place, above).catch((error: Error) => ({
      $ref,
      $problem: error.message,
    }));
    return isRecord(target) ? { ...target, ...rest } : target;
  }

  const whole: Node = await visit(root, address, 'other', []);
  if (root.swagger) return { ...whole, definitions: { ...whole.definitions, ...schemas } };
  return {
    ...whole,
    components: { ...whole.components, schemas: { ...whole.components?.schemas, ...schemas } },
  };
}

export function refersOutside(node: unknown): boolean {
  if (typeof node !== 'object' || node === null) return false;
  const { $ref } = node as Node;
  return (typeof $ref === 'string' && !$ref.startsWith('#')) || Object.values(node).some(refersOutside);
}
