import { standingWrites } from '@agent-run/protocol';
import type { LanguageModelV4 } from '@ai-sdk/provider';
import { call, plan, scriptedModel, type Piece } from '../model.ts';
import { sleep } from './clock.ts';
import type { Record } from './record.ts';
import type { Reply } from './schedule.ts';
import { table } from './tools.ts';

const plainAnswer: Reply = {
  text: ['Done.'],
  plan: undefined,
  calls: [],
  insists: false,
  gapMs: 0,
  ending: 'clean',
};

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
  // A new promise each time: one that is shared would keep every schedule that waited for it in memory.
  get stall() {
    return [new Promise<never>(() => {})];
  },
  length: [finish('length')],
};

function inputOf(tool: string, n: number): object {
  if (tool === 'ask') return { question: `Question ${n}?` };
  return tool.endsWith('_batch') ? { file: table.name, columns: { n: n % 3 ? 'A' : 'B' } } : { n };
}

/** The approved calls that a message has held, or that were cut off. */
const heldCalls = ({ run }: Record): Piece[] =>
  (run?.steps ?? [])
    .filter(({ skipCause, error }) => skipCause === 'held' || error?.kind === 'interrupted')
    .map(({ tool, input }) => call(tool, input));

/** The writes that were done when the user, with their latest command, edited their message or retried the run. */
function callsToRedo({ sent, state }: Record): Piece[] {
  const { command } = sent.at(-1) ?? {};
  if (!(command?.type === 'send' ? command.edit : command?.type === 'retry')) return [];
  return state.runs
    .slice(-2)
    .flatMap(standingWrites)
    .map(({ tool, input }) => call(tool, input));
}

/** Gives the schedule's replies in turn, and then plain answers. Each input has a number of its own, unless it is a repeat. */
export function unreliableModel(replies: Reply[], record: Record): LanguageModelV4 {
  let turn = 0;
  let inputs = 0;
  const lastInput = new Map<string, number>();

  function callPiece({ tool, quirk }: Reply['calls'][number]): Piece {
    const n = (quirk === 'same_input' && lastInput.get(tool)) || ++inputs;
    lastInput.set(tool, n);
    const json = JSON.stringify(inputOf(tool, n));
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
    const again = reply.insists ? [...heldCalls(record), ...callsToRedo(record)] : [];
    // Cut by UTF-16 units, so that surrogate pairs come apart.
    const pieces = [
      ...(text.match(/[^]{1,3}/g) ?? []),
      ...(reply.plan ? [plan(...reply.plan)] : []),
      ...(again.length > 0 ? again : reply.calls.map(callPiece)),
    ];
    return [
      ...pieces.flatMap((piece, index) =>
        reply.gapMs ? [piece, sleep(reply.gapMs * (index + 1))] : [piece],
      ),
      ...endings[reply.ending],
    ];
  });
}
