import { defaultLimits, type Limits } from '../config/limits.ts';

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
  isUp?: () => Promise<boolean>,
): Watchdog {
  let allowed = firstTokenMs;
  let begun = false;
  let reasons = false;
  let stopped = false;
  let lastProgress = performance.now();
  let lastSign = lastProgress;
  let timer = setTimeout(check, allowed);

  const lengthen = (): number =>
    (lastSign = Math.max(lastSign, Math.min(performance.now(), lastProgress + thinkingMs - allowed)));

  function check(asked = false): void {
    if (stopped) return;
    clearTimeout(timer);
    const left = lastSign + allowed - performance.now();
    if (left > 0) timer = setTimeout(check, left);
    // A limit that the operator has shortened is meant to hold.
    else if (isUp && !asked && allowed >= defaultLimits.idleMs) {
      void isUp().then((up) => {
        if (up) lengthen();
        check(true);
      });
    } else {
      const waited = Math.round(lastSign + allowed - lastProgress);
      expire(begun ? `The reply stalled for ${waited} ms.` : `No first token came within ${waited} ms.`);
    }
  }

  return {
    progress(reasoning) {
      lastSign = lastProgress = performance.now();
      reasons = reasoning;
      if (begun) return;
      begun = true;
      allowed = idleMs;
      check();
    },
    ping() {
      if (reasons) lengthen();
    },
    stop() {
      stopped = true;
      clearTimeout(timer);
    },
  };
}
