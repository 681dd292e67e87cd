// Which events the trail records, and what it may say of them.
import { createHmac } from 'node:crypto';
import type { Actor, AuditFacts, RunEvent, Step } from '@agent-run/protocol';
import type { ReadyAgent } from '../settings/settings.ts';
import type { User } from '../config/types.ts';
import { userIdOf } from '../identity/tokens.ts';
import { canonical, isRecord, shrink } from '../util/json.ts';
import type { Draft, Details } from '../threads/draft.ts';

const model: Actor = { kind: 'agent' };
const gateway: Actor = { kind: 'gateway' };
const valueBytes = 2000;

export const actorOf = (user: User, staff = false): Actor => ({
  kind: staff ? 'staff' : user.visitor ? 'visitor' : 'user',
  id: user.id,
});

function inputOf(
  draft: Draft,
  agent: ReadyAgent | undefined,
  key: string,
  step: string,
): AuditFacts['input'] {
  const call = draft.peek.run.calls.findLast((candidate) => candidate.step === step);
  if (!call || !isRecord(call.input)) return undefined;
  const { input } = call;
  const tool = agent?.tools.get(call.tool);
  // The model can make up field names where a schema allows any, and those would be conversation text.
  const declared = tool?.schema.json.properties;
  const fields = Object.keys(input).filter((name) => isRecord(declared) && Object.hasOwn(declared, name));
  const settings =
    tool?.definition ?? agent?.toolSources.map((source) => source.declared?.get(call.tool)).find(Boolean);
  const listed = (settings?.audit ?? []).filter((name) => Object.hasOwn(input, name));
  return {
    fields,
    values:
      listed.length > 0
        ? Object.fromEntries(listed.map((name) => [name, shrink(input[name], valueBytes)]))
        : undefined,
    digest: createHmac('sha256', key).update(canonical(input)).digest('hex'),
  };
}

function detailsOf(
  draft: Draft,
  agent: ReadyAgent | undefined,
  key: string,
  event: RunEvent,
): Omit<Details, 'action'> | undefined {
  const user = actorOf(draft.peek.user);
  const sender = draft.sender ? actorOf(draft.sender.user, draft.sender.staff) : gateway;
  const { undos, undoRequests = [] } = draft.base.work;
  const stepOf = (id: string): Step | undefined =>
    draft.runNamed(event.run)?.steps.find((step) => step.id === id);
  const about = (step: string): Pick<Details, 'step' | 'tool' | 'risk'> => {
    // An undo may be of an earlier run, which is not in memory.
    const undone = [...undos, ...undoRequests.map(({ undo }) => undo)].find((undo) => undo.step === step);
    return { step, tool: stepOf(step)?.tool ?? undone?.tool, risk: undone ? 'write' : stepOf(step)?.risk };
  };
  const withInput = (step: string): Partial<Details> => ({
    ...about(step),
    input: inputOf(draft, agent, key, step),
  });

  switch (event.type) {
    case 'run.started':
    case 'message.queued':
      return { actor: user };
    case 'message.resolved':
      return event.outcome === 'withdrawn' || event.outcome === 'returned'
        ? { actor: sender, outcome: event.outcome }
        : undefined;
    case 'run.reopened':
    case 'run.resumed':
    case 'run.accepted':
      return { actor: sender };
    case 'run.paused':
      return { actor: user };
    case 'run.rated':
      return { actor: sender, outcome: event.rating };
    case 'run.finished':
      return {
        actor: event.reason === 'completed' ? model : event.reason === 'error' ? gateway : sender,
        outcome: event.reason,
      };
    case 'review.resolved':
      return {
        actor: sender,
        outcome: event.decision,
        edited: event.edited,
        tools: draft.runNamed(event.run)?.steps.map(({ tool }) => tool),
      };
    case 'question.resolved':
      return { actor: sender, outcome: event.decision };
    case 'approval.requested': {
      const { step, approver, again, undo } = event;
      const asker = again === 'edited' ? (approver ? { ...sender, kind: 'staff' as const } : user) : model;
      const actor = undo ? sender : again === 'changed' ? gateway : asker;
      return { actor, ...withInput(step), approver, outcome: again, undo };
    }
    case 'approval.resolved': {
      const undo = undoRequests.find(({ approval }) => approval === event.approval);
      const approval = undo
        ? { ...undo, step: undo.undo.step }
        : draft.runNamed(event.run)?.approvals.find(({ id }) => id === event.approval);
      const { decision: outcome, remember, input, cause } = event;
      return {
        actor: outcome === 'expired' || cause === 'changed' ? gateway : sender,
        ...(approval && withInput(approval.step)),
        outcome,
        cause,
        remember,
        approver: approval?.approver,
        edited: input !== undefined || cause === 'edited' || undefined,
        undo: undo && true,
      };
    }
    case 'step.started':
      return { actor: model, ...withInput(event.step) };
    case 'step.finished':
      return { actor: model, ...about(event.step) };
    case 'step.failed':
    case 'undo.failed': {
      const { kind: outcome, code, outcomeUnknown } = event.error;
      return {
        actor: event.type === 'undo.failed' ? user : model,
        ...(outcome === 'permission_denied' ? withInput : about)(event.step),
        outcome,
        cause: event.type === 'undo.failed' || code === 'step_stopped' ? code : undefined,
        outcomeUnknown,
      };
    }
    case 'step.skipped':
      if (event.cause === 'held')
        return { actor: gateway, ...about(event.step), outcome: event.reason, cause: event.cause };
      return event.reason === 'given_up'
        ? { actor: sender, ...about(event.step), outcome: event.reason }
        : undefined;
    case 'step.reopened':
      return { actor: sender, ...about(event.step) };
    case 'undo.requested':
      return { actor: sender, tools: event.steps.flatMap((step) => about(step).tool ?? []) };
    case 'step.undone':
      return { actor: user, ...about(event.step) };
    default:
      return undefined;
  }
}

/** The trail's entries for a change, in the order of its events. */
export function auditOf(draft: Draft, agent: ReadyAgent | undefined, key: string): AuditFacts[] {
  const { row } = draft.base;
  const fromEvents = draft.events.flatMap((event) => {
    const details = detailsOf(draft, agent, key, event);
    return details ? ({ action: event.type, run: event.run, seq: event.seq, ...details } as Details) : [];
  });
  return [...fromEvents, ...draft.audit]
    .toSorted((a, b) => (a.seq ?? 0) - (b.seq ?? 0))
    .map((details) => ({
      at: draft.now,
      site: row.site,
      thread: row.id,
      agent: row.agent,
      user: userIdOf(row.user_id),
      ...details,
    }));
}
