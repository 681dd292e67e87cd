// Two real documentation sites, from Debian's packages.
import { execFileSync } from 'node:child_process';
import { existsSync, globSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromRoot } from '../../scripts/lib/paths.ts';

export const sites = {
  django: {
    debian: 'python-django-doc',
    root: 'usr/share/doc/python-django-doc/html',
    // Source listings and lists of every name.
    exclude: ['_modules/**', 'genindex.html', 'py-modindex.html', 'search.html'],
  },
  'libreoffice-ko': { debian: 'libreoffice-help-ko', root: 'usr/share/libreoffice/help', exclude: [] },
};

export type SiteName = keyof typeof sites;

/** The site's pages by their path. The package is unpacked once, and not installed. */
export function pagesOf(name: SiteName): Map<string, Buffer> {
  const { debian, root, exclude } = sites[name];
  const cwd = fromRoot(`.programs/${debian}`);
  if (!existsSync(join(cwd, root))) {
    mkdirSync(cwd, { recursive: true });
    execFileSync('apt-get', ['download', debian], { cwd });
    execFileSync('dpkg', ['--extract', globSync('*.deb', { cwd })[0]!, '.'], { cwd });
  }
  const paths = globSync('**/*.html', { cwd: join(cwd, root), exclude });
  return new Map(paths.map((path) => [`/${path}`, readFileSync(join(cwd, root, path))]));
}
