import { randomUUID } from 'node:crypto';
import { shrink, toJson } from '../../util/json.ts';
import { within } from '../../util/deadline.ts';
import { lookupFor } from '../../tools/context.ts';
import type { ReadyTool } from '../../tools/tool.ts';
import { setPhase, storedCall, type StepCall } from './calls.ts';
import { isShown } from './outcome.ts';
import { authoriseStored, failWith, lookupOf, type TaskContext } from './task.ts';

const canRemember = (tool: ReadyTool): boolean =>
  tool.reversibility === 'restore' && !tool.definition.approver && !tool.prepares;

async function needsApproval(
  { work }: TaskContext,
  call: StepCall,
  tool: ReadyTool,
  value: unknown,
): Promise<boolean> {
  const { approver, approval = call.write || approver ? 'always' : 'never' } = tool.definition;
  if (call.mustAsk) return true;
  if (canRemember(tool) && work.remembered.includes(tool.name)) return false;
  // Only a plain `false` waives it: a function that forgets to return must not.
  return typeof approval === 'function'
    ? (await approval(value)) !== (false as boolean)
    : approval === 'always';
}

/** Asks whether the user may make the call, and then, where it takes one, for an approval. */
export async function checkCall(context: TaskContext, call: StepCall): Promise<void> {
  const { services, change } = context;
  const { limits } = services.settings;
  let request: { tool: ReadyTool; preview: unknown } | undefined;
  try {
    const { previewMs = limits.toolMs } = context.agent.tools.get(call.tool) ?? {};
    request = await within(previewMs, context.signal, async (signal) => {
      const { tool, value } = await authoriseStored(context, call.tool, call.input);
      if (!(await needsApproval(context, call, tool, value))) return undefined;
      const lookup = lookupFor(lookupOf(context, call.step), signal);
      const preview = await tool.definition.preview?.(value, lookup);
      return {
        tool,
        preview: preview === undefined ? undefined : shrink(JSON.parse(toJson(preview)), limits.shownBytes),
      };
    });
  } catch (error) {
    return change(failWith(context, call, { error }));
  }

  await change((draft) => {
    const stored = storedCall(draft, call);
    setPhase(draft, stored, request ? 'asked' : 'cleared');
    if (!request) return;
    const { tool, preview } = request;
    stored.request = randomUUID();
    const { approver } = tool.definition;
    if (approver) draft.forStaff.set(stored.request, { input: stored.input, preview });
    draft.emit({
      type: 'approval.requested',
      approval: stored.request,
      step: stored.step,
      input: approver && !isShown(context, tool) ? null : stored.input,
      schema: tool.prepares ? undefined : tool.schema.json,
      reversibility: tool.reversibility,
      expiresAt: draft.now + limits.approvalMs,
      // A batch's preview is only the user's own file.
      preview: approver && !tool.prepares ? undefined : preview,
      canRemember: canRemember(tool) || undefined,
      approver,
    });
  });
}
