// Finds the programs that tests and benchmarks need, and installs those that are missing.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import which from 'which';
import { asInstaller } from './network/index.ts';
import { fromRoot } from './paths.ts';

export interface Program {
  /** The names that it goes by on PATH. */
  commands: string[];
  /** The environment variable that gives its path instead. */
  setting: string;
  /** Debian's packages, which root gets. */
  apt?: string;
  /** conda-forge's packages, which anyone with micromamba gets, in a folder of the checkout. */
  conda?: string[];
  /** Another folder for those packages. */
  prefix?: string;
  /** Arguments with which a copy that will do exits with 0. */
  check?: string[];
}

export const php: Program = { commands: ['php'], setting: 'PHP_PATH', apt: 'php-cli', conda: ['php'] };

export const python: Program = {
  commands: ['python3'],
  setting: 'PYTHON_PATH',
  apt: 'python3',
  conda: ['python'],
};

const locate = (command: string) => which.sync(command, { nothrow: true });
const condaFolder = (packages: string[], prefix?: string) =>
  prefix ?? fromRoot('.programs', packages.join('-').replace(/[^\w.-]/g, ''));

export function findProgram({ commands, setting, conda, prefix, check }: Program): string | undefined {
  const chosen = process.env[setting];
  if (chosen && !locate(chosen)) throw new Error(`${setting} is "${chosen}", which is not a program.`);
  const own = conda ? commands.map((command) => join(condaFolder(conda, prefix), 'bin', command)) : [];
  return (chosen ? [chosen] : [...commands, ...own])
    .flatMap((command) => locate(command) ?? [])
    .find((path) => !check || spawnSync(path, check).status === 0);
}

/** Test files run side by side, and installers do not. */
function install(...command: [string, ...string[]]): void {
  const lock = join(tmpdir(), `agent-run-install-${process.getuid?.()}.lock`);
  const [program, ...args] = locate('flock') ? ['flock', lock, ...command] : command;
  execFileSync(program, args, {
    stdio: ['ignore', 'ignore', 'inherit'],
    env: { ...process.env, ...asInstaller(), DEBIAN_FRONTEND: 'noninteractive' },
  });
}

export function installIfRoot(apt?: string): void {
  if (!apt || process.getuid?.() !== 0 || !locate('apt-get')) return;
  console.error(`Installing ${apt} with apt-get.`);
  install('apt-get', '-qq', 'update');
  install('apt-get', '-qq', 'install', '--yes', '--no-install-recommends', ...apt.split(' '));
}

function installFromConda({ conda: packages, prefix }: Program): void {
  if (!packages || !locate('micromamba')) return;
  const folder = condaFolder(packages, prefix);
  console.error(`Installing ${packages.join(' ')} from conda-forge into ${folder}.`);
  // `create` would replace the folder under a test that got there first.
  const once =
    'folder=$1; shift; [ -d "$folder/bin" ] || micromamba create -qy -p "$folder" -c conda-forge "$@"';
  install('sh', '-c', once, 'sh', folder, ...packages);
}

/** As `ensureProgram`, for a Debian package that brings files and no command. */
export function ensureFiles(path: string, apt: string): string {
  if (!existsSync(path)) installIfRoot(apt);
  if (existsSync(path)) return path;
  throw new Error(`The tests need ${path}. Install it (on Debian: sudo apt-get install ${apt}).`);
}

/** The path of a program that tests need. If it cannot be installed, the error says how to get it. */
export function ensureProgram(program: Program): string {
  const { commands, setting, apt, conda } = program;
  const path =
    findProgram(program) ??
    (installIfRoot(apt), findProgram(program)) ??
    (installFromConda(program), findProgram(program));
  if (path) return path;
  throw new Error(
    `The tests need ${commands[0]}. Install it${apt ? ` (on Debian: sudo apt-get install ${apt})` : ''}, ` +
      `${conda ? 'install micromamba so that they can fetch it, ' : ''}or set ${setting} to its path.`,
  );
}
