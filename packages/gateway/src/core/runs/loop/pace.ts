// One beat for all runs, so that their text is stored in one transaction.
const beatMs = 50;
let due: (() => void)[] = [];

function beat(): void {
  const callbacks = due;
  due = [];
  for (const callback of callbacks) callback();
}

function onNextBeat(callback: () => void): void {
  if (due.push(callback) === 1) setTimeout(beat, beatMs - (Date.now() % beatMs));
}

export interface Pacer {
  /** There is something to flush. */
  poke(): void;
  /** Flushes no more. */
  stop(): void;
}

/** Flushes at once after a quiet spell, and otherwise once a beat. A flush that fails is left to its task's next change. */
export function paced(flush: () => Promise<unknown>): Pacer {
  let state: 'quiet' | 'resting' | 'stopped' = 'quiet';
  let poked = false;
  const rest = (): void => onNextBeat(wake);

  function wake(): void {
    if (state === 'stopped') return;
    state = poked ? 'resting' : 'quiet';
    if (!poked) return;
    poked = false;
    flush().then(rest, rest);
  }

  return {
    poke() {
      poked = true;
      if (state === 'quiet') wake();
    },
    stop() {
      state = 'stopped';
    },
  };
}
