import { existsSync, globSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, it } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { anchorsOf, cellsOf, linksOf } from './markdown.ts';
import { fromRoot, root } from './paths.ts';

const pages = globSync(['*.md', '{docs,examples}/**/*.md'], { cwd: root });

const localLinks = (page) =>
  linksOf(page)
    .filter((link) => !URL.canParse(link))
    .map((link) => {
      const [path, anchor] = link.split('#');
      return { link, file: path ? posix.join(posix.dirname(page), path) : page, anchor };
    });

/** npm adds the first two by itself. */
const isShipped = (file) =>
  ['README.md', 'LICENSE', ...manifest.files].some((entry) => `${file}/`.startsWith(`${entry}/`));

it.each(pages)('every link of %s leads somewhere, also in the installed package', (page) => {
  const broken = localLinks(page).filter(
    ({ file, anchor }) =>
      !existsSync(fromRoot(file)) || !isShipped(file) || (anchor && !anchorsOf(file).includes(anchor)),
  );
  expect(broken.map(({ link }) => link)).toEqual([]);
});

it('has every page of the manual on its map', () => {
  const mapped = ['docs/README.md', ...localLinks('docs/README.md').map(({ file }) => file)];
  expect(pages.filter((page) => page.startsWith('docs/') && !mapped.includes(page))).toEqual([]);
});

it.each(pages)('no table cell of %s holds a paragraph', (page) => {
  expect(cellsOf(page).filter((cell) => cell.length > 200)).toEqual([]);
});
