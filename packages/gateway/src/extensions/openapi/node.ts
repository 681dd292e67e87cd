/** A part of a document. Nothing has vouched for its shape. */
export type Node = Record<string, any>;

/** What a JSON pointer, such as `#/a/b`, names. */
export const pointAt = (root: unknown, fragment: string): unknown =>
  decodeURIComponent(fragment)
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'))
    .reduce<any>((node, key) => (node && Object.hasOwn(node, key) ? node[key] : undefined), root);
