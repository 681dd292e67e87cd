import { isDeepStrictEqual } from 'node:util';
import { backoff } from '../util/backoff.ts';
import { FaultError } from '../util/errors.ts';
import { attempt } from './attempt.ts';
import type { Endpoint } from './endpoints.ts';
import { meaningOf, type Failure } from './failures.ts';
import { callsAsText, fileNames } from './history.ts';
import { lessonsFrom, sizeLesson } from './lessons.ts';
import { note } from './note.ts';
import { lessonsOf, withOrigin, type Lessons } from './origin.ts';
import { prepare, type Prepared } from './prompt.ts';
import { quotes, report } from './report.ts';
import type { HistoryMessage, Turn, TurnRequest } from './types.ts';

const firstBackoffMs = 500;
const longestBackoffMs = 8000;
const loadingPollMs = 2000;
const changedAttempts = 5;
const reminders = 2;
/** A user who has waited this long for nothing is told so, and not made to wait as long again. */
const patienceMs = 60_000;
/** A server may be restarted with a larger window, and an account's limits rise. */
const sizesHoldMs = 60 * 60_000;

async function sleep(ms: number, signal: AbortSignal): Promise<void> {
  if (ms === 0 || signal.aborted) return;
  const { promise, resolve } = Promise.withResolvers<unknown>();
  const timer = setTimeout(resolve, Math.ceil(ms));
  signal.addEventListener('abort', resolve);
  await promise;
  clearTimeout(timer);
  signal.removeEventListener('abort', resolve);
}

/** Says that the last attempt is void, and waits for the next. */
async function pause({ onRetry, signal }: TurnRequest, failure: Failure, ms: number): Promise<void> {
  signal.throwIfAborted();
  onRetry({ until: Date.now() + Math.ceil(ms), kind: meaningOf(failure).kind });
  await sleep(ms, signal);
}

/** The request for a model that wrote a call as text, or made one when it was to answer. */
function withReminder(request: TurnRequest): TurnRequest {
  const mayCall = request.toolChoice === 'auto' && request.tools.length > 0;
  // A small model that is also offered an answer in words makes the result up.
  const text = mayCall
    ? 'You wrote a tool call as text, so nothing ran and you have no result. Write your call again, and nothing else, exactly in the format that is given for function calls.'
    : 'No tool can be called now. Answer the user in plain words, from what you have.';
  const reminder: HistoryMessage = { role: 'user', content: [{ type: 'text', text: note(text) }] };
  return {
    ...request,
    history: [...request.history, reminder],
    tools: mayCall ? request.tools : [],
    reminded: mayCall,
  };
}

function newlyUnread({ history, skipped = 0 }: TurnRequest, before: Lessons, now: Lessons): string[] {
  const place = ({ filelessBefore = 0 }: Lessons): number => Math.max(0, filelessBefore - skipped);
  return fileNames(history.slice(place(before), place(now)));
}

/** Tries one model until it answers or is not worth another attempt. */
async function tryModel(
  endpoint: Endpoint,
  given: TurnRequest,
  hasFallback: boolean,
): Promise<Turn | Failure> {
  const { limits, signal } = given;
  const began = Date.now();
  const model = await endpoint.model;
  const sizes = endpoint.sizes && endpoint.sizes.until > began ? endpoint.sizes.lessons : {};
  let lessons: Lessons = { ...sizes, ...lessonsOf(given.history, endpoint.name) };
  let request = given;
  let contextTokens = endpoint.contextTokens;
  const spent = { retries: 0, changed: 0, empty: 0, reminders: 0 };

  function prepareWith(taught: Lessons): Prepared {
    // Bedrock takes calls and results only beside tools that may be called, and its package drops them otherwise.
    const toolless = request.tools.length === 0 || request.toolChoice === 'none';
    const asText = toolless && (model.provider === 'amazon-bedrock' || request !== given);
    const sent = asText ? { ...request, tools: [], history: callsAsText(request.history) } : request;
    return prepare({ ...endpoint, contextTokens }, model, sent, taught);
  }

  /** Takes the first lesson that changes the request. */
  function learn(failure: Failure, refused: Prepared): boolean {
    if (spent.changed++ >= changedAttempts) return false;
    const stated = sizeLesson(failure, refused);
    const lesson = [...(stated ? [stated] : []), ...lessonsFrom(failure, refused, given)].find(
      (each) => !isDeepStrictEqual(prepareWith({ ...lessons, ...each }).options, refused.options),
    );
    lessons = { ...lessons, ...lesson };
    // A refusal can quote the conversation, and what one user writes must not shrink everyone's window.
    if (stated && lesson === stated && !quotes(given, failure))
      endpoint.sizes = { lessons: { ...sizes, ...stated }, until: began + sizesHoldMs };
    return !!lesson;
  }

  /** How long to wait before the next attempt, which it may change; nothing if there is to be none. */
  function recover(failure: Failure, refused: Prepared): number | undefined {
    if (failure.code === 'model_empty') return spent.empty++ === 0 ? 0 : undefined;
    if (failure.code === 'model_call_as_text') {
      request = withReminder(given);
      return spent.reminders++ < reminders ? 0 : undefined;
    }
    if (!meaningOf(failure).passing) return learn(failure, refused) ? 0 : undefined;
    if (spent.retries >= limits.modelRetries || isLongWait(failure, given)) return undefined;
    if (failure.code === 'model_timeout' && (hasFallback || Date.now() - began > patienceMs))
      return undefined;
    const wait = backoff(spent.retries++, firstBackoffMs, longestBackoffMs);
    return failure.retryAfterMs ?? wait;
  }

  for (;;) {
    const served = await model.inspect?.(signal);
    contextTokens = served?.window ?? contextTokens;
    if (served?.loading) given.onLoading?.(true);
    const prepared = prepareWith(lessons);
    const result = await attempt(endpoint, model, prepared, { ...given, reminded: request.reminded });

    if (!('code' in result)) {
      // Some servers ignore `tool_choice`.
      if (given.toolChoice === 'none' && !result.text && request === given) {
        request = withReminder(given);
        continue;
      }
      const unread = newlyUnread(given, lessonsOf(given.history, endpoint.name), lessons);
      const message = withOrigin(result.message, { ...lessons, model: endpoint.name });
      return { ...result, message, outgrown: prepared.outgrown, ...(unread.length > 0 && { unread }) };
    }
    if (result.code === 'model_loading') {
      if (hasFallback || Date.now() - began > limits.firstTokenMs) return result;
      given.onLoading?.(true);
      await sleep(loadingPollMs, signal);
      continue;
    }
    const wait = recover(result, prepared);
    if (wait === undefined) return result;
    report(result, endpoint, given, false);
    await pause(given, result, wait);
  }
}

function isLongWait(failure: Failure, { limits }: TurnRequest): boolean {
  return !!meaningOf(failure).passing && (failure.retryAfterMs ?? 0) > limits.retryAfterMs;
}

export async function takeTurn(endpoints: Endpoint[], request: TurnRequest): Promise<Turn> {
  for (let index = 0; ; index++) {
    const endpoint = endpoints[index]!;
    const hasFallback = index + 1 < endpoints.length;
    const result = await tryModel(endpoint, request, hasFallback);
    // A fallback's smaller window must not cost the first model its memory.
    if (!('code' in result)) return index === 0 ? result : { ...result, outgrown: 0 };

    // A refusal is an answer. Asking around until some model complies would undo the filter.
    const last = !hasFallback || result.code === 'model_refused';
    report(result, endpoint, request, last);
    // What it wrote around a call is no answer.
    if (last && result.code === 'model_call_as_text') await pause(request, result, 0);
    if (last) {
      const code = isLongWait(result, request) ? 'model_rate_limited' : result.code;
      const { kind, message } = meaningOf({ code });
      throw new FaultError({ kind, code, message });
    }
    await pause(request, result, 0);
  }
}
