import type { Limits } from '../config/limits.ts';
import type { Lessons } from './origin.ts';

/** What every model can write, and most answers need. */
export const modestOutput = 4096;

export interface Room {
  /** The most input tokens to send. */
  input: number;
  /** The most output tokens to ask for beside that much input. */
  outputAfter(inputTokens: number): number;
}

/** Shares out a window. The output is sure of a quarter of it, or half of a small one, and gets what the input leaves. */
export function roomIn(known: number | undefined, limits: Limits, lessons: Lessons): Room {
  const window = Math.min(known ?? Infinity, lessons.window ?? Infinity);
  const most = Math.min(limits.outputTokens, lessons.outputTokens ?? Infinity);
  const reserved = Math.floor(Math.min(most, window / 2, Math.max(modestOutput, window / 4)));
  return {
    input: Math.min(
      window - reserved,
      known ? Infinity : limits.contextTokens,
      lessons.inputTokens ?? Infinity,
    ),
    // Servers refuse a sum that is one token over, and the input is only an estimate.
    outputAfter: (inputTokens) => Math.min(most, Math.max(reserved, Math.floor(window - inputTokens * 1.2))),
  };
}
