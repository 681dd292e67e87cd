import type { User } from '../../../core/config/types.ts';
import { Refusal } from '../../../core/util/errors.ts';
import { approverRoles } from '../../../core/identity/access.ts';
import { userOf } from '../../../core/http/callers.ts';
import type { ApiContext } from '../../../core/http/http.ts';

export const isOperator = (user: User): boolean => user.roles.includes('operator');
const notOperator = (): Refusal =>
  new Refusal(
    403,
    'operators_only',
    'This needs a token with the role "operator". Try: agent-run token --user ID --role operator',
  );

export async function operator(c: ApiContext): Promise<User> {
  const user = await userOf(c);
  if (!isOperator(user)) throw notOperator();
  return user;
}

/** An operator, or someone with an approver's role. */
export async function staff(c: ApiContext): Promise<{ user: User; roles: string[] }> {
  const user = await userOf(c);
  const roles = approverRoles(c.var.services.settings, user);
  if (!isOperator(user) && roles.length === 0) throw notOperator();
  return { user, roles };
}
