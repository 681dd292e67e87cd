import type { User } from '../config/types.ts';
import type { ReadyTool } from './tool.ts';

/** Where an agent's tools come from, if they change or hold a connection. It keeps `agent.tools` up to date. */
export interface ToolSource {
  /** Called before the tools are used. Never rejects, and waits only briefly for a server that is away. */
  refresh?(): Promise<void>;
  /** Tools that only this user has, just now. */
  toolsOf?(user: User, credential?: string): Promise<ReadyTool[]>;
  close?(): Promise<void>;
}
