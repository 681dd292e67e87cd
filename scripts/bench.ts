// `npm run bench -- [NAME [PARTS]]`: builds the package, fetches the peers, and runs the side-by-side benchmarks or one named one.
import { execFileSync } from 'node:child_process';
import { cpus, totalmem } from 'node:os';
import peers from '../bench/peers/package.json' with { type: 'json' };
import { install, npmInstallIn } from '../packages/gateway/src/cli/modern-node.js';
import { codeParts } from './lib/parts.ts';
import { fromRoot } from './lib/paths.ts';

const [named, ...args] = process.argv.slice(2);
for (const build of Object.values(codeParts)) await build();
if (!install('npm', [...npmInstallIn(fromRoot('bench/peers')), '--ignore-scripts'])) process.exit(1);

const versions = Object.entries(peers.dependencies).map((peer) => peer.join(' '));
console.log(
  `\n${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.versions.node}`,
);
console.log(`${versions.join(', ')}\n`);
for (const name of named ? [named] : ['widget', 'gateway', 'tokens']) {
  execFileSync(process.execPath, [fromRoot(`bench/${name}.ts`), ...args], { stdio: 'inherit' });
}
