import type { ModelUsage } from '@agent-run/protocol';
import type {
  LanguageModelV4,
  LanguageModelV4FinishReason,
  LanguageModelV4StreamPart,
  LanguageModelV4Usage,
} from '@ai-sdk/provider';
import type { Endpoint } from './endpoints.ts';
import { classify, type Failure } from './failures.ts';
import type { Prepared } from './prompt.ts';
import { Reply } from './reply.ts';
import { withoutKeys } from './report.ts';
import { taps, type Tap } from './shortcut.ts';
import type { Attempt, ServedModel, Turn, TurnRequest } from './types.ts';
import { watchdog } from './watchdog.ts';

interface Finish {
  finishReason: LanguageModelV4FinishReason;
  usage?: LanguageModelV4Usage;
}

type Seen = Pick<Attempt, 'startedAt' | 'firstOutputMs' | 'response'>;

const closingMs = 1000;
/** How far the estimate of a reply may pass the output limit. It leans high, and a server that keeps the limit must not be cut. */
const leeway = 1.5;
/** About the speed of the fastest hosted models that reason unseen. */
const unseenTokensPerSecond = 200;

/** A response that is read to its end leaves its connection for the next call, which saves a TLS handshake. */
async function closeGently(reader: ReadableStreamDefaultReader, hangUp: () => void): Promise<void> {
  const timer = setTimeout(hangUp, closingMs).unref();
  const end = await reader.read().catch(() => undefined);
  clearTimeout(timer);
  if (!end?.done) hangUp();
}

/** Feeds the stream to `reply` until it finishes or fails. It settles on time even if the provider ignores its signal. */
async function stream(
  model: ServedModel,
  { options }: Prepared,
  reply: Reply,
  { signal, limits, onLoading }: TurnRequest,
  seen: Seen,
): Promise<Finish | Failure> {
  signal.throwIfAborted();
  const upstream = new AbortController();
  const { promise: outcome, resolve, reject } = Promise.withResolvers<Finish | Failure>();
  const dog = watchdog(limits, (detail) => resolve({ code: 'model_timeout', detail }), model.isUp);
  const stop = () => reject(signal.reason);
  signal.addEventListener('abort', stop);
  let reader: ReadableStreamDefaultReader<LanguageModelV4StreamPart> | undefined;
  let finished = false;
  const release = () => void reader?.cancel().catch(() => {});

  /** The text that the package is in. */
  let textId: string | undefined;
  /** The bytes since the model's last output. */
  let unproductive = 0;

  /** Gives the end of a reply that may not go on. */
  function take(part: LanguageModelV4StreamPart): Finish | Failure | undefined {
    const first = reply.length === 0;
    if (part.type === 'response-metadata') seen.response = part;
    if (!reply.take(part)) return undefined;
    seen.firstOutputMs ??= Date.now() - seen.startedAt;
    unproductive = 0;
    dog.progress(reply.reasoning);
    if (first) onLoading?.(false);
    if (reply.length > limits.outputBytes)
      return { code: 'model_output_limit', detail: 'It ignored the output limit.' };
    if (reply.tokens <= options.maxOutputTokens! * leeway) return undefined;
    return { finishReason: { unified: 'length', raw: 'that it ignored the output limit' } };
  }

  function received(bytes: number): void {
    if (tap.webPage) return resolve({ code: 'model_not_found', detail: 'It sent a web page.' });
    dog.ping();
    if ((unproductive += bytes) <= limits.outputBytes) return;
    resolve({ code: 'model_unreadable', detail: `It sent ${limits.outputBytes} bytes that held no reply.` });
  }

  function takeDiverted(delta: string): boolean {
    if (textId === undefined || signal.aborted) return false;
    try {
      const end = take({ type: 'text-delta', id: textId, delta });
      if (!end) return true;
      resolve(end);
    } catch (error) {
      reject(error);
    }
    textId = undefined;
    return true;
  }
  const tap: Tap = { owed: 0, take: takeDiverted, received };
  taps.set(upstream.signal, tap);

  async function pump(): Promise<Finish | Failure> {
    for (;;) {
      let part: LanguageModelV4StreamPart | undefined;
      // Only the provider's errors are failures of the model. What `reply`'s listeners throw passes through.
      try {
        reader ??= (await model.doStream({ ...options, abortSignal: upstream.signal })).stream.getReader();
        if (!upstream.signal.aborted) part = (await reader.read()).value;
      } catch (error) {
        return classify(error);
      }
      if (!part || upstream.signal.aborted || signal.aborted) {
        release();
        return { code: 'model_cut_off', detail: 'No finish reason came.' };
      }
      if (part.type === 'error') {
        const failure = classify(part.error);
        // Some servers end a whole reply with `[DONE]` alone.
        if (tap.done && failure.detail?.includes('without a finish reason')) continue;
        return failure;
      }
      if (part.type === 'finish') {
        finished = true;
        const { raw, unified } = part.finishReason;
        const unsaid = tap.done && !raw && (unified === 'error' || unified === 'other');
        return unsaid ? { ...part, finishReason: { unified: 'stop', raw } } : part;
      }
      const end = take(part);
      if (end) return end;
      textId = part.type === 'text-delta' ? part.id : undefined;
      // Text from a frame that carried more was never owed, and must not be set against the next frame's.
      if (part.type === 'text-delta') tap.owed = Math.max(0, tap.owed - part.delta.length);
    }
  }

  pump().then(resolve, reject);
  try {
    return await outcome;
  } finally {
    textId = undefined;
    dog.stop();
    signal.removeEventListener('abort', stop);
    const hangUp = () => {
      upstream.abort();
      release();
    };
    if (finished) void closeGently(reader!, hangUp);
    else hangUp();
  }
}

/** Compatible servers have words of their own, which the package calls `other`. An unknown one is no clean end. */
function endingOf({
  unified,
  raw = '',
}: LanguageModelV4FinishReason): LanguageModelV4FinishReason['unified'] {
  if (unified !== 'other') return unified;
  if (/^(stop|stop_sequence|eos|eos_token|end_turn|complete|tool_use|tool_call)$/i.test(raw)) return 'stop';
  if (/length|max_tokens/i.test(raw)) return 'length';
  return /safety|sensitive|refusal|filter/i.test(raw) ? 'content-filter' : 'other';
}

/** A reply that ends for its length after few tokens has met the end of the window, and not the output limit. */
function filledWindow({ usage }: Finish, { options }: Prepared): number | undefined {
  const [read = 0, written = Infinity] = [usage?.inputTokens.total, usage?.outputTokens.total];
  return written < Math.min(2000, read / 4, options.maxOutputTokens! / 2) ? read + written : undefined;
}

function conclude(finish: Finish, reply: Reply, prepared: Prepared): Turn | Failure {
  const detail = `Its finish reason was ${finish.finishReason.raw ?? 'missing'}.`;
  const turnOr = (blank: Failure['code'], atLimit: boolean): Turn | Failure => {
    const turn = reply.finish(atLimit);
    return typeof turn === 'object'
      ? turn
      : { code: turn === 'blank' ? blank : 'model_call_as_text', detail };
  };
  switch (endingOf(finish.finishReason)) {
    case 'stop':
    case 'tool-calls':
      return turnOr('model_empty', false);
    case 'length': {
      const turn = turnOr('model_output_limit', true);
      const window = filledWindow(finish, prepared);
      return 'code' in turn && window ? { code: 'model_context_full', detail, window } : turn;
    }
    case 'content-filter':
      return { code: 'model_refused', detail };
    case 'error':
      return { code: 'model_unavailable', detail };
    default:
      return { code: 'model_cut_off', detail };
  }
}

const whole = (tokens = 0): number => (tokens > 0 ? Math.ceil(tokens) : 0);

/** The provider's figures, or else estimates. */
function usageOf(
  end: Finish | Failure | undefined,
  reply: Reply,
  prepared: Prepared,
  ms: number,
): Omit<ModelUsage, 'model'> {
  const finish = end && !('code' in end) ? end : undefined;
  const { code, status = 0 } = end && 'code' in end ? end : {};
  const refused = code === 'model_loading' || (status >= 300 && status < 500 && status !== 408);
  if (refused && reply.length === 0) return { input: 0, cachedInput: 0, output: 0, reasoning: 0 };

  const { inputTokens, outputTokens } = finish?.usage ?? {};
  // Reasoning that was never shown is billed too, also when the call is stopped before its figures come.
  const unseen = finish
    ? 0
    : Math.min(prepared.options.maxOutputTokens!, Math.floor(ms / 1000) * unseenTokensPerSecond);
  // A server that counts nothing reports zero.
  const input = whole(inputTokens?.total) || prepared.inputTokens;
  return {
    input,
    cachedInput: Math.min(input, whole(inputTokens?.cacheRead)),
    ...(inputTokens?.cacheWrite ? { cacheWrite: whole(inputTokens.cacheWrite) } : {}),
    output: whole(outputTokens?.total) || Math.max(unseen, Math.ceil(reply.tokens)),
    reasoning: whole(outputTokens?.reasoning),
  };
}

/** One metered call of one model. Rejects only for a stop, a spent budget or a listener's own error. */
export async function attempt(
  endpoint: Endpoint,
  model: LanguageModelV4,
  wanted: Prepared,
  request: TurnRequest,
): Promise<Turn | Failure> {
  request.signal.throwIfAborted();
  const { output, settle } = await request.meter(wanted.inputTokens, wanted.options.maxOutputTokens!);
  const prepared = { ...wanted, options: { ...wanted.options, maxOutputTokens: output } };
  const reply = new Reply(request, endpoint.thinksFirst);
  const began = performance.now();
  const seen: Seen = { startedAt: Date.now() };
  let end: Finish | Failure | undefined;
  let result: Turn | Failure | undefined;
  try {
    end = await stream(model, prepared, reply, request, seen);
    return (result = 'code' in end ? end : conclude(end, reply, prepared));
  } finally {
    const ms = performance.now() - began;
    const usage = { model: endpoint.name, ...usageOf(end, reply, prepared, ms) };
    const finish = end && !('code' in end) ? end : undefined;
    const amounts = {};
    await request.onAttempt?.({
      ...seen,
      options: prepared.options,
      baseURL: endpoint.baseURL,
      isCheck: request.isCheck,
      ms: Math.round(ms),
      finishReason: finish && endingOf(finish.finishReason),
      ...(result && 'code' in result
        ? { failure: { ...result, detail: withoutKeys(result, endpoint) } }
        : { message: result?.message }),
      text: reply.text,
      usage,
      estimated: usage.input > 0 && !finish?.usage?.inputTokens.total,
      amounts,
    });
    await settle(usage, amounts);
  }
}
