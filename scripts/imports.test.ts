import { expect, it } from 'vitest';
import manifest from '../package.json' with { type: 'json' };
import { type Import, importGraph } from './lib/import-graph.ts';

const within = (to: string, packages: string[]) => packages.some((name) => `${to}/`.startsWith(`${name}/`));

const browserLibraries = ['lit', '@lit/context', 'marked', '@microsoft/fetch-event-source'];

/** What an installed package can load on a server. */
const serverLibrary = (to: string) =>
  to.startsWith('node:') || (within(to, Object.keys(manifest.dependencies)) && !within(to, browserLibraries));

/** Classic zod compiles code at run time, which a strict CSP refuses. */
const safeZod = ({ to, kind }: Import) => to === 'zod/mini' || (kind === 'type' && within(to, ['zod']));

const rules: { folder: string; entries: string[]; may: string; allows(edge: Import): boolean }[] = [
  { folder: 'packages/protocol', entries: ['index.ts'], may: 'zod/mini', allows: safeZod },
  {
    folder: 'packages/widget',
    entries: ['index.ts', 'loader.ts', 'app.ts'],
    may: 'the protocol and browser libraries',
    allows: (edge) => edge.to === '@agent-run/protocol' || safeZod(edge) || within(edge.to, browserLibraries),
  },
  {
    folder: 'packages/gateway',
    entries: ['index.ts', 'cli/main.ts'],
    may: 'the protocol and run-time dependencies',
    allows: ({ from, to, kind }) =>
      (kind === 'type' && to === 'analyzer-typescript') ||
      to === '@agent-run/protocol' ||
      serverLibrary(to) ||
      to === 'package.json' ||
      (from.includes('/cli/') && to === '#demo'),
  },
  {
    folder: 'demo',
    entries: ['index.ts'],
    may: 'public entry points and run-time dependencies',
    allows: ({ to }) =>
      Object.hasOwn(manifest.exports, to.replace(/^agent-run\//, './')) || serverLibrary(to),
  },
];

const named = (edges: Import[]) => edges.map(({ from, to }) => `${from} imports ${to}`);

it.each(rules)('$folder imports only its own files, $may', ({ folder, entries, allows }) => {
  const edges = importGraph(entries.map((entry) => `${folder}/src/${entry}`));
  const own = (edge: Import) => edge.file && edge.to.startsWith(`${folder}/`);
  expect(edges.some(own)).toBe(true);
  expect(named(edges.filter((edge) => !own(edge) && !allows(edge)))).toEqual([]);
});

const loadedAtOnce = (entry: string) => importGraph([entry], ({ kind }) => kind === 'static');

it('the gateway loads a model provider only when a config names it', () => {
  const edges = loadedAtOnce('packages/gateway/src/index.ts');
  expect(named(edges.filter(({ to }) => to.startsWith('@ai-sdk/') && to !== '@ai-sdk/provider'))).toEqual([]);
});

it.each(['packages/widget/src/loader.ts', 'packages/gateway/src/cli/main.ts'])(
  '%s starts with no library',
  (entry) => {
    expect(named(loadedAtOnce(entry).filter(({ file, to }) => !file && !to.startsWith('node:')))).toEqual([]);
  },
);
