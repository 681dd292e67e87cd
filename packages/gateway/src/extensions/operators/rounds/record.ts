// Keeps each call to a model, and what it cost. The rows go with the change that ends the turn, and need none of their own.
import type { Attempt } from '../../../core/models/types.ts';
import type { Observed, Observer } from '../../../core/runs/observers.ts';
import { logUnlessOutage } from '../../../core/store/outage.ts';
import { runNumber, type Draft } from '../../../core/threads/draft.ts';
import { Refusal } from '../../../core/util/errors.ts';
import { head } from '../../../core/util/json.ts';
import { exchangeOf } from '../../../shared/prompts.ts';
import { Pieces, type StoredCall } from './pieces.ts';

const longestDetail = 2000;

/** Not before the first call has ended, so that no first text waits for the list. */
let prices: Promise<typeof import('../prices.ts')> | undefined;

/** A request that was answered with an error, or never arrived, is not billed. */
const isFree = ({ failure, firstOutputMs, finishReason }: Attempt): boolean =>
  !!failure && failure.code !== 'model_timeout' && firstOutputMs === undefined && !finishReason;

function causeOf({ isCheck, usage }: Attempt, before?: StoredCall): StoredCall['cause'] {
  if (isCheck) return 'check';
  return before && (before.model === usage.model ? 'retry' : 'fallback');
}

async function callOf(
  { services, work, hide }: Observed,
  attempt: Attempt,
  pieces: Pieces,
  before?: StoredCall,
): Promise<StoredCall> {
  const { options, usage, startedAt, failure, message } = attempt;
  const { costOf } = await (prices ??= import('../prices.ts'));
  const { instructions, tools, messages, reply } = hide(exchangeOf(attempt));
  const { code = 'stopped', status, detail } = failure ?? {};
  const { toolChoice, maxOutputTokens, temperature, reasoning } = options;
  return {
    round: work.run.round,
    cause: causeOf(attempt, before),
    model: usage.model,
    answeredBy: attempt.response?.modelId,
    startedAt,
    ms: attempt.ms,
    firstOutputMs: attempt.firstOutputMs,
    sent: {
      instructions: pieces.add(JSON.stringify(instructions)),
      tools: pieces.add(JSON.stringify(tools)),
      messages: pieces.addMessages(messages.map((each) => JSON.stringify(each))),
    },
    settings: { toolChoice: toolChoice?.type, maxOutputTokens, temperature, reasoning },
    reply: reply && pieces.add(JSON.stringify(reply)),
    finishReason: attempt.finishReason,
    failure: message
      ? undefined
      : { code, status, detail: detail ? head(hide(detail), longestDetail) : undefined },
    usage,
    estimated: attempt.estimated || undefined,
    cost: isFree(attempt) ? 0 : costOf(usage, services.settings.config.prices, startedAt),
  };
}

/** They go in with the call's tokens, so any that are not `priced` have an unknown cost. */
const amountsOf = ({ usage, cost, failure }: StoredCall): Attempt['amounts'] => ({
  cacheWrite: usage.cacheWrite ?? 0,
  priced: cost === null ? 0 : usage.input + usage.output,
  // Estimates for a call that was not billed, which a price that is set later must leave out.
  freeInput: cost === 0 && failure ? usage.input : 0,
  freeOutput: cost === 0 && failure ? usage.output : 0,
  microdollars: Math.round((cost ?? 0) * 1e6),
});

export const recorder: Observer = {
  async task(context, { kind, ticket }, perform) {
    if (kind !== 'turn') return perform(context);
    const { thread, services, log } = context;
    const calls: { call: StoredCall; pieces: Pieces }[] = [];
    let stored = 0;

    function store(draft: Draft): number {
      for (const [n, { call, pieces }] of calls.entries()) {
        if (n < stored) continue;
        const key = { thread, run: runNumber(context.run), ticket, started_at: call.startedAt, n };
        draft.writes.push(
          (db) => pieces.store(db, thread),
          (db) =>
            db
              .insertInto('model_calls')
              .values({ ...key, json: JSON.stringify(call) })
              .execute(),
        );
      }
      return calls.length;
    }

    try {
      await perform({
        ...context,
        async onAttempt(attempt) {
          const pieces = new Pieces();
          try {
            const call = await callOf(context, attempt, pieces, calls.at(-1)?.call);
            calls.push({ call, pieces });
            Object.assign(attempt.amounts, amountsOf(call));
          } catch (error) {
            log('error', 'A call to a model could not be recorded.', { error });
          }
          await context.onAttempt?.(attempt);
        },
        async change(decide) {
          let upTo = 0;
          const result = await context.change((draft) => {
            const decided = decide(draft);
            const endsTurn = draft.peek.run.turn?.ticket !== ticket;
            upTo = endsTurn ? store(draft) : 0;
            return decided;
          });
          stored = Math.max(stored, upTo);
          return result;
        },
      });
    } finally {
      // A turn that was stopped can store nothing, and its calls were made and paid for all the same.
      if (stored < calls.length)
        await services.threads.change(thread, store).catch((error: unknown) => {
          const isGone = error instanceof Refusal || services.closing.aborted;
          if (!isGone) logUnlessOutage(log, "A stopped turn's calls could not be recorded.")(error);
        });
    }
  },
};
