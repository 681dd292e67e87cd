/** How long to wait after `failures` earlier waits. Up to half comes off at random, so that those who failed together come back apart. */
export const backoff = (failures: number, firstMs: number, longestMs: number): number =>
  Math.min(longestMs, firstMs * 2 ** failures) * (1 - Math.random() / 2);

/** The wait that a `Retry-After` header asks for, in seconds or as a date. */
export function retryAfterMs(header: string | null): number | undefined {
  const text = header?.trim() ?? '';
  const ms = /[a-z]/i.test(text) ? Math.max(0, Date.parse(text) - Date.now()) : Number(text || NaN) * 1000;
  return ms >= 0 ? ms : undefined;
}
