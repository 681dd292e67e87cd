/** How long to wait after `failures` earlier waits. Up to half comes off at random, so that those who failed together come back apart. */
export const backoff = (failures: number, firstMs: number, longestMs: number): number =>
  Math.min(longestMs, firstMs * 2 ** failures) * (1 - Math.random() / 2);
