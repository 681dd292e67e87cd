// The list of servers that this run of the tests has started: a folder, so that all of its processes share it.
import { createHash, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const list = () => process.env.AGENT_RUN_TEST_SERVERS ?? '';

/** @param {number | string} address */
const folderOf = (address) => join(list(), createHash('sha1').update(`${address}`).digest('hex'));

/**
 * Lets the tests connect to a server, for as long as this process lives. Gives a function that ends that sooner.
 * @param {number | string} address A port on loopback, or the path of a socket.
 */
export function registerServer(address) {
  // Benchmarks start servers with the same helpers, and keep no list.
  if (!existsSync(list())) return () => {};
  const entry = join(folderOf(address), `${process.pid}-${randomUUID()}`);
  mkdirSync(folderOf(address), { recursive: true });
  writeFileSync(entry, '');
  return () => rmSync(entry, { force: true });
}

/** A process that was killed leaves its entry behind, and its port may go to anyone. @param {string} entry */
function ownerLives(entry) {
  try {
    return process.kill(parseInt(entry), 0);
  } catch {
    return false;
  }
}

/** @param {number | string} address */
export const isRegistered = (address) =>
  existsSync(folderOf(address)) && readdirSync(folderOf(address)).some(ownerLives);
