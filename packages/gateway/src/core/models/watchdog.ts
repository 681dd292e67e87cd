import type { Limits } from '../config/limits.ts';

export interface Watchdog {
  /** The model wrote something. `reasoning` says that it is in a block of reasoning, which it may keep to itself. */
  progress(reasoning: boolean): void;
  /** Its server sent something, if only a ping. */
  ping(): void;
  stop(): void;
}

/** Calls `expire` when the first sign of work, or the next, is overdue. A sign costs a clock reading and no timer. */
export function watchdog(
  { firstTokenMs, idleMs, thinkingMs }: Limits,
  expire: (detail: string) => void,
): Watchdog {
  let timer = setTimeout(expire, firstTokenMs, `No first token came within ${firstTokenMs} ms.`);
  let lastSign: number | undefined;
  let pingsCountUntil = 0;
  function check(): void {
    const left = lastSign! + idleMs - performance.now();
    if (left > 0) timer = setTimeout(check, left);
    else expire(`The reply stalled for ${idleMs} ms.`);
  }
  return {
    progress(reasoning) {
      if (lastSign === undefined) {
        clearTimeout(timer);
        timer = setTimeout(check, idleMs);
      }
      lastSign = performance.now();
      pingsCountUntil = reasoning ? lastSign + thinkingMs - idleMs : 0;
    },
    ping() {
      if (pingsCountUntil > 0) lastSign = Math.max(lastSign!, Math.min(performance.now(), pingsCountUntil));
    },
    stop: () => clearTimeout(timer),
  };
}
