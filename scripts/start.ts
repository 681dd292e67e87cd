// Builds the package, then runs its `agent-run demo` with the flags given.
import { runWithModernNode } from '../packages/gateway/src/cli/modern-node.js';
import { codeParts } from './lib/parts.ts';
import { bin, fromRoot } from './lib/paths.ts';

for (const build of Object.values(codeParts)) await build();
runWithModernNode(fromRoot('.node'), [bin, 'demo', ...process.argv.slice(2)]);
