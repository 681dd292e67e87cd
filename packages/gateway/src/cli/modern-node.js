// Plain JavaScript with no dependency: a fresh clone runs this on Node 20, before anything is installed.
import { spawn, spawnSync } from 'node:child_process';
import { constants } from 'node:os';
import { delimiter, dirname, join } from 'node:path';

const neededNode = 'Node 22.18 or newer (24 is recommended)';

/** node:sqlite and type stripping both work without a flag from 22.18 and from 23.6. */
export function isModernNode(version = process.versions.node) {
  const [major = 0, minor = 0] = version.split('.').map(Number);
  return major >= 24 || (major === 23 && minor >= 6) || (major === 22 && minor >= 18);
}

/**
 * Runs an installer with its output on stderr, and tells whether it succeeded.
 * @param {string} command
 * @param {string[]} args
 */
export function install(command, args) {
  // On Windows npm is a batch file, which only a shell can start.
  const shell = process.platform === 'win32';
  const words = shell ? args.map((arg) => `"${arg}"`) : args;
  return spawnSync(command, words, { stdio: ['ignore', 2, 2], shell }).status === 0;
}

/** @param {string} folder */
export function npmInstallIn(folder) {
  // An npm command that runs us hands its own flags down through the environment.
  const own = ['--no-global', '--no-dry-run', '--no-json'];
  return ['install', '--prefix', folder, ...own, '--no-save', '--no-audit', '--no-fund', '--loglevel=error'];
}

const system = `${process.platform.replace('win32', 'win')}-${process.arch}`;
/** The package `node` would fetch this one too, but from an install script. */
const nodePackage = `${system === 'darwin-arm64' ? 'node-bin' : 'node'}-${system}`;

/**
 * The path of a Node 24 in `folder`, which is fetched the first time.
 * @param {string} folder
 */
function ownNode(folder) {
  const conda = join(folder, 'conda');
  const npm = join(folder, 'npm');
  const working = () =>
    [join(conda, 'bin/node'), join(conda, 'node'), join(npm, 'node_modules/node/bin/node')].find(
      (node) => spawnSync(node, ['--version']).status === 0,
    );

  if (!working()) {
    console.error(
      `agent-run needs ${neededNode}, and this is ${process.versions.node}. Your own Node stays as it is.\n` +
        `Fetching Node 24 into ${folder}: conda-forge's if you have micromamba, or else npm's ${nodePackage}.`,
    );
    // Both check what they download against their registry's checksum.
    const created = install('micromamba', ['create', '-qy', '-p', conda, '-c', 'conda-forge', 'nodejs=24']);
    // With npm's retries, a machine that is offline would say nothing for over a minute.
    const flags = ['--ignore-scripts', '--fetch-retries=0'];
    if (!created) install('npm', [...npmInstallIn(npm), ...flags, `node@npm:${nodePackage}@24`]);
  }
  return working();
}

/**
 * Runs a script with a Node that is new enough, passes signals on to it, and exits as it does.
 * @param {string} folder Where Node 24 is kept if this Node is too old.
 * @param {string[]} args
 */
export function runWithModernNode(folder, args) {
  const node = isModernNode() ? process.execPath : ownNode(folder);
  if (!node) {
    console.error(
      `Node 24 could not be fetched, which takes a network and the right to write to ${folder}. Install ${neededNode} and try again.`,
    );
    process.exit(1);
  }
  if (!isModernNode())
    console.error(`Node ${process.versions.node} is too old; using Node 24 from ${folder}.`);

  const PATH = `${dirname(node)}${delimiter}${process.env.PATH}`;
  const child = spawn(node, args, { stdio: 'inherit', env: { ...process.env, PATH } });
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) {
    process.on(signal, () => child.kill(signal));
  }
  child.on('exit', (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
}
