import { openApprovals, type Approval, type InboxItem, type Run } from '@agent-run/protocol';
import type { Client, Setup } from './gateway.ts';

export const openOne = (run: Run): Approval => openApprovals(run)[0] as Approval;

/** Holds up the tool that calls `pass`, until `open`. */
export function gate(): { pass(): Promise<void>; reached: Promise<void>; open(): void } {
  const [reached, opened] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  return { pass: () => (reached.resolve(), opened.promise), reached: reached.promise, open: opened.resolve };
}

export interface Approver {
  inbox(): Promise<InboxItem[]>;
  /** Sends a command about an item, by default the first. */
  decide(
    type: 'approve' | 'revise' | 'reject',
    more?: object,
    item?: InboxItem,
  ): ReturnType<Client['command']>;
}

/** Someone with the role `finance`. */
export function approverOf({ as }: Pick<Setup, 'as'>): Approver {
  const client = (thread?: string): Promise<Client> => as({ user: 'staff', roles: ['finance'] }, thread);
  const inbox = async (): Promise<InboxItem[]> =>
    (await (await client()).request('GET', '/v1/admin/approvals')).body.approvals;
  return {
    inbox,
    async decide(type, more, given) {
      const { thread, approval } = given ?? ((await inbox())[0] as InboxItem);
      return (await client(thread)).command({ type, approval: approval.id, input: undefined, ...more });
    },
  };
}
