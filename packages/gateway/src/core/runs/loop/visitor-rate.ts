// How often visitors may use a tool that was opened to them.
import type { Fault } from '@agent-run/protocol';
import { count, recount } from '../../store/counters.ts';
import type { Db } from '../../store/database.ts';
import type { Work } from '../../threads/work.ts';
import type { Use } from '../../tools/context.ts';
import type { ReadyTool } from '../../tools/tool.ts';
import { day } from '../../util/durations.ts';
import { FaultError } from '../../util/errors.ts';

/** Anyone can become a new visitor, so it is the other two that bound the harm. */
const defaultRate = { perVisitor: 3, perAddress: 10, perSite: 100 };

const usedUp: Fault = {
  kind: 'rate_limit',
  code: 'visitor_limit',
  message: 'The daily limit for this has been reached. Try again tomorrow.',
};

/** Counts one entry of a visitor into a tool, or throws if that is one too many. */
export async function admitUse(db: Db, { user, address }: Work, tool: ReadyTool, use: Use): Promise<void> {
  const { visitors } = tool.definition;
  if (visitors === true && tool.risk === 'read') return;
  const rate = typeof visitors === 'object' ? visitors : {};
  const cost = use === 'look' ? 0 : 1;
  const counted: { scope: string; resetsAt: number }[] = [];
  for (const [limit, who] of [
    ['perVisitor', user.id],
    ['perAddress', address],
    ['perSite', ''],
  ] as const) {
    const scope = `${use === 'look' ? 'call' : use} ${JSON.stringify([user.site, tool.name, limit, who])}`;
    const { amount, resetsAt } = await count(db, scope, cost, Date.now() + day);
    counted.push({ scope, resetsAt });
    if (amount - cost < (rate[limit] ?? defaultRate[limit])) continue;
    // What is refused takes nothing from anyone's allowance.
    for (const each of counted) await recount(db, each.scope, -cost, each.resetsAt);
    throw new FaultError(usedUp);
  }
}
