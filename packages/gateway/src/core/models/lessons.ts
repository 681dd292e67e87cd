// What a refusal teaches about the next request.
import type { Failure } from './failures.ts';
import type { Lessons } from './origin.ts';
import type { Prepared } from './prompt.ts';
import { modestOutput } from './room.ts';
import type { TurnRequest } from './types.ts';

/** Each server has its own sentence for the most tokens that a request and its reply may have together. */
const statedWindows = [
  /(?:maximum context length|context length of|context size|maximum prompt length)(?: is| of| only)* \(?(\d{4,})/i,
  /(?:tokens|\+ \d+) > (\d{4,})/, // Anthropic
  /tokens allowed \((\d{4,})/, // Google
  /max_new_tokens`? must be <= (\d{4,})/, // Text Generation Inference
  /per min.{0,20}Limit:? (\d{4,})/i, // OpenAI and Groq: the account's tokens a minute
];
const aboutOutput = /max(?:imum)?[ _]?(?:output|completion|new)?[ _]?tokens/i;

/** The limit on output is the largest number in the refusal that is less than what was asked for. */
function outputLimitIn(detail: string, asked: number): number | undefined {
  const numbers = [...detail.matchAll(/\b(\d{3,6})\b( \(exclusive)?/g)].map(
    ([, digits, exclusive]) => Number(digits) - (exclusive ? 1 : 0),
  );
  const allowed = Math.max(...numbers.filter((number) => number >= 512 && number < asked));
  if (allowed > 0) return allowed;
  return asked > modestOutput ? modestOutput : undefined;
}

/** What a refusal says of the model's own sizes, which hold for every thread. */
export function sizeLesson({ code, detail = '' }: Failure, { options }: Prepared): Lessons | undefined {
  // OpenRouter wants credit for the longest reply that is allowed.
  const affordable = Number(/can only afford (\d+)/.exec(detail)?.[1]);
  if (code === 'model_quota' && affordable >= modestOutput)
    return { outputTokens: Math.max(modestOutput, Math.floor(affordable / 2)) };
  if (code !== 'model_bad_request' && code !== 'model_context_full') return undefined;
  const window = statedWindows.map((pattern) => pattern.exec(detail)?.[1]).find(Boolean);
  if (window) return { window: Number(window) };
  const tooMany =
    aboutOutput.test(detail) && !/unsupported parameter|not supported|input|prompt/i.test(detail);
  const outputTokens = tooMany && outputLimitIn(detail, options.maxOutputTokens!);
  return outputTokens ? { outputTokens } : undefined;
}

/** What to change about the reasoning in the history, if that is what was refused. */
function reasoningLesson({ code, detail = '' }: Failure, threadLength: number): Lessons | undefined {
  if (code !== 'model_bad_request') return undefined;
  // DeepSeek and Kimi demand this field. Groq sends reasoning too, but refuses it.
  if (detail.includes('reasoning_content')) {
    const demanded = /missing|passed back/i.test(detail);
    return demanded ? { demandsReasoning: true } : { unsignedBefore: Number.MAX_SAFE_INTEGER };
  }
  // A signature stops being valid when the key, the instructions, the tools or the cut changes.
  const stale =
    /signature|encrypted.content|thinking.{0,30}block|block is bound|required 'reasoning' item/i.test(detail);
  return stale ? { unsignedBefore: threadLength } : undefined;
}

/** The other changes that may get a refused request through, the least costly first. */
export function lessonsFrom(
  failure: Failure,
  { inputTokens, options: { maxOutputTokens = 0 } }: Prepared,
  { history, skipped = 0 }: TurnRequest,
): Lessons[] {
  const threadLength = skipped + history.length;
  const tooLong = failure.code === 'model_context_full';
  return [
    !!failure.window && { window: failure.window },
    reasoningLesson(failure, threadLength),
    // What a file takes is unknown, so cutting the text around it may never help.
    (tooLong || failure.code === 'model_bad_request') && { filelessBefore: threadLength },
    tooLong && maxOutputTokens > Math.max(inputTokens * 4, modestOutput) && { outputTokens: modestOutput },
    tooLong && { inputTokens: Math.floor(inputTokens / 2) },
  ].filter((lesson) => !!lesson);
}
