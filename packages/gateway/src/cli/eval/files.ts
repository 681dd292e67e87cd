import { readFileSync } from 'node:fs';
import type { Config } from '../../core/config/types.ts';
import { CliError, type Values } from '../../shared/command.ts';
import { checkCases } from '../../testing/cases/check.ts';
import { play } from '../../testing/cases/play.ts';
import { readCases, type ReadFile } from '../../testing/cases/read.ts';
import { openSandbox, type Sandbox } from '../../testing/cases/sandbox.ts';
import { caseOf, expectsNothing } from '../../testing/cases/schema.ts';
import { plain } from '../plain.ts';
import { evaluate, isWanted, modelOf, type evalFlags, type Trial } from './evaluate.ts';

function read(file: string): ReadFile {
  let bytes: Uint8Array;
  try {
    bytes = readFileSync(file);
  } catch (error) {
    throw new CliError(`${file} cannot be read as a file of cases. ${(error as Error).message}`, 2);
  }
  return readCases(file, bytes);
}

/** Results are compared by name, so two cases cannot share one. */
function twinsIn(files: ReadFile[]): string[] {
  const names = new Set<string>();
  return files.flatMap((file) =>
    file.cases.flatMap((written, index) => {
      const { name } = caseOf(file, written);
      const message = `must differ from that of an earlier case, "${name}"`;
      return names.size === names.add(name).size
        ? file.locate({ path: ['cases', index, 'name'], message })
        : [];
    }),
  );
}

/** Runs files of cases against a config, and gives the exit code. */
export async function evaluateFiles(
  paths: string[],
  config: Config,
  flags: Values<typeof evalFlags>,
  stopRequested?: () => Promise<void>,
): Promise<number> {
  const files = [...new Set(paths)].map(read);
  const model = modelOf(flags);
  // What is published is the same for all users of a gateway, so files that differ in it cannot share one.
  const sandboxes = new Map<string | undefined, Sandbox>();
  try {
    const mistakes = twinsIn(files);
    const trials: Trial[] = [];
    for (const file of files) {
      const { published } = file;
      const key = JSON.stringify(published);
      const sandbox =
        sandboxes.get(key) ??
        (await openSandbox(config, { model, published }, (line) => console.error(plain(line))));
      sandboxes.set(key, sandbox);
      const checked = await checkCases(sandbox, file, (name) => isWanted(flags, name));
      mistakes.push(...checked.mistakes);
      for (const one of checked.cases)
        trials.push({ name: one.name, expectsNothing: expectsNothing(one), play: () => play(sandbox, one) });
    }
    if (mistakes.length > 0) throw new CliError(mistakes.join('\n'), 2);
    return await evaluate(trials, flags, stopRequested?.());
  } finally {
    for (const sandbox of sandboxes.values()) await sandbox.close();
  }
}
