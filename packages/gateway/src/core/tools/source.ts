import type { Declared, User } from '../config/types.ts';
import type { ReadyTool } from './tool.ts';

/** Where an agent's tools come from, if they change or hold a connection. It keeps `agent.tools` up to date. */
export interface ToolSource {
  /** Called before the tools are used. Never rejects, and waits only briefly for a server that is away. */
  refresh?(): Promise<void>;
  /** Tools that only this user has, just now. It rejects only if it cannot tell whether they have `wanted`, with the reason. */
  toolsOf?(user: User, credential?: string, wanted?: string): Promise<ReadyTool[]>;
  /** What the config says of such tools, by name. */
  declared?: Map<string, Pick<Declared, 'approver' | 'audit'>>;
  /** A model's turn cannot do without the user's credential either, so it waits for one as a step does. */
  needsCredential?: boolean;
  /** Does now what its chore would do before its tools are of use. For a gateway in a test, which runs no chores. */
  prepare?(): Promise<void>;
  close?(): Promise<void>;
}
