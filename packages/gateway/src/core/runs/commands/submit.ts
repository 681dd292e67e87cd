import type { Command, CommandOf } from '@agent-run/protocol';
import type { User } from '../../config/types.ts';
import { Refusal } from '../../util/errors.ts';
import { agentFor, owns } from '../../identity/access.ts';
import { refuseIfRevoked } from '../../identity/revocations.ts';
import { ownerId } from '../../identity/tokens.ts';
import { digest } from '../../util/json.ts';
import { advance } from '../loop/advance.ts';
import type { Services } from '../services.ts';
import { readReceipt } from '../../store/reads.ts';
import type { ThreadState } from '../../threads/draft.ts';
import { threadNotFound } from '../../threads/threads.ts';
import { titled } from '../../threads/titles.ts';
import { newWork, type Work } from '../../threads/work.ts';
import { containStrays } from '../../tools/strays.ts';
import { decide } from './decide.ts';
import { conflict } from './open.ts';
import { validate } from './validate.ts';
import { undoRequestOf } from '../loop/undo-approvals.ts';

export interface Submission {
  thread: string;
  user: User;
  address: string;
  headers?: Headers;
  command: Command;
}

/** These only hold a run back, so they work even for someone who has lost access to the agent. */
const alwaysAllowed = new Set<Command['type']>(['stop', 'pause', 'withdraw']);

const isDecision = (command: Command): command is CommandOf<'approve' | 'revise' | 'reject'> =>
  command.type === 'approve' || command.type === 'revise' || command.type === 'reject';

const hasClientsToken = (command: Command, { run }: Work): boolean =>
  'request' in command &&
  run.calls.some(({ clientCall }) => clientCall?.hasOwnToken && clientCall.request === command.request);

function newThread({ thread, user, command }: Submission): ThreadState {
  if (command.type !== 'send') throw threadNotFound();
  if (!command.agent)
    throw new Refusal(400, 'invalid_command', 'agent: the first message of a thread must name its agent.');
  const owner = { site: user.site, user_id: ownerId(user) };
  const blank = {
    status: '',
    activity: 'idle',
    version: 0,
    updated_at: 0,
    wake_at: null,
    erased: 0,
  } as const;
  return {
    row: { id: thread, agent: command.agent, ...owner, ...titled(command.text), ...blank },
    seq: 0,
    work: newWork(user),
  };
}

/**
 * Whether the command comes from staff, deciding an approval in someone else's thread. Throws if it is neither that nor
 * the owner's to send.
 */
function isFromStaff({ user, command }: Submission, { row, run, work }: ThreadState): boolean {
  const id = isDecision(command) ? command.approval : undefined;
  const { approver } = undoRequestOf(work, id) ?? run?.approvals.find((approval) => approval.id === id) ?? {};
  if (owns(user, row)) {
    if (approver)
      throw new Refusal(
        403,
        'approver_only',
        `Someone else, with the role "${approver}", decides this. You can wait, or withdraw the request.`,
      );
    return false;
  }
  if (approver && row.site === user.site && user.roles.includes(approver)) return true;
  throw threadNotFound();
}

async function carryOut(services: Services, submission: Submission, state: ThreadState): Promise<number> {
  const { settings, threads, quotas, scheduler } = services;
  const { thread, user, address, command } = submission;
  const { limits } = settings;
  const agentId = state.row.agent;
  const staff = isFromStaff(submission, state);
  const agent =
    staff || alwaysAllowed.has(command.type)
      ? settings.agents.get(agentId)
      : await agentFor(settings, user, agentId);
  // The tool runs with the authority of the thread's user, whoever approves it.
  const caller = staff ? state.work.user : user;
  const { tool } =
    state.work.run.calls.find(({ request }) => isDecision(command) && request === command.approval) ?? {};
  const validated = await containStrays({ log: settings.log, tool }, () =>
    validate(services, agent, caller, state, command),
  );
  if (command.type === 'send' || command.type === 'retry') await quotas.admitRun(user, agentId, address);
  else if (command.type !== 'stop') await quotas.admitCommand(user);
  if (command.type !== 'stop') await quotas.admitBytes(user, Buffer.byteLength(JSON.stringify(command)));

  const { headers } = submission;
  const trace = headers && (await services.observations.find((each) => each.callerOf)?.callerOf?.(headers));

  const store = (holder?: string): Promise<number> =>
    threads.change(
      thread,
      (draft) => {
        // Someone else may have taken the id since it was looked up.
        draft.sender = { user, staff: isFromStaff(submission, draft.base) };
        if (draft.base.row.agent !== agentId)
          throw conflict('other_agent', 'The thread was just started with another agent.');
        const receipt = {
          thread,
          id: JSON.stringify(command.id),
          digest: digest(command),
          seq: draft.seq + 1,
        };
        // First, so that the key refuses a command that two requests carry at once.
        draft.writes.push((db) => db.insertInto('commands').values(receipt).execute());
        // A revocation finds only the work that was stored before it.
        if (draft.base.row.activity === 'idle') draft.writes.push((db) => refuseIfRevoked(db, user));
        // The claims and the credential of the page's token must outlast it.
        const fromClient = hasClientsToken(command, draft.peek);
        if (!staff) draft.work.user = fromClient ? { ...user, claims: draft.peek.user.claims } : user;
        if (user.visitor) draft.work.address = services.tokens.digestOf(address);
        draft.work.caller = trace;
        decide(draft, command, { agent, limits, validated });
        if (!services.credentials) draft.work.credential = undefined;
        else if (!staff && !fromClient) services.credentials.renew(draft, user);
        advance(draft, agent);
        draft.work.holder ??= holder;
        return receipt.seq;
      },
      state.row.version === 0 ? state : undefined,
    );
  return scheduler.wakeAfter(thread, store);
}

/** Takes a command, at most once, and gives the `seq` of its first event. */
export async function submit(
  services: Services,
  submission: Submission,
): Promise<{ seq: number; staff: boolean }> {
  const { thread, user, command } = submission;
  const { threads, store } = services;
  let staff = false;

  async function earlierReply(state: ThreadState | undefined): Promise<number | undefined> {
    if (!state) return undefined;
    const receipt = await readReceipt(store.db, thread, JSON.stringify(command.id));
    // By the time that staff send a decision again, the thread may no longer have its approval in memory.
    const isResent =
      isDecision(command) && receipt?.digest === digest(command) && state.row.site === user.site;
    staff = (isResent && !owns(user, state.row)) || isFromStaff(submission, state);
    if (receipt && receipt.digest !== digest(command)) {
      throw conflict(
        'command_id_reused',
        'That command id was already used for another command. Give each command its own.',
      );
    }
    return receipt?.seq;
  }

  const seq = await threads.hold(thread, async () => {
    const state = await threads.read(thread);
    const earlier = await earlierReply(state);
    if (earlier !== undefined) return earlier;
    try {
      return await carryOut(services, submission, state ?? newThread(submission));
    } catch (error) {
      // A copy of the command may have got there first, or it was stored although its commit failed.
      const reply = await earlierReply(await threads.read(thread));
      if (reply === undefined) throw error;
      return reply;
    }
  });
  return { seq, staff };
}
