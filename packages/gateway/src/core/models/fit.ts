import { clip } from '../util/clip.ts';
import { messageTokens } from './tokens.ts';
import type { HistoryMessage, TurnRequest } from './types.ts';

// It holds no count, so that it stays the same from turn to turn.
const cutNotice: HistoryMessage = {
  role: 'user',
  content: [
    {
      type: 'text',
      text: '[Earlier parts of this conversation were left out to fit your context. If you need something from them, look it up again or ask; do not guess.]',
    },
  ],
};

const shortestClip = 256;

/** Messages that stay or go together: a user's message, or a reply with the results of its calls. */
type Group = HistoryMessage[];

function group(history: HistoryMessage[]): Group[] {
  const groups: Group[] = [];
  let reply: Group | undefined;
  for (const message of history) {
    if (message.role === 'tool' && reply) reply.push(message);
    else groups.push([message]);
    if (message.role === 'assistant') reply = groups.at(-1);
  }
  return groups;
}

/** Takes groups off the front until `tokens` are saved, or none is left. */
function dropOldest(groups: Group[], tokens: number): Group[] {
  let count = 0;
  for (let saved = 0; saved < tokens && count < groups.length; count++)
    saved += messageTokens(groups[count]!);
  return groups.slice(count);
}

function clipResults(message: HistoryMessage, maxChars: number): HistoryMessage {
  if (message.role !== 'tool') return message;
  const content = message.content.map((part) =>
    part.type === 'tool-result' && (part.output.type === 'text' || part.output.type === 'error-text')
      ? { ...part, output: { ...part.output, value: clip(part.output.value, maxChars) } }
      : part,
  );
  return { ...message, content };
}

function clipWords(message: HistoryMessage, maxChars: number): HistoryMessage {
  if (message.role !== 'user') return message;
  const content = message.content.map((part) =>
    part.type === 'text' ? { ...part, text: clip(part.text, maxChars) } : part,
  );
  return { ...message, content };
}

/** Clips the longest texts first. The length falls in wide steps, so that it is seldom another on the next turn. */
function clipToFit(messages: HistoryMessage[], budget: number, clipper: typeof clipWords): HistoryMessage[] {
  let clipped = messages;
  for (let maxChars = Math.max(shortestClip, budget * 4); messageTokens(clipped) > budget;) {
    clipped = messages.map((message) => clipper(message, maxChars));
    if (maxChars === shortestClip) break;
    maxChars = Math.max(shortestClip, Math.floor(maxChars * 0.7));
  }
  return clipped;
}

/** Results shrink before any call goes: a model that no longer sees a write might make it again. */
function fitRun(run: HistoryMessage[], budget: number): HistoryMessage[] {
  const groups = group(clipToFit(run, budget, clipResults));
  const earlier = groups.filter(([first]) => first!.role !== 'user').slice(0, -1);
  const kept = dropOldest(earlier, messageTokens(groups.flat()) - budget);
  const dropped = new Set(earlier.slice(0, earlier.length - kept.length));
  return clipToFit(groups.filter((each) => !dropped.has(each)).flat(), budget, clipWords);
}

function afterLastAnswer(history: HistoryMessage[]): number {
  const lastWords = history.findLastIndex(({ role }) => role === 'user');
  const isAnswer = ({ role, content }: HistoryMessage, index: number) =>
    index < lastWords && role === 'assistant' && content.every(({ type }) => type !== 'tool-call');
  return history.findLastIndex(isAnswer) + 1;
}

export interface Fitted {
  messages: HistoryMessage[];
  /** How many messages from before the run went, off the front. */
  outgrown: number;
}

/** Cuts the history to about `budget` tokens, oldest first, and tells the model that it did. */
export function fit(
  {
    history,
    skipped = 0,
    requestAt = afterLastAnswer(history),
  }: Pick<TurnRequest, 'history' | 'skipped' | 'requestAt'>,
  budget: number,
): Fitted {
  const total = messageTokens(history);
  if (skipped === 0 && total <= budget) return { messages: history, outgrown: 0 };

  const room = budget - messageTokens([cutNotice]);
  // Providers cache by prefix. Rounding up what goes holds the cut still until the thread has grown by a step.
  const step = Math.max(1, Math.floor(room / 3));
  const past = dropOldest(group(history.slice(0, requestAt)), Math.ceil((total - room) / step) * step).flat();
  const run = history.slice(requestAt);
  const kept = past.length > 0 ? [...past, ...run] : fitRun(run, room);
  return {
    messages: skipped > 0 || kept.length < history.length ? [cutNotice, ...kept] : kept,
    outgrown: past[0] ? history.indexOf(past[0]) : requestAt,
  };
}
