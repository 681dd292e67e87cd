import { toolsFor, type ReadyAgent } from '../config/settings.ts';
import type { User } from '../config/types.ts';
import { FaultError } from '../errors.ts';
import type { Log } from '../log.ts';
import type { Services } from '../services.ts';
import type { Draft } from '../threads/draft.ts';
import { notAllowed } from '../tools/faults.ts';
import type { ReadyTool } from '../tools/tool.ts';

/** What one task of a worker is given. */
export interface TaskContext {
  services: Services;
  thread: string;
  agent: ReadyAgent;
  user: User;
  /** Aborts when the task is no longer wanted. */
  signal: AbortSignal;
  /** Adds the thread's and the run's id. */
  log: Log;
  /** Changes the thread. Rejects, storing nothing, once the task is no longer wanted. */
  change: <Result>(decide: (draft: Draft) => Result) => Promise<Result>;
}

/** The tool and its parsed input, if this user may run it now. The config may have changed since the call was stored. */
export async function authorise(
  context: Pick<TaskContext, 'agent' | 'user'>,
  name: string,
  input: unknown,
): Promise<{ tool: ReadyTool; value: unknown }> {
  const { agent, user } = context;
  const tool = toolsFor(agent, user).get(name);
  if (!tool) throw new FaultError(notAllowed);
  const parsed = await tool.schema.parse(input);
  if ('problem' in parsed) {
    throw new FaultError({
      kind: 'invalid_input',
      code: 'tool_changed',
      message: 'The tool no longer accepts this input. Ask again.',
    });
  }
  if (tool.definition.allow && !(await tool.definition.allow(user, parsed.value)))
    throw new FaultError(notAllowed);
  return { tool, value: parsed.value };
}
