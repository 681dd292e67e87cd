// `npm run build` builds everything; `npm run build -- widget gateway` only those parts.
import { choose } from './lib/choose.ts';
import { declarations } from './lib/declarations.ts';
import { describeElements } from './lib/elements/build.ts';
import { codeParts } from './lib/parts.ts';

const parts: Record<string, () => Promise<void> | void> = {
  ...codeParts,
  types: declarations,
  manifest: describeElements,
};

for (const [name, build] of choose(parts, process.argv.slice(2))) {
  const start = performance.now();
  try {
    await build();
  } catch (error) {
    console.error(`Could not build ${name}. ${(error as Error).message}`);
    process.exitCode = 1;
    continue;
  }
  // Not on stdout, where `npm pack` prints the name of its file.
  console.error(`Built ${name} in ${Math.round(performance.now() - start)} ms`);
}
