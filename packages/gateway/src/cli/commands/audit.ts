import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { exportTrail } from '../../shared/audit/export.ts';
import { verifyTrail } from '../../shared/audit/verify.ts';
import { CliError, command, group } from '../../shared/command.ts';
import { storeFlags } from '../../shared/load-config.ts';
import { progressBar } from '../progress.ts';
import { readStore } from '../stored.ts';

const exporting = command(
  {
    format: { value: 'NAME', help: 'ndjson or csv', default: 'ndjson' },
    out: { value: 'FILE', help: 'Where to write (default: standard output)' },
    site: { value: 'NAME', help: "Only this site's entries" },
    ...storeFlags,
  },
  async ({ format, out, site, ...flags }) => {
    if (format !== 'ndjson' && format !== 'csv')
      throw new CliError(`--format is ndjson or csv, not "${format}".`, 2);
    await readStore(flags, async (db) => {
      // Entries that go to the same terminal would be drawn over.
      const bar = progressBar('Exporting', !!out || !process.stdout.isTTY);
      const target = out ? createWriteStream(out, { mode: 0o600 }) : process.stdout;
      try {
        await pipeline(exportTrail(db, format, { site, onProgress: bar.show }), target);
      } catch (error) {
        const { code, syscall, message } = error as NodeJS.ErrnoException;
        // The reader has seen enough, as `head` does.
        if (code !== 'EPIPE')
          throw syscall ? new CliError(`The export could not be written: ${message}`) : error;
      } finally {
        bar.clear();
      }
    });
  },
);

const verifying = command(
  {
    head: { value: 'HASH', help: 'A head noted earlier, which shows whether the end was cut off' },
    ...storeFlags,
  },
  async ({ head, ...flags }) => {
    if (head && !/^[\da-f]{64}$/i.test(head))
      throw new CliError('--head takes the 64 hex digits that an earlier verify printed.', 2);
    await readStore(flags, async (db) => {
      const bar = progressBar('Verifying');
      const result = await verifyTrail(db, head?.toLowerCase(), { onProgress: bar.show }).finally(bar.clear);
      if (!result.ok) throw new CliError(`The trail does not verify. ${result.message}`);
      console.log(`The trail verifies: ${result.entries} entries.\nHead: ${result.head.hash}`);
      if (result.pruned)
        console.log(
          `Entries 1 to ${result.pruned} are recorded as removed by retention. Unless limits.auditMs is set, that is tampering.`,
        );
      if (!head)
        console.log(
          'Keep the head somewhere else. Given as --head later, it shows whether the end was cut off.',
        );
    });
  },
);

export default group('audit', { export: exporting, verify: verifying });
