import { execFileSync } from 'node:child_process';
import { cpSync, globSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { posix, sep } from 'node:path';
import { fromRoot } from './paths.ts';

/** Writes the declarations, with every import pointing at something that a consumer has. */
export function declarations(): void {
  const types = fromRoot('dist/types');
  const widgetTypes = fromRoot('packages/widget/dist/types');
  for (const folder of [types, widgetTypes]) rmSync(folder, { recursive: true, force: true });
  execFileSync(
    process.execPath,
    [fromRoot('node_modules/typescript/bin/tsc'), '--project', fromRoot('tsconfig.types.json')],
    { stdio: ['ignore', 2, 2] },
  );

  for (const file of globSync('**/*.d.ts', { cwd: types })) {
    const protocol = posix.relative(posix.dirname(file.replaceAll(sep, '/')), 'protocol/src/index.js');
    const text = readFileSync(`${types}/${file}`, 'utf8')
      .replaceAll(/(?<=['"])@agent-run\/protocol(?=['"])/g, protocol)
      .replaceAll(/(?<=['"]\.\.?\/[^'"\n]+)\.ts(?=['"])/g, '.js');
    writeFileSync(`${types}/${file}`, text);
  }

  // The widget also packs on its own, so it carries the protocol's types.
  cpSync(`${types}/protocol`, `${widgetTypes}/protocol`, { recursive: true });
  renameSync(`${types}/widget`, `${widgetTypes}/widget`);
}
