// npm run bench -- startup [--db postgres]: the time from starting a command to its first line of output.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { bin } from '../scripts/lib/paths.ts';
import { printTable, spread } from './figures.ts';
import { secret } from './server/shop.config.ts';
import { dbOption, openStores } from './server/stores.ts';

await using stores = await openStores(parseArgs({ options: dbOption }).values.db);
const db = await stores.create();
writeFileSync(
  join(stores.folder, 'agent-run.config.mjs'),
  `export default ${JSON.stringify({ secret, db, agents: { chat: { model: 'ollama:unused' } } })};`,
);

const commands: Record<string, [args: string[], says: RegExp]> = {
  'Node alone': [['--print', '"ready"'], /ready/],
  '`agent-run --help`': [[bin, '--help'], /Usage/],
  '`agent-run token`': [[bin, 'token', '--user', 'bench'], /^ey/],
  '`agent-run serve`': [[bin, 'serve', '--port', '0'], /listening/],
  '`agent-run audit verify`': [[bin, 'audit', 'verify'], /verifies/],
};

const rows = [['', 'ms']];
for (const [name, [args, says]] of Object.entries(commands)) {
  const times: number[] = [];
  while (times.length < 9) {
    const began = performance.now();
    const child = spawn(process.execPath, args, { cwd: stores.folder, stdio: ['ignore', 'pipe', 'inherit'] });
    const closed = once(child, 'close');
    const [line] = await Promise.race([once(child.stdout, 'data'), closed]);
    times.push(performance.now() - began);
    child.kill();
    await closed;
    assert.match(String(line), says);
  }
  rows.push([name, spread(times)]);
}
printTable(rows);
