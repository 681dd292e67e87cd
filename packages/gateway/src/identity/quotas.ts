import type { Limits } from '../config/limits.ts';
import type { User } from '../config/types.ts';
import { FaultError, Refusal } from '../errors.ts';
import type { TurnRequest } from '../models/types.ts';
import { addTallies } from '../records/tallies.ts';
import { count, recount } from '../store/counters.ts';
import type { Db } from '../store/database.ts';
import { ownerId } from './tokens.ts';

const minute = 60_000;
const hour = 60 * minute;
const day = 24 * hour;

export interface Quotas {
  admitVisitor(address: string): Promise<void>;
  admitUpload(user: User, address: string, bytes: number): Promise<void>;
  /** Counts a command that will cost a model call. */
  admitRun(user: User, agent: string, address: string): Promise<void>;
  /** `at` is the start of the run that the tokens count towards. */
  meter(user: User, agent: string, at: number): TurnRequest['meter'];
}

interface Budget {
  scope: string;
  limit: keyof Limits;
}

const midnight = (): number => (Math.floor(Date.now() / day) + 1) * day;
const userScope = (user: User): string => JSON.stringify([user.site, ownerId(user)]);
const spentMessage = "Today's allowance for this assistant is used up. Try again tomorrow.";

function budgetsOf(user: User, agent: string): Budget[] {
  const scope = `tokens ${userScope(user)}`;
  if (!user.visitor) return [{ scope, limit: 'tokensPerDay' }];
  // Anyone can become a new visitor, so only the shared budget bounds the bill.
  return [
    { scope, limit: 'visitorTokensPerDay' },
    { scope: `public ${agent}`, limit: 'publicTokensPerDay' },
  ];
}

export function createQuotas(db: Db, given: Limits): Quotas {
  // A visitor never gets more than a signed-in user.
  const limits = { ...given, visitorTokensPerDay: Math.min(given.visitorTokensPerDay, given.tokensPerDay) };

  async function pace(
    scope: string,
    limit: keyof Limits,
    window: number,
    what: string,
    cost = 1,
  ): Promise<void> {
    const { amount, resetsAt } = await count(db, scope, cost, Date.now() + window);
    if (amount <= limits[limit]) return;
    const wait = resetsAt - Date.now();
    throw new Refusal(
      429,
      'rate_limited',
      `Too many ${what}. Try again in ${Math.ceil(wait / 1000)} s (limits.${limit}).`,
      wait,
    );
  }

  return {
    admitVisitor: (address) =>
      pace(`visitors ${address}`, 'visitorsPerHour', hour, 'new visitors from this address'),

    // A row has a cost of its own, or a flood of tiny files would be free.
    admitUpload: (user, address, bytes) =>
      pace(
        `uploads ${user.visitor ? address : userScope(user)}`,
        'uploadBytesPerDay',
        day,
        'uploads today',
        Math.max(bytes, 10_000),
      ),

    async admitRun(user, agent, address) {
      await pace(`runs ${userScope(user)}`, 'runsPerMinute', minute, 'requests');
      if (user.visitor)
        await pace(`address ${address}`, 'runsPerMinutePerAddress', minute, 'requests from this address');
      for (const { scope, limit } of budgetsOf(user, agent)) {
        const { amount, resetsAt } = await count(db, scope, 0, midnight());
        if (amount >= limits[limit])
          throw new Refusal(429, 'budget_spent', `${spentMessage} (limits.${limit})`, resetsAt - Date.now());
      }
    },

    // The most that a call can cost is set aside first, so calls made at once overshoot a budget by one call at most.
    meter: (user, agent, at) => async (inputTokens) => {
      const reserved = Math.ceil(inputTokens) + limits.outputTokens;
      const held: { scope: string; resetsAt: number }[] = [];
      const settle = async (used: number): Promise<void> => {
        for (const { scope, resetsAt } of held)
          await recount(db, scope, Math.ceil(used) - reserved, resetsAt);
        if (used > 0)
          await addTallies(db, [
            { site: user.site, agent, tool: '', at, name: 'tokens', amount: Math.ceil(used) },
          ]);
      };
      for (const { scope, limit } of budgetsOf(user, agent)) {
        const { amount, resetsAt } = await count(db, scope, reserved, midnight());
        held.push({ scope, resetsAt });
        if (amount - reserved < limits[limit]) continue;
        await settle(0);
        throw new FaultError({ kind: 'rate_limit', code: 'budget_spent', message: spentMessage });
      }
      return settle;
    },
  };
}
