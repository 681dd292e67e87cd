// Keeps a user's credential with their thread, for the steps that run after their request has ended.
import type { User } from '../../config/types.ts';
import { agentFor } from '../../identity/access.ts';
import type { Settings } from '../../settings/settings.ts';
import type { Draft } from '../../threads/draft.ts';
import { UnauthorisedError } from '../../tools/faults.ts';
import { hider } from '../../util/hide.ts';
import { advance } from '../loop/advance.ts';
import type { Credentials, Services } from '../services.ts';
import { createCipher } from './cipher.ts';
import { waitForUser } from './wait.ts';

/** A reader's credential replaces a stored one that ends within this time. Replacing every one would make each look a write. */
const soonMs = 30_000;

const isOver = (expiresAt = Infinity): boolean => expiresAt <= Date.now();

export function createCredentials(settings: Settings, services: () => Services): Credentials {
  const cipher = createCipher(settings);

  function renew(draft: Draft, user: User): void {
    const given = services().tokens.credentialOf(user);
    if (draft.peek.credential?.paused && draft.run.pause && !draft.run.ended)
      draft.emit({ type: 'run.resumed' });
    draft.work.credential = given && {
      encrypted: cipher.encrypt(user, given.value),
      expiresAt: given.expiresAt,
    };
  }

  return {
    renew,

    async renewForReader(thread, user) {
      const { tokens, threads, scheduler } = services();
      const given = tokens.credentialOf(user);
      if (!given || isOver(given.expiresAt)) return;
      const isWanted = ({ awaited, expiresAt = Infinity }: Draft['peek']['credential'] = {}): boolean =>
        awaited || expiresAt < Math.min(Date.now() + soonMs, given.expiresAt ?? Infinity);
      const state = await threads.read(thread);
      if (!state || !isWanted(state.work.credential)) return;
      // Someone who has lost the agent may still read their thread.
      const agent = await agentFor(settings, user, state.row.agent).catch(() => undefined);
      if (!agent) return;
      await threads.change(thread, (draft) => {
        if (!isWanted(draft.peek.credential)) return;
        draft.work.user = user;
        renew(draft, user);
        advance(draft, agent);
      });
      scheduler.wake(thread);
    },

    open({ user, credential: stored }, given) {
      if (!stored && !given) return undefined;
      const credential = given?.value ?? (stored?.encrypted && cipher.decrypt(user, stored.encrypted));
      const hasRunOut = (): boolean => !credential || isOver((given ?? stored)?.expiresAt);
      return {
        credential: (!hasRunOut() && credential) || undefined,
        hide: hider(credential ?? ''),
        hasRunOut,
        waitInstead(task, failure) {
          if (task.kind === 'cancel') return undefined;
          // A turn has no call, and is not made again after a refusal.
          const wasRefused =
            task.kind === 'turn' || (task.kind === 'undo' ? task.undo : task.call).wasRefused;
          // If a new credential is refused too, its age was not the cause.
          const waits = failure
            ? failure.error instanceof UnauthorisedError && !failure.mayHaveActed && !wasRefused
            : hasRunOut();
          return waits ? (draft) => waitForUser(draft, task, stored?.encrypted, !!failure) : undefined;
        },
      };
    },
  };
}
