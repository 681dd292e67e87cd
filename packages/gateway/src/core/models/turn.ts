import { FaultError } from '../util/errors.ts';
import { attempt } from './attempt.ts';
import type { Endpoint } from './endpoints.ts';
import { meaningOf, type Failure } from './failures.ts';
import { lessonsOf, withOrigin, type Lessons } from './origin.ts';
import { prepare } from './prompt.ts';
import { report } from './report.ts';
import type { Turn, TurnRequest } from './types.ts';

const firstBackoffMs = 500;
const longestBackoffMs = 8000;
const smallerAttempts = 3;

/** The jitter keeps runs that failed together from coming back together. */
function backoff(retries: number): number {
  return Math.min(longestBackoffMs, firstBackoffMs * 2 ** retries) * (1 - Math.random() / 4);
}

/** Says that the last attempt is void, and waits for the next. */
async function pause({ onRetry, signal }: TurnRequest, failure: Failure, ms: number): Promise<void> {
  signal.throwIfAborted();
  onRetry({ until: Date.now() + Math.ceil(ms), kind: meaningOf(failure).kind });
  if (ms === 0 || signal.aborted) return;
  const { promise, resolve } = Promise.withResolvers<unknown>();
  const timer = setTimeout(resolve, Math.ceil(ms));
  signal.addEventListener('abort', resolve);
  await promise;
  clearTimeout(timer);
  signal.removeEventListener('abort', resolve);
}

/** What to change about the reasoning in the history, if that is what was refused. */
function reasoningLesson(
  { code, detail = '' }: Failure,
  { history, skipped = 0 }: TurnRequest,
): Lessons | undefined {
  if (code !== 'model_bad_request' || !history.some(({ role }) => role === 'assistant')) return undefined;
  // DeepSeek and Kimi demand this field. Groq sends reasoning too, but refuses it.
  if (detail.includes('reasoning_content')) {
    const demanded = /missing|passed back/i.test(detail);
    return demanded ? { demandsReasoning: true } : { unsignedBefore: Number.MAX_SAFE_INTEGER };
  }
  // A signature stops being valid when the key, the instructions, the tools or the cut changes.
  const stale = /signature|encrypted.content|thinking.{0,30}block|block is bound/i.test(detail);
  return stale ? { unsignedBefore: skipped + history.length } : undefined;
}

function fileLesson(
  { code }: Failure,
  { history, skipped = 0 }: TurnRequest,
  { filelessBefore = 0 }: Lessons,
): Lessons | undefined {
  const sentFiles = history.some(
    ({ content }, index) => skipped + index >= filelessBefore && content.some(({ type }) => type === 'file'),
  );
  return code === 'model_bad_request' && sentFiles ? { filelessBefore: skipped + history.length } : undefined;
}

/** Tries one model until it answers or is not worth another attempt. */
async function tryModel(
  endpoint: Endpoint,
  request: TurnRequest,
  hasFallback: boolean,
): Promise<Turn | Failure> {
  const { limits } = request;
  const model = await endpoint.model;
  const lessons: Lessons = { ...lessonsOf(request.history, endpoint.name) };
  let prepared = prepare(endpoint, model, request, lessons);
  const spent = { retries: 0, smaller: 0, empty: 0, reasoning: 0 };

  /** How long to wait before the next attempt, which it may change; nothing if there is to be none. */
  function recover(failure: Failure): number | undefined {
    if (failure.code === 'model_empty') return spent.empty++ === 0 ? 0 : undefined;

    if (failure.code === 'model_context_full') {
      const refused = prepared.inputTokens;
      lessons.inputTokens = Math.floor(refused / 2);
      prepared = prepare(endpoint, model, request, lessons);
      return prepared.inputTokens < refused && spent.smaller++ < smallerAttempts ? 0 : undefined;
    }

    const reasoning = reasoningLesson(failure, request);
    const lesson = reasoning && spent.reasoning++ === 0 ? reasoning : fileLesson(failure, request, lessons);
    if (lesson) {
      Object.assign(lessons, lesson);
      prepared = prepare(endpoint, model, request, lessons);
      return 0;
    }

    if (!meaningOf(failure).passing || spent.retries >= limits.modelRetries) return undefined;
    // The user has waited a whole timeout already.
    if (failure.code === 'model_timeout' && hasFallback) return undefined;
    if (isLongWait(failure, request)) return undefined;
    const wait = backoff(spent.retries++);
    return failure.retryAfterMs ?? wait;
  }

  for (;;) {
    const result = await attempt(model, prepared, request, endpoint.thinksFirst);
    if (!('code' in result)) {
      const message = withOrigin(result.message, { ...lessons, model: endpoint.name });
      return { ...result, message, outgrown: prepared.outgrown };
    }
    const wait = recover(result);
    if (wait === undefined) return result;
    report(result, endpoint, request, false);
    await pause(request, result, wait);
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
    if (last) {
      const code = isLongWait(result, request) ? 'model_rate_limited' : result.code;
      const { kind, message } = meaningOf({ code });
      throw new FaultError({ kind, code, message });
    }
    await pause(request, result, 0);
  }
}
