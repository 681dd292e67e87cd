// A model that streams raw parts, for tests that need to control each one and its timing.
import { streamingModel } from '../../../testing/model.ts';

export const say = (delta: string) => ({ type: 'text-delta', id: 't', delta });
export const call = (input: string, toolCallId = 'c1', toolName = 'weather') => ({
  type: 'tool-call',
  toolCallId,
  toolName,
  input,
});
export const finish = (unified = 'stop', input?: number, output?: number) => ({
  type: 'finish',
  finishReason: { unified, raw: unified },
  usage: { inputTokens: { total: input }, outputTokens: { total: output } },
});

/** A stream's parts, among which a number is a pause in milliseconds; or an error to throw. */
type Script = (object | number)[] | Error;

async function* play(parts: (object | number)[]) {
  for (const part of parts) {
    if (typeof part !== 'number') yield part;
    else await new Promise((resolve) => part < Infinity && setTimeout(resolve, part));
  }
}

/** Plays one script for each call, then repeats the last. */
export const scripted = (...scripts: Script[]) =>
  streamingModel((_request, turn) => {
    const script = scripts[Math.min(turn, scripts.length) - 1]!;
    if (script instanceof Error) throw script;
    return play(script);
  });
