import type { User } from '../../../core/config/types.ts';
import { Refusal } from '../../../core/util/errors.ts';
import { approverRoles, isOperator } from '../../../core/identity/access.ts';
import type { RouteHost } from '../../../core/extension.ts';

const notOperator = (): Refusal =>
  new Refusal(
    403,
    'operators_only',
    'This needs a token with the role "operator". Try: agent-run token --user ID --role operator',
  );

export async function operator(host: RouteHost): Promise<User> {
  const user = await host.user();
  if (!isOperator(user)) throw notOperator();
  return user;
}

/** An operator, or someone with an approver's role. */
export async function staff(host: RouteHost): Promise<{ user: User; roles: string[] }> {
  const user = await host.user();
  const roles = approverRoles(host.settings, user);
  if (!isOperator(user) && roles.length === 0) throw notOperator();
  return { user, roles };
}
