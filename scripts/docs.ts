// `npm run docs` rewrites the reference in docs/reference/elements.md; with `--check` it fails if that would change it.
import { readFileSync, writeFileSync } from 'node:fs';
import { format } from 'oxfmt';
import style from '../.oxfmtrc.json' with { type: 'json' };
import { analyzeElements } from './lib/elements/manifest.ts';
import { referenceOf } from './lib/elements/reference.ts';
import { fromRoot } from './lib/paths.ts';

const file = 'docs/reference/elements.md';
const marker = "<!-- `npm run docs` writes all that follows, from the elements' JSDoc. -->";

const before = readFileSync(fromRoot(file), 'utf8');
if (!before.includes(marker)) throw new Error(`${file} has lost this line. Put it back:\n${marker}`);
const [guide] = before.split(marker);
const { code: after } = await format(file, `${guide}${marker}\n\n${referenceOf(analyzeElements())}\n`, style);

if (!process.argv.includes('--check')) writeFileSync(fromRoot(file), after);
else if (after !== before) {
  console.error(`${file} no longer matches the elements' JSDoc. Run "npm run docs".`);
  process.exitCode = 1;
}
