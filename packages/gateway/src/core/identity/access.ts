import { agentsOf, type ReadyAgent, type Settings } from '../settings/settings.ts';
import type { User } from '../config/types.ts';
import { Refusal } from '../util/errors.ts';
import type { ThreadRow } from '../store/reads.ts';
import { ownerId } from './tokens.ts';
import { within } from '../util/deadline.ts';

/** The agent, if this user may use it. */
export async function agentFor(
  { agents, sites, limits, log }: Settings,
  user: User,
  id: string,
): Promise<ReadyAgent> {
  const agent = agents.get(id);
  if (!agent) {
    throw new Refusal(
      404,
      'unknown_agent',
      `There is no agent "${id}". Use a name from "agents" in the gateway's config.`,
    );
  }
  if (sites.get(user.site)?.agents?.includes(id) === false) {
    throw new Refusal(
      403,
      'agent_not_allowed',
      `This site may not use "${id}". Add it to sites.${user.site}.agents in the gateway's config.`,
    );
  }
  const { definition } = agent;
  if (user.visitor && definition.access !== 'public') {
    throw new Refusal(
      403,
      'sign_in_required',
      `"${id}" is for signed-in users. Give the widget a token-url, or set access: "public" on the agent.`,
    );
  }
  const isOpenToEditors = definition.access === 'public' || ('editable' in definition && definition.editable);
  if (user.editorKey && !(user.trial && isOpenToEditors))
    throw new Refusal(
      403,
      'agent_not_allowed',
      "An editor's link only tries agents that are public or editable.",
    );
  if (definition.allow) {
    const allowed = await within(limits.toolMs, undefined, () => definition.allow?.(user)).catch(
      (error: unknown) => {
        log('error', "An agent's allow() failed, so the user was refused.", { agent: id, error });
      },
    );
    if (!allowed)
      throw new Refusal(
        403,
        'agent_not_allowed',
        `You are not allowed to use "${id}". Ask whoever runs this site for access.`,
      );
  }
  return agent;
}

/** An editor's trial of a public agent gets what a visitor would. */
export const isAsVisitor = ({ visitor, trial }: User, { definition }: ReadyAgent): boolean =>
  visitor || (!!trial && definition.access === 'public');

export const owns = (user: User, row: ThreadRow): boolean =>
  !row.erased && row.site === user.site && row.user_id === ownerId(user);

/** The user's roles that a tool of their site names as its approver. */
export function approverRoles(settings: Settings, user: User): string[] {
  const named = agentsOf(settings, user.site).flatMap(({ tools, toolSources }) =>
    [
      ...[...tools.values()].map(({ definition }) => definition),
      ...toolSources.flatMap(({ declared }) => [...(declared?.values() ?? [])]),
    ].map(({ approver }) => approver),
  );
  return user.roles.filter((role) => named.includes(role));
}

const namedRoles = ['operator', 'debugger', 'editor'] as const;

/** `approver` stands for any role that a tool names. */
export type StaffRole = (typeof namedRoles)[number] | 'approver';

export const staffRoles = (settings: Settings, user: User): StaffRole[] => [
  ...namedRoles.filter((role) => user.roles.includes(role)),
  ...(approverRoles(settings, user).length > 0 ? ['approver' as const] : []),
];
