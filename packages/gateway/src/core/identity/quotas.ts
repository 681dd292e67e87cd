import type { ModelUsage } from '@agent-run/protocol';
import type { Limits } from '../config/limits.ts';
import type { User } from '../config/types.ts';
import { FaultError, Refusal } from '../util/errors.ts';
import { modestOutput } from '../models/room.ts';
import type { TurnRequest } from '../models/types.ts';
import { addTallies, tokenKinds } from '../store/tallies.ts';
import { count, recount } from '../store/counters.ts';
import type { Db } from '../store/database.ts';
import { ownerId } from './tokens.ts';
import { day, hour, minute } from '../util/durations.ts';

export interface Quotas {
  admitVisitor(address: string): Promise<void>;
  admitUpload(user: User, address: string, bytes: number): Promise<void>;
  /** Gives the function that frees the place again. */
  admitStream(user: User): Promise<() => void>;
  /** Erasing is costly and goes on record for good. */
  admitErasure(user: User, address: string): Promise<void>;
  /** Counts a command that costs no model call. */
  admitCommand(user: User): Promise<void>;
  /** Counts what a visitor is about to have stored. */
  admitBytes(user: User, bytes: number): Promise<void>;
  /** Counts a command that will cost a model call. */
  admitRun(user: User, agent: string, address: string): Promise<void>;
  /** `at` is the start of the run that the tokens count towards. */
  meter(user: User, agent: string, at: number): TurnRequest['meter'];
}

interface Budget {
  scope: string;
  limit: keyof Limits;
  shared?: true;
}

const midnight = (): number => (Math.floor(Date.now() / day) + 1) * day;
const userScope = (user: User): string => JSON.stringify([user.site, ownerId(user)]);
const spentMessage = 'The daily allowance for this assistant is used up. Try again later.';

/** What a token read from the provider's cache costs, beside another. OpenAI's older models give less off. */
function cachedShare(model: string): number {
  if (/\b(gpt-4o|o1|o3-mini)\b/.test(model)) return 0.5;
  return /\b(gpt-4\.1|o3|o4-mini)\b/.test(model) ? 0.25 : 0.1;
}

const costOf = ({ model, input, cachedInput, output }: ModelUsage): number =>
  Math.ceil(input - cachedInput + cachedInput * cachedShare(model) + output);

function budgetsOf(user: User, agent: string): Budget[] {
  const scope = `tokens ${userScope(user)}`;
  if (!user.visitor) return [{ scope, limit: 'tokensPerDay' }];
  // Anyone can become a new visitor, so only the shared budget bounds the bill.
  return [
    { scope, limit: 'visitorTokensPerDay' },
    { scope: `public ${agent}`, limit: 'publicTokensPerDay', shared: true },
  ];
}

/** Adds to what a visitor, and all visitors today, have had stored. Gives the time until a limit that is passed starts again. */
export async function countBytes(
  db: Db,
  limits: Limits,
  user: User,
  bytes: number,
): Promise<number | undefined> {
  const own = await count(db, `bytes ${userScope(user)}`, bytes, Date.now() + 30 * day);
  if (own.amount > limits.visitorBytes) return own.resetsAt - Date.now();
  const shared = await count(db, `bytes of visitors ${user.site}`, bytes, midnight());
  return shared.amount > limits.publicBytesPerDay ? shared.resetsAt - Date.now() : undefined;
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

    // A counter and not a list in memory, so that it holds across instances. Its end frees places that a crash left taken.
    async admitStream(user) {
      const scope = `streams ${userScope(user)}`;
      const { amount, resetsAt } = await count(db, scope, 1, Date.now() + 10 * minute);
      const free = (): void => void recount(db, scope, -1, resetsAt).catch(() => {});
      if (amount <= limits.streamsPerUser) return free;
      free();
      throw new Refusal(
        429,
        'rate_limited',
        'Too many open streams. Close some tabs (limits.streamsPerUser).',
        5000,
      );
    },

    admitErasure: (user, address) =>
      pace(`erasures ${user.visitor ? address : userScope(user)}`, 'erasuresPerHour', hour, 'erasures'),

    admitCommand: (user) => pace(`commands ${userScope(user)}`, 'commandsPerMinute', minute, 'commands'),

    async admitBytes(user, bytes) {
      const wait = user.visitor ? await countBytes(db, limits, user, Math.max(bytes, 1000)) : undefined;
      if (wait === undefined) return;
      throw new Refusal(
        429,
        'storage_full',
        'No more can be stored for visitors now. Sign in, or try again later (limits.visitorBytes, limits.publicBytesPerDay).',
        wait,
      );
    },

    async admitRun(user, agent, address) {
      await pace(`runs ${userScope(user)}`, 'runsPerMinute', minute, 'requests');
      if (user.visitor)
        await pace(`address ${address}`, 'runsPerMinutePerAddress', minute, 'requests from this address');
      for (const { scope, limit } of budgetsOf(user, agent)) {
        const { amount, resetsAt } = await count(db, scope, 0, midnight());
        if (amount >= limits[limit])
          throw new Refusal(
            429,
            'budget_spent',
            `${spentMessage} (limits.${limit})`,
            // Some of it may only be set aside for calls that are under way.
            Math.min(10 * minute, resetsAt - Date.now()),
          );
      }
    },

    // The most that a call can cost is set aside first, so calls made at once overshoot a budget by one call at most.
    meter: (user, agent, at) => async (input, asked) => {
      const held: { scope: string; reserved: number; resetsAt: number }[] = [];
      const settle = async (used?: ModelUsage, more: Record<string, number> = {}): Promise<void> => {
        for (const { scope, reserved, resetsAt } of held)
          await recount(db, scope, (used ? costOf(used) : 0) - reserved, resetsAt);
        if (!used) return;
        const amounts = [
          { name: 'tokens', amount: used.input + used.output } as const,
          ...[...tokenKinds.map((kind) => [kind, used[kind]] as const), ...Object.entries(more)].map(
            ([kind, amount]) => ({ name: `usage ${kind} ${used.model}`, amount }) as const,
          ),
        ];
        const run = { site: user.site, agent, tool: '', at };
        await addTallies(
          db,
          amounts.filter(({ amount }) => amount > 0).map((each) => ({ ...run, ...each })),
        );
      };
      let output = asked;
      for (const { scope, limit, shared } of budgetsOf(user, agent)) {
        if (shared) output = Math.min(asked, modestOutput);
        const reserved = Math.ceil(input) + output;
        const { amount, resetsAt } = await count(db, scope, reserved, midnight());
        const hold = { scope, reserved, resetsAt };
        held.push(hold);
        if (amount - reserved >= limits[limit]) {
          await settle();
          throw new FaultError({ kind: 'rate_limit', code: 'budget_spent', message: spentMessage });
        }
        // Room for long reasoning comes only out of what all visitors have left, and leaves the others half of that.
        const more = Math.min(asked - output, Math.floor((limits[limit] - amount) / 2));
        if (more <= 0) continue;
        hold.reserved += more;
        if ((await count(db, scope, more, midnight())).amount <= limits[limit]) output += more;
      }
      return { output, settle };
    },
  };
}
