import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import { tempFolder } from '../../packages/gateway/src/testing/folder.ts';
import { bin } from '../../scripts/lib/paths.ts';

export interface CliOptions {
  /** Default: a new, empty folder. */
  cwd?: string;
  env?: Record<string, string>;
  /** Default: the checkout's built command line. */
  program?: [string, ...string[]];
}

export interface Exit {
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface Served {
  url: string;
  /** What it has printed so far. */
  output: { stdout: string; stderr: string };
  stop(signal?: NodeJS.Signals): Promise<Exit>;
}

// A developer's own model, keys and secret must not reach a test, nor what `npm test` says of this package.
const inherited = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) =>
      !/^AGENT_RUN_|_API_KEY$|_BASE_URL$|^NODE_ENV$|^npm_(package|lifecycle|config_local)_/.test(name),
  ),
);

/** Starts a command, which stops with the test. */
export function startCli(
  args: string[],
  { cwd = tempFolder(), env, program = [process.execPath, bin] }: CliOptions,
) {
  const [command, ...first] = program;
  const child = spawn(command, [...first, ...args], {
    cwd,
    env: { ...inherited, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text: string) => (output[name] += text));
  }
  const exit: Promise<Exit> = once(child, 'close').then(([code]) => ({ code, ...output }));
  const stop = (signal: NodeJS.Signals = 'SIGTERM') => {
    child.kill(signal);
    return exit;
  };
  onTestFinished(async () => {
    await stop();
  });
  return { child, output, exit, stop };
}

/** Runs a command to its end. Call it inside a test. */
export function runCli(args: string[], options: CliOptions = {}): Promise<Exit> {
  return startCli(args, options).exit;
}

/** Starts `serve` or `demo`, on a free port unless `args` names one. Call it inside a test, with which it stops. */
export function serveCli(args: string[], options: CliOptions = {}): Promise<Served> {
  const { child, output, exit, stop } = startCli(
    args.includes('--port') ? args : [...args, '--port', '0'],
    options,
  );
  return new Promise((resolve, reject) => {
    child.stdout.on('data', () => {
      const url = /listening on (http:\S+)\n/.exec(output.stdout)?.[1];
      if (url) resolve({ url, output, stop });
    });
    exit.then(
      ({ code, stderr }) => reject(new Error(`It exited with ${code} before it listened:\n${stderr}`)),
      reject,
    );
  });
}
