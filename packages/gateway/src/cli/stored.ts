import { setFlagsFromString } from 'node:v8';
import { defaultDb } from '../core/config/limits.ts';
import type { Db } from '../core/store/database.ts';
import { openForReading } from '../core/store/store.ts';
import type { Values } from '../shared/command.ts';
import { extensions } from '../extensions/index.ts';
import { findConfig, loadConfig, type storeFlags } from '../shared/load-config.ts';

export const engines = extensions.flatMap(({ database }) => database ?? []);

/** Reads the store that the flags name, also while a gateway is using it, and then ends the process. */
export async function readStore(
  flags: Values<typeof storeFlags>,
  read: (db: Db) => Promise<void>,
): Promise<void> {
  // Left alone, V8 answers a stream of short-lived rows by growing its young generation by a hundred megabytes, and
  // lets the old one fill with garbage to four times what is alive.
  setFlagsFromString('--semi-space-growth-factor=1');
  setFlagsFromString('--optimize-for-size');
  const file = flags.db ? undefined : findConfig(flags.config);
  const database = await openForReading(
    flags.db ?? (file && (await loadConfig(file)).db) ?? defaultDb,
    engines,
  );
  try {
    await read(database.db);
  } finally {
    await database.close();
  }
  // A config's own timers and connections would keep the process alive.
  if (file) process.exit(0);
}
