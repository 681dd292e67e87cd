import { randomUUID } from 'node:crypto';

/** An instance's right to work on the threads that it has taken. */
export interface Lease {
  instance: string;
  /** Whether the holder of a thread belongs to another instance that is still there. */
  isHeldElsewhere(holder: string): Promise<boolean>;
  /**
   * Calls `enter` at a moment when no other instance can have taken over, with nothing in between. After a freeze that
   * means waiting for the database's word. If the lease is lost it never calls it, and rejects when `signal` aborts.
   */
  guard<Result>(signal: AbortSignal, enter: () => Promise<Result>): Promise<Result>;
}

/** For a store that only this process uses. */
export const soleLease: Lease = {
  instance: 'sole',
  isHeldElsewhere: async () => false,
  guard: (_signal, enter) => enter(),
};

export const newHolder = ({ instance }: Lease): string => `${instance}/${randomUUID()}`;
