import { isPreparedOutdated, lookUpFacts } from '../../tools/facts.ts';
import type { Authorised } from '../../tools/authorise.ts';
import type { Work } from '../../threads/work.ts';
import type { ReadyTool } from '../../tools/tool.ts';
import { within } from '../../util/deadline.ts';
import { canonical } from '../../util/json.ts';
import { setPhase, storedCall, type StepCall } from './calls.ts';
import { askApproval, canRemember } from './consent.ts';
import { authoriseStored, failWith, lookupOf, previewScopeOf, type TaskContext } from './task.ts';

const isRemembered = ({ remembered }: Work, call: StepCall, tool: ReadyTool): boolean =>
  !call.mustAsk && canRemember(tool) && remembered.includes(tool.name);

async function needsApproval(work: Work, call: StepCall, { tool, value }: Authorised): Promise<boolean> {
  const { approver, approval = call.write || approver ? 'always' : 'never' } = tool.definition;
  if (call.mustAsk) return true;
  if (isRemembered(work, call, tool)) return false;
  // Only a plain `false` waives it: a function that forgets to return must not.
  return typeof approval === 'function'
    ? (await approval(value)) !== (false as boolean)
    : approval === 'always';
}

/** Asks whether the user may make the call, and then, where it takes one, for an approval. */
export async function checkCall(context: TaskContext, call: StepCall): Promise<void> {
  const { services, work, signal, change } = context;
  const { limits } = services.settings;
  const scope = previewScopeOf(context, call.step);
  let isOutdated = false;
  let tool: ReadyTool, asks: boolean, facts: unknown;
  try {
    const authorised = await authoriseStored(context, call.tool, call.input);
    ({ tool } = authorised);
    const { admitUse } = lookupOf(context, call.step);
    // Nobody is asked to approve what could not run.
    await admitUse(tool, 'look');
    asks = await within(limits.toolMs, signal, () => needsApproval(work, call, authorised));
    // Before it is prepared anew, which replaces what staff saw.
    if (call.grant) isOutdated = await isPreparedOutdated(tool, call.input, call.shown, scope);
    if (asks) facts = await lookUpFacts(tool, call.input, scope);
    // Staff's attention is used up by a request, whether or not it runs.
    if (asks && tool.definition.approver && !call.grant) await admitUse(tool, 'request');
  } catch (error) {
    return change(failWith(context, call, { error }));
  }

  await change((draft) => {
    const stored = storedCall(draft, call);
    // Prepared anew, it may take in more than staff saw. Once work has begun, it is only what is left of that.
    const isOther = tool.prepares && !stored.before && canonical(facts) !== canonical(stored.shown?.facts);
    if (isOutdated || isOther) stored.grant = undefined;
    // The user may have said "Don't ask again" meanwhile.
    if (asks && !isRemembered(draft.peek, stored, tool))
      return askApproval(draft, stored, tool, facts, limits);
    stored.shown = undefined;
    setPhase(draft, stored, 'cleared');
  });
}
