/** Every wait of the client, in milliseconds. */
export const defaultTiming = {
  /** For a reply's headers, a JSON body or a token. */
  reply: 10_000,
  /** A gateway pings at least every 10 s, so a stream that is silent for longer is stuck. */
  silence: 15_000,
  /** Before each resend of a command. */
  resend: [200, 600, 1200, 2000],
  /** Before each attempt to resume. The first is immediate, so that a single cut goes unseen. */
  resume: [0, 250, 500, 1000, 2000, 4000, 4000, 8000],
  /** No new attempt of either kind starts after this long without success. */
  giveUpAfter: 20_000,
  /** A stream that lasted this long was healthy, even if it brought nothing new. */
  healthy: 1000,
  /** Between reads while only a person can move the run, or while the gateway stays away. */
  poll: 15_000,
  /** Between reads while staff decide, since no command of this user's will bring the news. */
  staffPoll: 1200,
};

export type Timing = typeof defaultTiming;

/** Ends early, and without an error, when the signal is aborted. */
export function sleep(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      clearTimeout(timer);
      signal.removeEventListener('abort', wake);
      resolve();
    };
    // The spread keeps the clients of a restarted gateway from all coming back at once.
    const timer = setTimeout(wake, signal.aborted ? 0 : ms * (0.8 + Math.random() * 0.4));
    signal.addEventListener('abort', wake);
  });
}

/** For a function of the page's, which may never answer. */
export async function callWithin<Result>(ms: number, call: () => Result): Promise<Awaited<Result>> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  try {
    return await Promise.race([call(), new Promise<never>((_, fail) => (timer = setTimeout(fail, ms)))]);
  } finally {
    clearTimeout(timer);
  }
}
