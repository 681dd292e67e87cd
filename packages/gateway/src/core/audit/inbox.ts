// The rows by which approvers find the approvals that wait for them.
import {
  openApprovals,
  queuedMessages,
  type EventOf,
  type InboxItem,
  type RunEvent,
} from '@agent-run/protocol';
import { userIdOf } from '../identity/tokens.ts';
import type { ReadyAgent } from '../settings/settings.ts';
import type { Draft } from '../threads/draft.ts';

type Messages = NonNullable<InboxItem['messages']>;

const mostMessages = 20;

function add(draft: Draft, event: EventOf<'approval.requested'>, role: string, ready?: ReadyAgent): void {
  const { thread } = draft;
  const { site, agent, user_id: owner } = draft.base.row;
  const run = draft.runNamed(event.run);
  const approval = run?.approvals.find(({ id }) => id === event.approval);
  const step = run?.steps.find(({ id }) => id === event.step);
  if (!run || !approval || !step) return;
  // One that replaces another keeps that one's place in the list.
  const { since = event.at, ...forStaff } = draft.forStaff.get(approval.id) ?? {};
  const item: InboxItem = {
    thread,
    run: run.id,
    agent,
    user: userIdOf(owner),
    tool: step.tool,
    label: step.description,
    requestedAt: since,
    source: step.source,
    approval: { ...approval, ...forStaff },
    undoLabel: event.undo ? step.undoLabel : undefined,
    messages: queuedMessages(run).map(({ id, text }) => ({ id, text })),
  };
  const row = { thread, approval: approval.id, site, agent, role, user_id: owner, requested_at: since };
  draft.writes.push((db) =>
    db
      .insertInto('inbox')
      .values({ ...row, json: JSON.stringify(item) })
      .execute(),
  );
  if (ready?.onStaffRequest) draft.writes.push(ready.onStaffRequest(item, site));
}

function changeMessages({ thread, writes }: Draft, id: string, text?: string): void {
  const changed = (messages: Messages = []): Messages =>
    [...messages.filter((message) => message.id !== id), ...(text ? [{ id, text }] : [])].slice(
      -mostMessages,
    );
  writes.push(async (db) => {
    const rows = await db
      .selectFrom('inbox')
      .select(['approval', 'json'])
      .where('thread', '=', thread)
      .execute();
    for (const { approval, json } of rows) {
      const item = JSON.parse(json) as InboxItem;
      await db
        .updateTable('inbox')
        .set({ json: JSON.stringify({ ...item, messages: changed(item.messages) }) })
        .where('thread', '=', thread)
        .where('approval', '=', approval)
        .execute();
    }
  });
}

/** For a thread that had something in the inbox. */
function follow(draft: Draft, event: RunEvent): void {
  if (event.type === 'message.queued') changeMessages(draft, event.message, event.text);
  else if (event.type === 'run.started') changeMessages(draft, event.message ?? event.run, event.goal);
  else if (event.type === 'message.resolved' && event.outcome === 'withdrawn')
    changeMessages(draft, event.message);
  else if (event.type === 'approval.resolved')
    draft.writes.push((db) =>
      db
        .deleteFrom('inbox')
        .where('thread', '=', draft.thread)
        .where('approval', '=', event.approval)
        .execute(),
    );
}

export function updateInbox(draft: Draft, agent?: ReadyAgent): void {
  const { run, work } = draft.base;
  let isListed =
    !!work.undoRequests?.length || (!!run && openApprovals(run).some(({ approver }) => approver));
  for (const event of draft.events) {
    if (isListed) follow(draft, event);
    if (event.type !== 'approval.requested' || !event.approver) continue;
    add(draft, event, event.approver, agent);
    isListed = true;
  }
}
