import { createHmac } from 'node:crypto';
import type { User } from '../../config/types.ts';
import { FaultError } from '../../util/errors.ts';
import type { Observed } from '../observers.ts';
import type { Services } from '../services.ts';
import { currentTools } from '../sources.ts';
import type { Draft } from '../../threads/draft.ts';
import { dropRequests, fail, storedCall, settleRun, type StepCall } from './calls.ts';
import { notRun, why } from './wording.ts';
import { reportFailure, type Failure } from '../../tools/attempt.ts';
import { authorise, type Authorised } from '../../tools/authorise.ts';
import { lookupFor, type ExtensionLookup } from '../../tools/context.ts';
import type { PreviewScope } from '../../tools/facts.ts';
import { toolGone } from '../../tools/faults.ts';
import { InputError } from '../../tools/results.ts';

/** What one task of a worker is given. */
export interface TaskContext extends Observed {
  services: Services;
  user: User;
  credential?: string;
  /** Gives the change to make if the task, before its start or after this failure, must wait for a new credential. */
  waitInstead: (failure?: Failure) => ((draft: Draft) => void) | undefined;
  /** Wraps every call that changes the world: an instance that froze may have lost the run since it last stored. */
  guard: <Result>(enter: () => Promise<Result>) => Promise<Result>;
  /** Whether long work should hand over: the worker is leaving, or the credential has run out. */
  isLeaving: () => boolean;
}

/** What a tool can be given for one step. `run` is the step's, if that is not the latest. */
export function lookupOf(context: TaskContext, step: string, run = context.run): ExtensionLookup {
  const { services, thread, agent, user, credential, hide, signal, log, guard, isLeaving, change } = context;
  const { store, threads, records, settings } = services;
  return {
    thread,
    run,
    step,
    user,
    credential,
    hide,
    signal,
    log,
    guard,
    isLeaving,
    limits: settings.limits,
    progress() {},
    async admitUse(tool, use) {
      if (!user.visitor || !tool.definition.visitors) return;
      const { admitUse } = await import('./visitor-rate.ts');
      await threads.retryOnOutage(() => admitUse(store.db, context.work, tool, use));
    },
    read: (query) => threads.retryOnOutage(() => query(store.db)),
    write: (writes, durable = false) =>
      change((draft) => {
        draft.writes.push(...writes);
        draft.durable = durable;
      }),
    writeLate: (writes) =>
      store.write(true, async (db) => {
        for (const write of writes) await write(db);
      }),
    audit: (facts) =>
      threads.retryOnOutage(() =>
        records.note(user.site, {
          actor: { kind: 'agent' },
          thread,
          run,
          step,
          agent: agent.id,
          user: user.id,
          ...facts,
        }),
      ),
    async auditDigest(texts) {
      const hmac = createHmac('sha256', await threads.retryOnOutage(() => store.key('audit')));
      for await (const text of texts) hmac.update(text);
      return hmac.digest('hex');
    },
  };
}

export const previewScopeOf = (context: TaskContext, step: string): PreviewScope => ({
  limits: context.services.settings.limits,
  signal: context.signal,
  hide: context.hide,
  contextOf: (signal) => lookupFor(lookupOf(context, step), signal),
});

/** A stored call, if this user may make it now. The config may have changed since it was stored. */
export async function authoriseStored(
  context: TaskContext,
  name: string,
  input: unknown,
): Promise<Authorised> {
  const { services, agent, user, work, signal } = context;
  const tool = (await currentTools(agent, work, context.credential, name)).get(name);
  if (!tool) throw new FaultError(toolGone);
  return authorise(tool, input, { user, signal, limits: services.settings.limits });
}

/** The step is open again, for the model's corrected call. */
function handBack(draft: Draft, given: StepCall, problem: string): void {
  const call = storedCall(draft, given);
  const { step, tool } = call;
  const { calls, invalid } = draft.work.run;
  dropRequests(draft, call);
  draft.emit({ type: 'step.reopened', step });
  for (const other of calls) if (other.step === step) other.step = undefined;
  if (!invalid.includes(tool)) invalid.push(tool);
  settleRun(draft, call, notRun(why.invalid(problem)));
}

/** Gives the change that ends a call with this failure. */
export function failWith(context: TaskContext, call: StepCall, failure: Failure): (draft: Draft) => void {
  const { error } = failure;
  if (error instanceof InputError) return (draft) => handBack(draft, call, error.message);
  const wait = context.waitInstead(failure);
  if (wait) return wait;
  const fault = reportFailure(failure, call.tool, lookupOf(context, call.step));
  return (draft) => fail(draft, storedCall(draft, call), fault);
}
