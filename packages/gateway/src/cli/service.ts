import type { getRequestListener } from '@hono/node-server';

export interface Service {
  fetch: Parameters<typeof getRequestListener>[0];
  close(): Promise<void> | void;
  /** The names, besides loopback's own, that it answers to while it listens on loopback. */
  hosts?: string[];
}
