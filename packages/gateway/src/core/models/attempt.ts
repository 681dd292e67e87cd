import type {
  LanguageModelV4,
  LanguageModelV4FinishReason,
  LanguageModelV4StreamPart,
} from '@ai-sdk/provider';
import { classify, type Failure } from './failures.ts';
import type { Prepared } from './prompt.ts';
import { Reply } from './reply.ts';
import { shortcuts, type Shortcut } from './shortcut.ts';
import type { Turn, TurnRequest } from './types.ts';

type Finish = Extract<LanguageModelV4StreamPart, { type: 'finish' }>;

const closingMs = 1000;

/** Calls `expire` when the first sign of life, or the next, is overdue. A sign costs a clock reading and no timer. */
function watchdog({ firstTokenMs, idleMs }: TurnRequest['limits'], expire: (detail: string) => void) {
  let timer = setTimeout(expire, firstTokenMs, `No first token came within ${firstTokenMs} ms.`);
  let lastSign: number | undefined;
  function check() {
    const left = lastSign! + idleMs - performance.now();
    if (left > 0) timer = setTimeout(check, left);
    else expire(`The reply stalled for ${idleMs} ms.`);
  }
  return {
    alive() {
      if (lastSign === undefined) {
        clearTimeout(timer);
        timer = setTimeout(check, idleMs);
      }
      lastSign = performance.now();
    },
    stop: () => clearTimeout(timer),
  };
}

/** A response that is read to its end leaves its connection for the next call, which saves a TLS handshake. */
async function closeGently(reader: ReadableStreamDefaultReader, hangUp: () => void): Promise<void> {
  const timer = setTimeout(hangUp, closingMs).unref();
  const end = await reader.read().catch(() => undefined);
  clearTimeout(timer);
  if (!end?.done) hangUp();
}

/** Feeds the stream to `reply` until it finishes or fails. It settles on time even if the provider ignores its signal. */
async function stream(
  model: LanguageModelV4,
  { options }: Prepared,
  reply: Reply,
  { signal, limits }: TurnRequest,
): Promise<Finish | Failure> {
  signal.throwIfAborted();
  const upstream = new AbortController();
  const { promise: outcome, resolve, reject } = Promise.withResolvers<Finish | Failure>();
  const dog = watchdog(limits, (detail) => resolve({ code: 'model_timeout', detail }));
  const stop = () => reject(signal.reason);
  signal.addEventListener('abort', stop);
  let reader: ReadableStreamDefaultReader<LanguageModelV4StreamPart> | undefined;
  let finished = false;
  const release = () => void reader?.cancel().catch(() => {});

  /** The text that the package is in. */
  let textId: string | undefined;
  const overLimit: Failure = { code: 'model_output_limit', detail: 'It ignored the output limit.' };

  /** Says whether the reply may go on. */
  function take(part: LanguageModelV4StreamPart): boolean {
    if (reply.take(part)) dog.alive();
    return reply.length <= limits.outputBytes;
  }

  function takeDiverted(delta: string): boolean {
    if (textId === undefined || signal.aborted) return false;
    try {
      if (take({ type: 'text-delta', id: textId, delta })) return true;
      resolve(overLimit);
    } catch (error) {
      reject(error);
    }
    textId = undefined;
    return true;
  }
  const shortcut: Shortcut = { owed: 0, take: takeDiverted };
  shortcuts.set(upstream.signal, shortcut);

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
      if (part.type === 'error') return classify(part.error);
      if (part.type === 'finish') {
        finished = true;
        return part;
      }
      if (!take(part)) return overLimit;
      textId = part.type === 'text-delta' ? part.id : undefined;
      // Text from a frame that carried more was never owed, and must not be set against the next frame's.
      if (part.type === 'text-delta') shortcut.owed = Math.max(0, shortcut.owed - part.delta.length);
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

function conclude({ finishReason }: Finish, reply: Reply): Turn | Failure {
  const detail = `Its finish reason was ${finishReason.raw ?? 'missing'}.`;
  switch (endingOf(finishReason)) {
    case 'stop':
    case 'tool-calls':
      return reply.finish(false) ?? { code: 'model_empty', detail };
    case 'length':
      return reply.finish(true) ?? { code: 'model_output_limit', detail };
    case 'content-filter':
      return { code: 'model_refused', detail };
    case 'error':
      return { code: 'model_unavailable', detail };
    default:
      return { code: 'model_cut_off', detail };
  }
}

/** One metered call of one model. Rejects only for a stop, a spent budget or a listener's own error. */
export async function attempt(
  model: LanguageModelV4,
  prepared: Prepared,
  request: TurnRequest,
  thinksFirst?: boolean,
): Promise<Turn | Failure> {
  request.signal.throwIfAborted();
  const settle = await request.meter(prepared.inputTokens);
  const reply = new Reply(request, thinksFirst);
  let usage: Finish['usage'] | undefined;
  try {
    const end = await stream(model, prepared, reply, request);
    if ('code' in end) return end;
    usage = end.usage;
    return conclude(end, reply);
  } finally {
    // A server that counts nothing reports zero.
    await settle(
      (usage?.inputTokens.total || prepared.inputTokens) +
        (usage?.outputTokens.total || reply.estimatedTokens),
    );
  }
}
