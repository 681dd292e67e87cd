import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fromRoot } from '../paths.ts';
import { frameworks, typesFor } from './framework-types.ts';
import { analyzeElements, manifestOf } from './manifest.ts';

/** Writes the custom elements manifest of each package, and the frameworks' types. */
export function describeElements(): void {
  const elements = analyzeElements();
  // A manifest's paths start at its own package's root.
  const files: Record<string, string> = {
    'dist/custom-elements.json': JSON.stringify(manifestOf(elements, 'packages/widget/dist/index.js')),
    'packages/widget/dist/custom-elements.json': JSON.stringify(manifestOf(elements, 'dist/index.js')),
  };
  for (const [name, framework] of Object.entries(frameworks)) {
    files[`packages/widget/dist/${name}.d.ts`] = typesFor(framework, elements);
  }
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(fromRoot(file)), { recursive: true });
    writeFileSync(fromRoot(file), text);
  }
}
