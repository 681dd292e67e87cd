import { existsSync, statSync } from 'node:fs';
import module from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { defaultDb } from '../core/config/limits.ts';
import type { Config } from '../core/config/types.ts';
import { CliError } from './command.ts';

export const configNames = ['agent-run.config.ts', 'agent-run.config.mjs'] as const;

export const configFlag = {
  config: { value: 'FILE', help: `The config (default: ${configNames.join(' or ')})` },
} as const;

export const storeFlags = {
  ...configFlag,
  db: {
    value: 'FILE_OR_URL',
    help: `A SQLite file or a postgres:// URL (default: the config's, or else ${defaultDb})`,
  },
} as const;

/** The config that `--config` names, or else the one in this folder, if there is one. */
export function findConfig(named?: string): string | undefined {
  if (named && !statSync(named, { throwIfNoEntry: false })?.isFile()) {
    throw new CliError(`There is no config file at ${resolve(named)}. Check --config.`);
  }
  return named ?? configNames.find((name) => existsSync(name));
}

export function requireConfig(named?: string): string {
  const file = findConfig(named);
  if (file) return file;
  throw new CliError(
    `There is no ${configNames.join(' or ')} in ${process.cwd()}.\n` +
      'Write one with "agent-run init", or name yours with --config.',
  );
}

/** Variables that are already set win over the file's. */
export function loadEnv(folder: string): void {
  const file = join(folder, '.env');
  if (statSync(file, { throwIfNoEntry: false })?.isFile()) process.loadEnvFile(file);
}

let hooks: unknown;

/** Lets a config load in any folder: with no package of ours installed there, and whatever its package.json says. */
function easeImports(): void {
  hooks ??= module.registerHooks({
    resolve(specifier, context, next) {
      try {
        const found = next(specifier, context);
        // `npm init` writes "type": "commonjs", under which Node refuses `import` in a .ts file.
        const imported = [...context.conditions].includes('import');
        return imported && found.url.endsWith('.ts') ? { ...found, format: 'module-typescript' } : found;
      } catch (error) {
        if (!specifier.startsWith('agent-run/')) throw error;
        return next(specifier, { ...context, parentURL: import.meta.url });
      }
    },
  });
}

/** The error with the places in the user's own files, and none of Node's frames. */
function describe(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const lines = (error.stack ?? error.message).split('\n');
  return lines.filter((line) => !/^\s+at .*(node:|\/dist\/gateway\/)/.test(line)).join('\n');
}

/** Imports a config, after the `.env` beside it. Checking its fields is the gateway's job. */
export async function loadConfig(file: string): Promise<Config> {
  loadEnv(dirname(file));
  easeImports();
  const loaded: { default?: Config } = await import(/* @vite-ignore */ pathToFileURL(file).href).catch(
    (error) => {
      throw new CliError(`${file} could not be loaded:\n${describe(error)}`);
    },
  );
  if (typeof loaded.default !== 'object' || loaded.default === null) {
    throw new CliError(`${file} must have an object as its default export: export default { agents: { … } }`);
  }
  return loaded.default;
}
