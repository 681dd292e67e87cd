import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import which from 'which';

export interface Program {
  /** The names that it goes by on PATH. */
  commands: string[];
  /** The environment variable that gives its path instead. */
  setting: string;
  /** Debian's package. */
  apt: string;
}

export const chromium: Program = {
  commands: [
    'chromium',
    'chromium-browser',
    'google-chrome',
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  ],
  setting: 'CHROME_PATH',
  apt: 'chromium',
};

export const php: Program = { commands: ['php'], setting: 'PHP_PATH', apt: 'php-cli' };

const locate = (command: string) => which.sync(command, { nothrow: true });

function find({ commands, setting }: Program): string | undefined {
  const chosen = process.env[setting];
  if (chosen && !locate(chosen)) throw new Error(`${setting} is "${chosen}", which is not a program.`);
  return (chosen ? [chosen] : commands).map(locate).find((path) => path !== null);
}

function installIfRoot(apt: string): void {
  if (process.getuid?.() !== 0 || !locate('apt-get')) return;
  console.error(`Installing ${apt} with apt-get.`);
  for (const args of [['update'], ['install', '--yes', '--no-install-recommends', apt]]) {
    execFileSync('apt-get', ['-qq', ...args], {
      stdio: ['ignore', 'ignore', 'inherit'],
      env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
    });
  }
}

/** As `ensureProgram`, for a package that brings files and no command. */
export function ensureFiles(path: string, apt: string): string {
  if (!existsSync(path)) installIfRoot(apt);
  if (existsSync(path)) return path;
  throw new Error(`The tests need ${path}. Install it (on Debian: sudo apt-get install ${apt}).`);
}

/** The path of a program that tests need. Root gets it installed; anyone else is told what to install. */
export function ensureProgram(program: Program): string {
  if (!find(program)) installIfRoot(program.apt);
  const path = find(program);
  if (path) return path;
  throw new Error(
    `The tests need ${program.commands[0]}. Install it (on Debian: sudo apt-get install ${program.apt}), ` +
      `or set ${program.setting} to its path.`,
  );
}
