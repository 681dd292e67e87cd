import { actorOf } from '../core/audit/audit.ts';
import type { User } from '../core/config/types.ts';
import { userIdOf } from '../core/identity/tokens.ts';
import type { ThreadRow } from '../core/store/reads.ts';
import type { Details } from '../core/threads/draft.ts';

export const isOperator = (user: User): boolean => user.roles.includes('operator');

/** An operator has read some of a thread. */
export const openedBy = (user: User, { id, agent, user_id: owner }: ThreadRow): Details => ({
  action: 'thread.opened',
  actor: actorOf(user, true),
  thread: id,
  agent,
  user: userIdOf(owner),
});
