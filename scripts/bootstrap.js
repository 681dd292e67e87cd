// `node scripts/bootstrap.js NAME ARGS` runs scripts/NAME.ts, also on a fresh clone with only Node 20.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import {
  install,
  isModernNode,
  npmInstallIn,
  runWithModernNode,
} from '../packages/gateway/src/cli/modern-node.js';

const root = fileURLToPath(new URL('..', import.meta.url));

/**
 * @param {string} file
 * @returns {Record<string, { version?: string, optional?: boolean }>}
 */
function packagesOf(file) {
  const path = join(root, file);
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).packages : {};
}

function dependenciesAreCurrent() {
  const installed = packagesOf('node_modules/.package-lock.json');
  return Object.entries(packagesOf('package-lock.json')).every(
    ([path, { version, optional }]) =>
      !path.startsWith('node_modules/') || optional || installed[path]?.version === version,
  );
}

// npm passes a signal on to its shell, and some shells (Debian's) die of it without passing it on to us.
const parent = process.ppid;
const watchParent = setInterval(() => {
  if (process.ppid === parent) return;
  clearInterval(watchParent);
  process.kill(process.pid, 'SIGTERM');
}, 100).unref();

if (isModernNode()) {
  if (!dependenciesAreCurrent()) {
    console.error('Installing dependencies.');
    // Without scripts, or `prepare` would come back here.
    if (!install('npm', [...npmInstallIn(root), '--include=dev', '--ignore-scripts'])) process.exit(1);
  }
  const [name] = process.argv.splice(2, 1);
  await import(`./${name}.ts`);
} else {
  runWithModernNode(join(root, '.node'), process.argv.slice(1));
}
