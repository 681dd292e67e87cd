import type { Approval, CommandOf, InboxItem } from '@agent-run/protocol';
import type { User } from '../../config/types.ts';
import type { ReadyAgent } from '../../settings/settings.ts';
import type { ThreadState } from '../../threads/draft.ts';
import { authorise, SchemaError } from '../../tools/authorise.ts';
import { asItIs } from '../../tools/context.ts';
import { changedFacts, lookUpFacts, type PreviewScope } from '../../tools/facts.ts';
import { faultOf, isRefusal } from '../../tools/faults.ts';
import { labelOf, type ReadyTool } from '../../tools/tool.ts';
import { Refusal } from '../../util/errors.ts';
import { canonical, isRecord } from '../../util/json.ts';
import { undoRequestOf } from '../loop/undo-approvals.ts';
import { currentTools } from '../sources.ts';
import { conflict, openApproval } from './open.ts';
import type { Limits } from '../../config/limits.ts';
import type { Db } from '../../store/database.ts';
import type { Call } from '../../threads/work.ts';
import type { Services } from '../services.ts';

export interface ValidatedApproval {
  tool: ReadyTool;
  shown: NonNullable<Call['shown']>;
  /** The input as the person changed it. `changed` holds the values that are their own. */
  edit?: { input: unknown; label: string; changed: unknown[] };
  /** The facts as they are now, if the person must see them first. Those of a tool that `prepares` come later. */
  unseen?: { facts?: unknown; cause?: 'edited' };
}

const notEditable = (): Refusal =>
  new Refusal(422, 'not_editable', 'This cannot be edited. Reject it, and say what should change.');

function changedValues(before: unknown, after: unknown): unknown[] {
  if (canonical(before) === canonical(after)) return [];
  if (!(isRecord(before) && isRecord(after)) && !(Array.isArray(before) && Array.isArray(after)))
    return [after];
  return Object.entries(after).flatMap(([key, value]) =>
    changedValues((before as Record<string, unknown>)[key], value),
  );
}

/** For an approval from format 2, whose call does not hold what it showed. */
async function shownBy(
  approval: Approval,
  thread: string,
  db: Db,
  limits: Limits,
): Promise<ValidatedApproval['shown']> {
  const listed = await db
    .selectFrom('inbox')
    .select('json')
    .where('thread', '=', thread)
    .where('approval', '=', approval.id)
    .executeTakeFirst();
  const { preview } = listed ? (JSON.parse(listed.json) as InboxItem).approval : approval;
  const at = (approval.expiresAt ?? 0) - limits.approvalMs;
  return { facts: preview, at, since: at };
}

/** What an `approve` or a `revise` comes to, where that is more than the approval as it was asked. */
export async function validateApproval(
  { settings: { limits, log }, store, tokens, credentials }: Services,
  agent: ReadyAgent | undefined,
  user: User,
  { row, run, work }: ThreadState,
  command: CommandOf<'approve' | 'revise'>,
): Promise<ValidatedApproval | undefined> {
  const edits = command.type === 'revise' || command.input !== undefined;
  if (undoRequestOf(work, command.approval)) {
    if (edits) throw notEditable();
    return undefined;
  }
  const approval = openApproval(run, command.approval);
  const call = work.run.calls.find(({ request }) => request === approval.id);
  if (!call || (!edits && !approval.approver && call.shown)) return undefined;
  // Staff's own credential is never used: for them, `user` is the thread's stored one.
  const held = credentials?.open(work, tokens.credentialOf(user));
  const { credential, hide = asItIs } = held ?? {};
  if (held?.hasRunOut()) {
    // The facts are looked at again before the start, by when the user is back.
    if (!edits) return undefined;
    throw conflict(
      'preview_failed',
      'The edit cannot be checked until the user is back, since their sign-in has run out.',
    );
  }
  const tool = call.remote
    ? agent?.runner?.toolOf(call)
    : agent && (await currentTools(agent, work, credential)).get(call.tool);
  if (!tool && !edits) return undefined;
  if (!tool) throw conflict('tool_gone', 'The tool is no longer available. Reject the step.');
  const shown = call.shown ?? (await shownBy(approval, row.id, store.db, limits));
  const scope: PreviewScope = { limits, hide, contextOf: (signal) => ({ user, credential, signal }) };

  const { input, value } = !edits
    ? { input: call.input, value: undefined }
    : await authorise(tool, command.input, { user, limits }).catch((error: unknown) => {
        if (error instanceof SchemaError) throw new Refusal(422, 'invalid_input', error.problem);
        throw isRefusal(error) ? new Refusal(403, 'not_allowed', faultOf(error).message) : error;
      });
  const isEdited = canonical(input) !== canonical(call.input);
  if (!isEdited && command.type === 'approve') {
    if (!approval.approver || tool.prepares) return { tool, shown };
    // Staff do not watch the run, so they must learn at their click that the card was out of date. A failure is for the start to report.
    return { tool, shown, unseen: await changedFacts(tool, input, shown, scope).catch(() => undefined) };
  }

  const hasActed = call.before?.inPart || call.before?.outcomeUnknown;
  if (approval.approvedBy || (tool.prepares && hasActed && isEdited) || call.remote?.fixed)
    throw notEditable();
  const edit = isEdited
    ? { input, label: labelOf(tool, value, log), changed: changedValues(call.input, input) }
    : undefined;
  if (tool.prepares) return { tool, shown, edit, unseen: { cause: 'edited' } };
  const facts = await lookUpFacts(tool, input, scope).catch((error: unknown) => {
    if (isRefusal(error)) throw new Refusal(422, 'invalid_input', faultOf(error).message);
    log('warn', "A tool's preview failed.", { tool: tool.name, error });
    throw conflict('preview_failed', 'The edit could not be checked, so nothing was run. Try again.');
  });
  const wasShown = canonical(facts) === canonical(shown.facts);
  return {
    tool,
    shown,
    edit,
    unseen: command.type === 'approve' && wasShown ? undefined : { facts, cause: 'edited' },
  };
}
