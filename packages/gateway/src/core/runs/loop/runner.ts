import type { Call } from '../../threads/work.ts';
import type { ReadyTool } from '../../tools/tool.ts';
import type { TaskContext } from './task.ts';

/** Stands in for an agent's model and tools together. The calls of its turns are `remote`: it runs them itself. */
export interface Runner {
  /** Must clear `run.turn` or finish the run. What the page last supplied is in `run.context`. */
  takeTurn(context: TaskContext): Promise<void>;
  /** The tool of a call that it has put to a person, to check their edit by. */
  toolOf(call: Call): ReadyTool;
}

// Declared here, since the settings lie below the loop.
declare module '../../settings/settings.ts' {
  interface ReadyAgent {
    runner?: Runner;
  }
}
