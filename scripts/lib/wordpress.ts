import { globSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import manifest from '../../package.json' with { type: 'json' };
import { fromRoot } from './paths.ts';

export const pluginZip = fromRoot(manifest.imports['#wordpress']);

/** Zips the plugin as WordPress installs it: one folder, which gives the plugin its name. */
export function wordpress(): void {
  const source = fromRoot('integrations/wordpress');
  const files = globSync('agent-run/**/*.*', { cwd: source }).map((name) => {
    const text = readFileSync(join(source, name), 'utf8')
      .replace(/(?<=(\* Version: +|^Stable tag: |^const VERSION = '))\d[^\s']*/gm, manifest.version)
      // The directory forbids this header. Outside it, it keeps a stranger's plugin of this name from replacing ours.
      .replace(/^ \* Text Domain:.*\n/m, '$& * Update URI:        false\n');
    return [name.replaceAll('\\', '/'), strToU8(text)];
  });
  mkdirSync(dirname(pluginZip), { recursive: true });
  writeFileSync(
    pluginZip,
    zipSync({ ...Object.fromEntries(files), 'agent-run/LICENSE': readFileSync(fromRoot('LICENSE')) }),
  );
}
