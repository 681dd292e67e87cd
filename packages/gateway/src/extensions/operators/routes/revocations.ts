import { actorOf } from '../../../core/audit/audit.ts';
import type { Route } from '../../../core/extension.ts';
import { liftRevocation } from '../../../core/identity/revocations.ts';
import { ownerId, userIdOf } from '../../../core/identity/tokens.ts';
import { namedOwner } from './queries.ts';

export const revoke: Route = {
  who: 'operator',
  summary: "Ends a user's tokens, and stops their runs and requests.",
  async handle(c, host) {
    const user = await host.user();
    return c.json({ stopped: await host.revokeUser(user.site, namedOwner(c), { user, staff: true }) });
  },
};

/** A site's backend can sign any of its users' tokens, so it needs no operator's role for this. */
export const revokeSelf: Route = {
  who: 'member',
  summary: "Ends the caller's tokens, and stops their runs and requests.",
  async handle(c, host) {
    const user = await host.user();
    return c.json({ stopped: await host.revokeUser(user.site, ownerId(user), { user, staff: false }) });
  },
};

export const lift: Route = {
  who: 'operator',
  summary: "Takes all of a revoked user's unexpired tokens again.",
  status: 204,
  async handle(c, host) {
    const user = await host.user();
    const owner = namedOwner(c);
    await liftRevocation(host.db, user.site, owner);
    await host.audit.note(user.site, {
      action: 'user.restored',
      actor: actorOf(user, true),
      user: userIdOf(owner),
    });
    return c.body(null, 204);
  },
};
