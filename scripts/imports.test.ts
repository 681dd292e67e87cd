import { existsSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import manifest from '../package.json' with { type: 'json' };
import { importGraph, importsInCycles, type Import } from './lib/import-graph.ts';
import { bundled, installed, within } from './lib/libraries.ts';
import { fromRoot } from './lib/paths.ts';

const browserLibraries = ['lit', '@lit/context', '@lit/task', 'diff', 'temml', '@speed-highlight/core'];

/** What an installed package can load on a server. */
const serverLibrary = (to: string) =>
  to.startsWith('node:') || (within(to, [...installed, ...bundled]) && !within(to, browserLibraries));

/** Classic zod compiles code at run time, which a strict CSP refuses. */
const safeZod = ({ to, kind }: Import) => to === 'zod/mini' || (kind === 'type' && within(to, ['zod']));

const rules: { folder: string; entries: string[]; may: string; allows(edge: Import): boolean }[] = [
  { folder: 'packages/protocol', entries: ['index.ts'], may: 'zod/mini', allows: safeZod },
  {
    folder: 'packages/widget',
    entries: ['index.ts', 'loader.ts', 'app.ts', 'pages/console/main.ts', 'pages/builder/main.ts'],
    may: 'the protocol and browser libraries',
    allows: (edge) =>
      edge.to === '@agent-run/protocol' ||
      safeZod(edge) ||
      within(edge.to, [...browserLibraries, 'eventsource-parser', 'marked']),
  },
  {
    folder: 'packages/gateway',
    entries: [
      'index.ts',
      'testing/index.ts',
      'cli/main.ts',
      'shared/tables/workbook-reader.ts',
      'core/store/sqlite-vacuum.ts',
      'extensions/knowledge/extract/page-parser.ts',
    ],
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

it.each(rules)('$folder has no cycle among its files or folders', ({ folder, entries }) => {
  expect(named(importsInCycles(importGraph(entries.map((entry) => `${folder}/src/${entry}`))))).toEqual([]);
});

const gateway = 'packages/gateway/src';
const gatewayImports = importGraph([`${gateway}/index.ts`, `${gateway}/cli/main.ts`]).filter(
  ({ file, to }) => file && to.startsWith(gateway),
);

it("the gateway's core imports only itself, and shared code only the core", () => {
  const leaving = (folder: string, ...below: string[]) =>
    gatewayImports.filter(
      ({ from, to }) =>
        from.startsWith(`${gateway}/${folder}/`) &&
        !within(
          to,
          [folder, ...below].map((name) => `${gateway}/${name}`),
        ),
    );
  expect(named([...leaving('core'), ...leaving('shared', 'core')])).toEqual([]);
});

const extensionOf = (path: string) => /\/extensions\/([^/]+)\//.exec(path)?.[1];

it('an extension is imported only by itself and where it is registered', () => {
  const registers = ['extensions/index.ts', 'extensions/types.ts', 'cli/command-list.ts'].map(
    (file) => `${gateway}/${file}`,
  );
  const entering = gatewayImports.filter(
    ({ from, to }) => extensionOf(to) && extensionOf(to) !== extensionOf(from),
  );
  expect(new Set(entering.map(({ from }) => from))).toEqual(new Set(registers));
});

const loadedAtOnce = (entry: string) => importGraph([entry], ({ kind }) => kind === 'static');

it("the gateway starts with its core and the extensions' declarations", () => {
  const beyondCore = loadedAtOnce(`${gateway}/index.ts`).filter(({ to }) =>
    /\/(extensions|shared)\/\w[^/]*\/|\/core\/trust\//.test(to),
  );
  expect(named(beyondCore.filter(({ to }) => !/\/(extension|config)\.ts$/.test(to)))).toEqual([]);
});

it.each([
  'files/upload.ts',
  'models/ollama/detect.ts',
  'runs/age-limits.ts',
  'runs/erase.ts',
  'runs/revoke.ts',
  'runs/loop/execute-undo.ts',
  'runs/loop/visitor-rate.ts',
])('the gateway loads core/%s only when it is first needed', (file) => {
  const isIt = ({ to }: Import) => to === `${gateway}/core/${file}`;
  expect(gatewayImports.some(isIt)).toBe(true);
  expect(named(loadedAtOnce(`${gateway}/index.ts`).filter(isIt))).toEqual([]);
});

it('a start loads as many lines as the architecture page says, to within 2%', () => {
  const page = readFileSync(fromRoot('docs/maintainers/architecture.md'), 'utf8');
  const stated = Number(/A start loads about ([\d,]+) lines/.exec(page)[1].replace(',', ''));
  // It comes by an import(), but with every start.
  const observer = `${gateway}/extensions/operators/changes/index.ts`;
  const edges = [`${gateway}/index.ts`, observer].flatMap((entry) => loadedAtOnce(entry));
  const files = new Set([observer, ...edges.flatMap(({ file, to }) => (file ? to : []))]);
  const lines = [...files]
    .map((file) => readFileSync(fromRoot(file), 'utf8'))
    .join('')
    .match(/\n/g).length;
  expect(Math.abs(lines / stated - 1), `It loads ${lines} lines`).toBeLessThan(0.02);
});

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

it('docs/maintainers/architecture.md names only files that there are', () => {
  const page = readFileSync(fromRoot('docs/maintainers/architecture.md'), 'utf8');
  const paths = page.match(/(?<=`)(core|cli|extensions|packages|scripts|e2e)\/[\w./-]+(?=`)/g);
  expect(paths.filter((path) => !existsSync(fromRoot(path)) && !existsSync(fromRoot(gateway, path)))).toEqual(
    [],
  );
});
