import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { type ESTree, parseSync, Visitor } from 'vite';
import { fromRoot } from './paths.ts';

export interface Import {
  from: string;
  /** A package's specifier as written, or a file's path from the root. */
  to: string;
  file: boolean;
  kind: 'static' | 'dynamic' | 'type';
}

function importsOf(from: string): Import[] {
  const found: Import[] = [];
  const add = (source: ESTree.Expression | null, kind: Import['kind']) => {
    if (source?.type !== 'Literal' || typeof source.value !== 'string') return;
    const file = source.value.startsWith('.');
    found.push({ from, to: file ? posix.join(posix.dirname(from), source.value) : source.value, file, kind });
  };
  new Visitor({
    ImportDeclaration: (node) => add(node.source, node.importKind === 'type' ? 'type' : 'static'),
    ExportNamedDeclaration: (node) => add(node.source, node.exportKind === 'type' ? 'type' : 'static'),
    ExportAllDeclaration: (node) => add(node.source, node.exportKind === 'type' ? 'type' : 'static'),
    ImportExpression: (node) => add(node.source, 'dynamic'),
    TSImportType: (node) => add(node.source, 'type'),
  }).visit(parseSync(from, readFileSync(fromRoot(from), 'utf8')).program);
  return found;
}

/** Every import that the entries lead to through the repository's own files. */
export function importGraph(entries: string[], follow: (edge: Import) => boolean = () => true): Import[] {
  const files = new Set(entries);
  const edges: Import[] = [];
  for (const file of files) {
    for (const edge of importsOf(file).filter(follow)) {
      edges.push(edge);
      if (edge.file && /\.[jt]s$/.test(edge.to)) files.add(edge.to);
    }
  }
  return edges;
}

/** The files or folders, side by side in one folder, that hold the two ends of an import. */
function siblingsOf({ from, to }: Import): [string, string] {
  const [source, target] = [from.split('/'), to.split('/')];
  const depth = source.findIndex((name, index) => name !== target[index]) + 1;
  return [source.slice(0, depth).join('/'), target.slice(0, depth).join('/')];
}

/** The imports, of any kind, that are part of a cycle among the files and folders of any one folder. */
export function importsInCycles(edges: Import[]): Import[] {
  const own = edges.filter(({ file }) => file);
  const links = Map.groupBy(own.map(siblingsOf), ([from]) => from);
  return own.filter((edge) => {
    const [from, to] = siblingsOf(edge);
    const reached = new Set([to]);
    for (const place of reached) for (const [, next] of links.get(place) ?? []) reached.add(next);
    return reached.has(from);
  });
}
