import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { defaultDb } from '../../core/config/limits.ts';
import { verifyTrail } from '../../shared/audit/verify.ts';
import { backUp } from '../db/backup.ts';
import { copyStore } from '../db/copy.ts';
import { StoreInUseError } from '../../core/store/sqlite.ts';
import { engineFor, openStore } from '../../core/store/store.ts';
import { CliError, command, group } from '../../shared/command.ts';
import { storeFlags } from '../../shared/load-config.ts';
import { progressBar } from '../progress.ts';
import { readStore, engines } from '../stored.ts';

const backup = command(
  { out: { value: 'FILE', help: 'The new file to write (required)' }, ...storeFlags },
  async ({ out, ...flags }) => {
    if (!out) throw new CliError('Say where the backup goes: agent-run db backup --out FILE', 2);
    await readStore(flags, async (db) => {
      await backUp(db, out);
      console.log(`Wrote ${out}. To restore it, start a gateway with --db naming a copy of it.`);
    });
  },
);

const copy = command(
  {
    from: { value: 'FILE', help: 'The SQLite file', default: defaultDb },
    to: { value: 'URL', help: 'An empty PostgreSQL database, as postgres://… (required)' },
  },
  async ({ from, to }) => {
    if (!to || !engineFor(to, engines) || engineFor(from, engines))
      throw new CliError(
        'Name a SQLite file and a URL: agent-run db copy --from FILE --to postgres://USER@HOST/DATABASE',
        2,
      );
    if (!existsSync(from)) throw new CliError(`There is no file at ${resolve(from)}. Check --from.`);
    // Opened as a gateway opens it, so that none can add to it what the copy would lack.
    const source = await openStore(from).catch((error: unknown) => {
      throw error instanceof StoreInUseError
        ? new CliError(`Stop the gateway that uses ${from}, and copy again.`)
        : error;
    });
    const target = await openStore(to, engines);
    const bar = progressBar('Copying');
    try {
      const rows = await copyStore(source, target, bar.show).finally(bar.clear);
      const trail = await verifyTrail(target.db);
      if (!trail.ok)
        throw new CliError(`Copied ${rows} rows, but the trail does not verify. ${trail.message}`);
      console.log(
        `Copied ${rows} rows. The trail verifies: ${trail.entries} entries.\nHead: ${trail.head.hash}`,
      );
    } finally {
      await Promise.all([source.close(), target.close()]);
    }
  },
);

export default group('db', { backup, copy });
