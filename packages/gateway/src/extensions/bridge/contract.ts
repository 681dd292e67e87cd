// What `agent-run bridge` and the gateway say to each other, besides the `claim` and `reply` commands.
import { z } from 'zod';
import { descriptionChars } from '../../shared/mcp/catalog.ts';

/** The gateway holds a poll this long at most, and a bridge that has missed three counts as gone. */
export const pollMs = 5000;
export const goneAfterMs = 3 * pollMs;
export const longestCallMs = 3_600_000;
export const titleChars = 100;

/** The list is stored, and read again at every turn. */
const mostTools = 100;

const lentTool = z.object({
  name: z.string().min(1).max(200),
  title: z.string().max(titleChars).optional(),
  description: z.string().min(1).max(descriptionChars),
  risk: z.enum(['read', 'write']).default('write'),
  // Nothing else of a schema's top level is kept: flattening a union of references can take any time at all.
  input: z.object({
    type: z.literal('object'),
    properties: z.record(z.string(), z.unknown()).optional(),
    required: z.array(z.string()).optional(),
    $defs: z.record(z.string(), z.unknown()).optional(),
    definitions: z.record(z.string(), z.unknown()).optional(),
  }),
});

export const registration = z.object({
  /** Given when a bridge updates its own tools. Without it, it takes the place of any other. */
  id: z.uuid().optional(),
  /** How long the bridge lets a tool run. */
  timeoutMs: z.int().min(1).max(longestCallMs),
  tools: z.array(lentTool).max(mostTools, `a bridge can lend ${mostTools} tools. Choose them with --only`),
});

const held = z.object({ thread: z.string().max(64), request: z.string().max(128) });
export const mostHeld = 100;
export const poll = z.object({ id: z.uuid(), held: z.array(held).max(mostHeld) });
export const leaveQuery = z.object({ id: z.uuid() });

/** The `value` of a `reply`. `cut` says that the tool was entered and gave no answer. */
export const answer = z.union([
  z.object({ cut: z.enum(['timeout', 'lost']) }),
  z.object({ output: z.unknown(), images: z.array(z.uuid()).max(4).default([]) }),
]);

export type LentTool = z.output<typeof lentTool>;
export type Registration = z.output<typeof registration>;
export type Held = z.output<typeof held>;
export type Answer = z.input<typeof answer>;

export interface Session {
  id: string;
  /** How long the gateway waits for the person at the terminal. */
  askMs: number;
  bodyBytes: number;
}

export interface OpenCall extends Held {
  /** The bridge's own name for it. */
  tool: string;
  input: Record<string, unknown>;
}

export interface PollReply {
  calls: OpenCall[];
  /** The held requests that are no longer wanted. */
  ended: string[];
}
