// Serves the demo. A saved source file is built, the server restarts, and open pages reload.
import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { watch } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { codeParts } from './lib/parts.ts';
import { fromRoot } from './lib/paths.ts';

type Part = keyof typeof codeParts;

const affected: Record<string, Part[]> = {
  'packages/protocol/src': ['protocol', 'widget'],
  'packages/widget/src': ['widget'],
  'packages/gateway/src': ['gateway'],
  'integrations/wordpress': ['wordpress'],
  'demo/src': ['demo'],
};

const stale = new Set(Object.values(affected).flat());
let server: ChildProcess | undefined;
let updates = Promise.resolve();

async function stopServer(): Promise<void> {
  if (server?.kill()) await once(server, 'exit');
}

async function update(): Promise<void> {
  if (stale.size === 0) return;
  for (const part of stale) {
    stale.delete(part);
    try {
      await codeParts[part]();
    } catch (error) {
      stale.add(part);
      return console.error(`${(error as Error).message}\nWaiting for a change.`);
    }
  }
  await stopServer();
  server = fork(fromRoot('scripts/lib/dev-server.ts'), process.argv.slice(2));
}

for (const [folder, parts] of Object.entries(affected)) {
  watch(fromRoot(folder), { recursive: true }, async (_, file) => {
    if (file?.endsWith('.test.ts')) return;
    // One save is several events.
    await setTimeout(50);
    for (const part of parts) stale.add(part);
    updates = updates.then(update);
  });
}
for (const signal of ['SIGINT', 'SIGTERM'])
  process.on(signal, () => stopServer().then(() => process.exit(0)));
updates = update();
