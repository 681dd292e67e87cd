// `npm run docs` rewrites what stands between `<!-- generated: … -->` and `<!-- end -->` in docs/reference, from the
// source's doc comments and schemas. With `--check` it fails if that would change a page.
import { globSync, readFileSync, writeFileSync } from 'node:fs';
import { format } from 'oxfmt';
import style from '../.oxfmtrc.json' with { type: 'json' };
import { analyzeElements } from './lib/elements/manifest.ts';
import { referenceOf } from './lib/elements/reference.ts';
import { anchorOf } from './lib/markdown.ts';
import { fromRoot } from './lib/paths.ts';
import { commandTables } from './lib/reference/cli.ts';
import { fieldTable, limitTables } from './lib/reference/config.ts';
import { protocolTables } from './lib/reference/protocol.ts';
import { routeTables } from './lib/reference/routes.ts';

const block = /(?<=<!-- generated: (.+) -->)[^]*?(?=<!-- end -->)/g;

const generators: Record<string, () => string | Promise<string>> = {
  elements: () => referenceOf(analyzeElements()),
  limits: limitTables,
  routes: routeTables,
  cli: commandTables,
  commands: () => protocolTables('command'),
  events: () => protocolTables('event'),
};

/** Any other block is named by the path of a type's fields. It is linked by the heading above it. */
function linksOf(page: string): Map<string, string> {
  const paths = [...page.matchAll(block)].filter(([, name = '']) => !(name in generators));
  return new Map(
    paths.map(({ 1: path = '', index }) => {
      const heading = page
        .slice(0, index)
        .match(/(?<=^#+ ).+/gm)!
        .at(-1)!;
      return [path, `[${heading}](#${anchorOf(heading)})`];
    }),
  );
}

const unused = new Set([...Object.keys(generators), 'Config']);
for (const file of globSync('docs/reference/*.md', { cwd: fromRoot('.') })) {
  const before = readFileSync(fromRoot(file), 'utf8');
  const names = [...before.matchAll(block)].map(([, name = '']) => name);
  if (names.length === 0) continue;
  const links = linksOf(before).set('Config.limits', '[Limits](limits.md)');
  const texts = await Promise.all(names.map(async (name) => generators[name]?.() ?? fieldTable(name, links)));
  const filled = before.replaceAll(block, (_, name: string) => `\n\n${texts[names.indexOf(name)]}\n\n`);
  const { code: after } = await format(file, filled, style);
  for (const name of names) unused.delete(name);

  if (!process.argv.includes('--check')) writeFileSync(fromRoot(file), after);
  else if (after !== before) {
    console.error(`${file} no longer matches the source. Run "npm run docs".`);
    process.exitCode = 1;
  }
}
if (unused.size > 0)
  throw new Error(`No page has the line "<!-- generated: ${[...unused][0]} -->". Put it back.`);
