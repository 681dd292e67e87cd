import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { TypeScript } from './manifest/compiler.ts';
import { CliError, command } from '../../shared/command.ts';

const analyzer = '@custom-elements-manifest/analyzer';

/** The compiler that wrote the manifest. It is large, so a gateway does not install one of its own. */
async function loadCompiler(folder: string): Promise<TypeScript> {
  let entry: string;
  try {
    entry = createRequire(import.meta.url).resolve(analyzer, { paths: [folder, import.meta.dirname] });
  } catch {
    throw new CliError(
      `The types are read with the analyzer's compiler. Install it: npm install -D ${analyzer}`,
    );
  }
  return ((await import(pathToFileURL(entry).href)) as { ts: TypeScript }).ts;
}

function readJson(file: string): unknown {
  try {
    return JSON.parse(readFileSync(file, 'utf8'));
  } catch (error) {
    throw new CliError(
      `${file} could not be read (${(error as Error).message}).\nWrite it with "npx cem analyze", or name it with --manifest.`,
    );
  }
}

export default command(
  {
    manifest: { value: 'FILE', help: 'The custom elements manifest', default: 'custom-elements.json' },
    root: { value: 'FOLDER', help: "Where the analyzer ran (default: the manifest's folder)" },
    tag: { value: 'NAME', help: 'Only this element; may be repeated', multiple: true },
    out: { value: 'FILE', help: 'Where to write the specs (default: standard output)' },
  },
  async ({ manifest: file, root = dirname(file), tag: tags, out }) => {
    const { manifestSchema, specsOf } = await import('./manifest/specs.ts');
    const { data: manifest, error } = manifestSchema.safeParse(readJson(file));
    if (!manifest) {
      const [issue] = error.issues;
      throw new CliError(
        `${file} is not a custom elements manifest (${issue?.path.join('.')}: ${issue?.message}).`,
      );
    }
    const folder = resolve(root);
    const { specs, warnings, errors } = specsOf(await loadCompiler(folder), manifest, folder, tags);
    for (const warning of warnings) console.error(warning);
    if (errors.length > 0) {
      const advice =
        'Nothing was written. Mark a property @internal to leave it out, or pick elements with --tag.';
      throw new CliError([...errors, `${advice} Sources were looked for in ${folder} (--root).`].join('\n'));
    }
    const json = `${JSON.stringify(specs, null, 2)}\n`;
    if (!out) return void process.stdout.write(json);
    try {
      writeFileSync(out, json);
    } catch (failure) {
      throw new CliError(`${out} could not be written (${(failure as Error).message}).`);
    }
    console.error(`Wrote ${specs.map(({ name }) => name).join(', ')} to ${out}.`);
  },
);
