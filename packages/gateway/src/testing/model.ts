import type { LanguageModelV4, LanguageModelV4CallOptions } from '@ai-sdk/provider';

/** Text, a tool call, a raw stream part, or a promise to wait for. */
export type Piece =
  | string
  | { call: string; input: unknown }
  | { type: string; [field: string]: unknown }
  | Promise<unknown>;
/** One turn of the model. An error is thrown, as by a provider that is down. */
export type Reply = Piece | Piece[] | Error | ((request: LanguageModelV4CallOptions) => Piece | Piece[]);

/** A call of a tool. Several in one list are made in one turn. */
export const call = (name: string, input: unknown = {}): Piece => ({ call: name, input });
/** A plan with one step for each of these tools. */
export const plan = (...tools: string[]): Piece =>
  call('plan', { steps: tools.map((tool) => ({ description: `Use ${tool}`, tool })) });
export const never = new Promise<never>(() => {});

export interface StreamingModel extends LanguageModelV4 {
  /** All that it was sent, oldest first. */
  requests: LanguageModelV4CallOptions[];
}

export interface ScriptedModel extends StreamingModel {
  /** The results and user messages of the latest request, in order. */
  heard(): string[];
}

async function* play(pieces: Piece[], turn: number): AsyncGenerator<object> {
  let calls = 0;
  for (const piece of pieces) {
    if (piece instanceof Promise) await piece;
    else if (typeof piece === 'string') yield { type: 'text-delta', id: 'text', delta: piece };
    else if ('type' in piece) yield piece;
    else {
      const input = typeof piece.input === 'string' ? piece.input : JSON.stringify(piece.input);
      yield { type: 'tool-call', toolCallId: `call_${turn}_${calls++}`, toolName: piece.call, input };
    }
  }
  const usage = { inputTokens: { total: 100 }, outputTokens: { total: 20 } };
  yield { type: 'finish', finishReason: { unified: calls > 0 ? 'tool-calls' : 'stop' }, usage };
}

/** Streams the parts that `partsOf` gives for each call, counted from 1. It never looks at its signal. */
export function streamingModel(
  partsOf: (request: LanguageModelV4CallOptions, turn: number) => AsyncIterator<object>,
): StreamingModel {
  const requests: LanguageModelV4CallOptions[] = [];
  return {
    specificationVersion: 'v4',
    provider: 'test',
    modelId: 'scripted',
    supportedUrls: {},
    requests,
    doGenerate: () => Promise.reject(new Error('The gateway only streams.')),
    async doStream(request) {
      const parts = partsOf(request, requests.push(request));
      const stream = new ReadableStream({
        async pull(controller) {
          const { done, value } = await parts.next();
          if (done) controller.close();
          else controller.enqueue(value);
        },
      });
      return { stream };
    },
  };
}

function heardIn(request?: LanguageModelV4CallOptions): string[] {
  return (request?.prompt ?? []).flatMap((message) => {
    if (message.role === 'system' || message.role === 'assistant') return [];
    return message.content.map((part) => {
      if ('output' in part && 'value' in part.output) return part.output.value as string;
      return 'text' in part ? part.text : '';
    });
  });
}

/** Gives one reply for each call, and then repeats the last. */
export function scriptedModel(...replies: Reply[]): ScriptedModel {
  const model = streamingModel((request, turn) => {
    const reply = replies[Math.min(turn, replies.length) - 1] ?? 'Done.';
    if (reply instanceof Error) throw reply;
    return play([typeof reply === 'function' ? reply(request) : reply].flat(), turn);
  });
  return { ...model, heard: () => heardIn(model.requests.at(-1)) };
}
