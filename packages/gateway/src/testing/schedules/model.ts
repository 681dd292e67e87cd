import type { LanguageModelV4 } from '@ai-sdk/provider';
import { call, never, plan, scriptedModel, type Piece } from '../model.ts';
import { sleep } from './clock.ts';
import type { Record } from './record.ts';
import type { Reply } from './schedule.ts';

const plainAnswer: Reply = { text: ['Done.'], plan: undefined, calls: [], gapMs: 0, ending: 'clean' };

const error = (statusCode: number, responseHeaders = {}): Piece => ({
  type: 'error',
  error: { message: 'Injected', statusCode, responseHeaders },
});

const finish = (unified: string): Piece => ({
  type: 'finish',
  finishReason: { unified },
  usage: { inputTokens: {}, outputTokens: {} },
});

const endings: { [Ending in Reply['ending']]: Piece[] } = {
  clean: [],
  cut: [finish('other')],
  overloaded: [error(503)],
  rate_limit: [error(429, { 'retry-after': '2' })],
  refused: [error(401)],
  stall: [never],
  length: [finish('length')],
};

/** Gives the schedule's replies in turn, and then plain answers. Each input has a number of its own, unless it is a repeat. */
export function unreliableModel(replies: Reply[], record: Record): LanguageModelV4 {
  let turn = 0;
  let inputs = 0;
  const lastInput = new Map<string, number>();

  function callPiece({ tool, quirk }: Reply['calls'][number]): Piece {
    const n = (quirk === 'same_input' && lastInput.get(tool)) || ++inputs;
    lastInput.set(tool, n);
    const json = JSON.stringify(tool === 'ask' ? { question: `Question ${n}?` } : { n });
    if (quirk === 'invalid') return call(tool, { n: 'many' });
    if (quirk === 'cut_off') return call(tool, json.slice(0, -1));
    if (quirk === 'doubled') return call(tool, json + JSON.stringify({ n: ++inputs }));
    if (quirk === 'same_id') return { type: 'tool-call', toolCallId: 'same', toolName: tool, input: json };
    return call(tool, json);
  }

  return scriptedModel(({ prompt }) => {
    record.prompts.push(prompt);
    const reply = replies[turn++] ?? plainAnswer;
    const text = reply.text.join('');
    record.texts.push(text);
    // Cut by UTF-16 units, so that surrogate pairs come apart.
    const pieces = [
      ...(text.match(/[^]{1,3}/g) ?? []),
      ...(reply.plan ? [plan(...reply.plan)] : []),
      ...reply.calls.map(callPiece),
    ];
    return [
      ...pieces.flatMap((piece, index) =>
        reply.gapMs ? [piece, sleep(reply.gapMs * (index + 1))] : [piece],
      ),
      ...endings[reply.ending],
    ];
  });
}
