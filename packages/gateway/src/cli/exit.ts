// How a command that runs a config is asked to stop, and how it ends.
import { setTimeout } from 'node:timers/promises';
import { tracerProvider } from '../shared/tracing.ts';

/** A collector that is away must not hold a restart up. */
const flushMs = 3000;

/** Resolves on the first request to stop. A later one, from someone who is tired of waiting, ends the process. */
export function stopRequested(): Promise<void> {
  let first: number | undefined;
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM']) {
      process.on(signal, () => {
        first ??= performance.now();
        // Under npm one Ctrl-C arrives several times: from the terminal, and passed on by each parent.
        if (performance.now() - first > 1000) process.exit(1);
        resolve();
      });
    }
  });
}

/** A config's own timers and connections would keep the process alive, so it is ended, once its spans and output have left. */
export async function exit(code: number): Promise<never> {
  const flushed = tracerProvider()?.getDelegate?.().forceFlush?.();
  await Promise.race([flushed?.catch(() => {}), setTimeout(flushMs)]);
  await new Promise((written) => process.stdout.write('', written));
  process.exit(code);
}
