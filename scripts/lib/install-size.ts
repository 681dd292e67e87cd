import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export interface InstallSize {
  packages: number;
  /** As `du -sm` gives it on a disk with blocks of 4 kB, whatever this disk has. */
  megabytes: number;
}

const block = 4096;

/** What npm has installed in a folder. */
export function installSize(folder: string): InstallSize {
  const modules = join(folder, 'node_modules');
  const { packages } = JSON.parse(readFileSync(join(modules, '.package-lock.json'), 'utf8'));
  let blocks = 0;
  for (const path of readdirSync(modules, { recursive: true, encoding: 'utf8' })) {
    const stats = lstatSync(join(modules, path));
    blocks += stats.isFile() ? Math.ceil(stats.size / block) : Number(stats.isDirectory());
  }
  return { packages: Object.keys(packages).length, megabytes: (blocks * block) / 2 ** 20 };
}
