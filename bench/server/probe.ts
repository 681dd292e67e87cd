// Loaded into the measured process. It answers each message with what the process has used.
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';

export interface Usage extends NodeJS.MemoryUsage {
  cpuMs: number;
  /** The longest that the event loop was held up since the last message. */
  stallMs: number;
}

const delay = monitorEventLoopDelay({ resolution: 5 });
delay.enable();

process.on('disconnect', () => process.exit());
process.on('message', async (collect) => {
  if (collect) {
    // The last resort also makes V8 hand back the pages that it has freed.
    await gc?.({ type: 'major', execution: 'async', flavor: 'last-resort' });
    await sleep(1000);
  }
  const { user, system } = process.cpuUsage();
  const usage: Usage = { ...process.memoryUsage(), cpuMs: (user + system) / 1000, stallMs: delay.max / 1e6 };
  delay.reset();
  process.send?.(usage);
});
