import type { HistoryMessage } from './types.ts';

// Tokens for each ASCII character. Digits and punctuation merge far less than letters, which is why
// "four characters a token" halves the size of JSON.
const asciiTokens = Float32Array.from({ length: 128 }, (_, code) => {
  const char = String.fromCharCode(code);
  if (/[a-z ]/.test(char)) return 0.24;
  return /\d/.test(char) ? 0.7 : 0.55;
});

/** Hangul, kana, Han and emoji lie above this, and take about a token for each UTF-16 unit. */
const firstWide = 0x1100;
const tokensPerPart = 8;
const tokensPerFile = 1600;

/** Not rounded, so that the pieces of a text add up to the whole. */
export function tokensIn(text: string): number {
  let tokens = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    tokens += code < 128 ? asciiTokens[code]! : code < firstWide ? 0.5 : 1;
  }
  return tokens;
}

/** Leans high, since tokenizers differ and too low a guess gets a request refused. */
export const estimateTokens = (text: string): number => Math.ceil(tokensIn(text));

type Part = HistoryMessage['content'][number];

/** What a model reads of a part. */
export function textOf(part: Part): string {
  if (part.type === 'text' || part.type === 'reasoning') return part.text;
  if (part.type === 'tool-call') return part.toolName + JSON.stringify(part.input);
  if (part.type !== 'tool-result' || !('value' in part.output)) return '';
  const { value } = part.output;
  return typeof value === 'string' ? value : JSON.stringify(value);
}

export function messageTokens(messages: HistoryMessage[]): number {
  let tokens = 0;
  for (const { content } of messages) {
    for (const part of content) {
      tokens += part.type === 'file' ? tokensPerFile : tokensPerPart + estimateTokens(textOf(part));
    }
  }
  return tokens;
}
