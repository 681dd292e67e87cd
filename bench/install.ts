// npm run bench -- install [CHECKOUT…]: what an install of the packed package brings, beside that of other, built checkouts.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type InstallSize, installSize } from '../scripts/lib/install-size.ts';
import { fromRoot, root } from '../scripts/lib/paths.ts';
import { printTable } from './figures.ts';

const npm = (cwd: string, ...args: string[]): string =>
  execFileSync('npm', [...args, '--silent'], { cwd, encoding: 'utf8' }).trim();

function measure(checkout: string, scratch: string): InstallSize {
  // A copy without scripts is packed, since packing would build the checkout again.
  const copy = join(scratch, 'package');
  const manifest = JSON.parse(readFileSync(join(checkout, 'package.json'), 'utf8'));
  for (const part of [...manifest.files, 'README.md', 'LICENSE'])
    cpSync(join(checkout, part), join(copy, part), { recursive: true });
  writeFileSync(join(copy, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
  npm(scratch, 'install', '--prefix', scratch, '--no-audit', join(copy, npm(copy, 'pack')));
  return installSize(scratch);
}

execFileSync(process.execPath, [fromRoot('scripts/build.ts'), 'types', 'manifest']);
const rows = [['', 'Packages', 'MB']];
for (const checkout of [root, ...process.argv.slice(2)]) {
  const scratch = mkdtempSync(join(tmpdir(), 'agent-run-install-'));
  try {
    const { packages, megabytes } = measure(checkout, scratch);
    rows.push([checkout === root ? 'This checkout' : checkout, String(packages), megabytes.toFixed(1)]);
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
printTable(rows);
