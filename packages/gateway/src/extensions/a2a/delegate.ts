import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { SendMessageRequest, TaskState } from '@a2a-js/sdk';
import { TaskNotFoundError } from '@a2a-js/sdk/errors';
import type { Fault } from '@agent-run/protocol';
import type { LookupContext } from '../../core/config/types.ts';
import { FaultError } from '../../core/util/errors.ts';
import { head } from '../../core/util/json.ts';
import { toolUnreachable, withUnknownOutcome } from '../../core/tools/faults.ts';
import { Suspension } from '../../core/tools/results.ts';
import type { A2aConfig } from './config.ts';
import { connect } from './connect.ts';
import { RemoteWork } from './work.ts';
import type { ExtensionContext } from '../../core/tools/context.ts';

const pollMs = 1000;
const unreachable: Fault = { ...toolUnreachable, message: 'The other agent could not be reached.' };

/** A refusal says that nothing has happened, which is not known of a task that is under way. */
const lostSight = (error: unknown): unknown =>
  error instanceof FaultError ? new Error('The task could not be asked for.', { cause: error }) : error;

/** Gives the remote agent a message, or goes on with the task in the checkpoint, until it has ended or needs the person. */
export async function delegate(
  config: A2aConfig,
  parts: object[],
  isWrite: boolean,
  context: ExtensionContext,
): Promise<RemoteWork | Suspension> {
  const { signal, reply, checkpoint, limits, log } = context;
  let taskId = context.state as string | null | undefined;
  const { client, hideKeys } = await connect(config, context).catch((error: unknown) => {
    log('warn', "A remote agent's card could not be read.", { url: config.url, error });
    if (taskId) throw lostSight(error);
    throw error instanceof FaultError ? error : new FaultError(unreachable);
  });
  const work = new RemoteWork(limits.outputBytes);
  const show = (): void => {
    context.stream(work.text);
    if (work.isWorking && work.remark) context.progress({ label: work.remark });
  };

  if (!taskId || reply) {
    // The reply is used up before it is sent. After a crash the task then asks again, and is not answered twice.
    if (reply) await checkpoint(taskId);
    const message = {
      messageId: randomUUID(),
      role: 'ROLE_USER',
      taskId,
      contextId: context.threadState,
      parts: reply ? [{ text: reply.value }] : parts,
    };
    try {
      for await (const event of client.sendMessageStream(SendMessageRequest.fromJSON({ message }))) {
        work.take(hideKeys(event));
        // A resumed task's stream opens with the task as it was, still asking.
        if (
          reply &&
          event.payload?.$case === 'task' &&
          work.status?.state === TaskState.TASK_STATE_INPUT_REQUIRED
        )
          work.status = undefined;
        if ((work.taskId && work.taskId !== taskId) || !work.isWorking)
          await checkpoint((taskId = work.taskId ?? taskId), work.contextId);
        show();
        if (!work.isWorking) break;
      }
    } catch (error) {
      // A cut stream is no verdict on the task, which can still be asked for.
      if (!taskId || signal.aborted || work.isTooLarge) throw hideKeys(error);
    }
  }

  for (let wait = 0; work.isWorking; wait = pollMs) {
    if (!taskId) throw new Error('The agent ended its reply with neither a task nor a message.');
    // The next worker, or the next credential, asks for it.
    if (wait > 0 && context.isLeaving()) return new Suspension(undefined, { handsOver: true });
    await sleep(wait, undefined, { signal });
    const task = await client
      .getTask({ id: taskId, tenant: '', historyLength: 0 })
      .catch(async (error: unknown) => {
        if (error instanceof TaskNotFoundError) await checkpoint(null);
        throw lostSight(hideKeys(error));
      });
    work.take({ payload: { $case: 'task', value: hideKeys(task) } });
    show();
  }

  const state = work.status?.state;
  if (state === TaskState.TASK_STATE_COMPLETED) return work;
  if (state === TaskState.TASK_STATE_INPUT_REQUIRED)
    return new Suspension({ prompt: head(work.remark, 2000) || 'The other agent needs to know more.' });
  // A retry starts a new task.
  await checkpoint(null);
  const fault: Fault = {
    kind: 'tool_error',
    message: head(work.remark, 2000) || 'The other agent could not do this.',
  };
  throw new FaultError(
    isWrite && state !== TaskState.TASK_STATE_REJECTED ? withUnknownOutcome(fault) : fault,
  );
}

export async function cancel(config: A2aConfig, id: string | null, context: LookupContext): Promise<void> {
  if (id) await (await connect(config, context)).client.cancelTask({ id, tenant: '', metadata: undefined });
}
