// An agent whose run is as large as its message says.
import { setImmediate } from 'node:timers/promises';
import { defineAgent, defineTool, z } from 'agent-run/gateway';
import { streamingModel } from '../../packages/gateway/src/testing/model.ts';

/** The message, as JSON. */
export interface Job {
  rounds?: number;
  calls?: number;
  rows?: number;
  reports?: number;
  inputWords?: number;
  answerWords?: number;
}

const read = defineTool({
  description: 'Reads orders.',
  input: z.object({ page: z.number(), rows: z.number(), reports: z.number(), note: z.string() }),
  risk: 'read',
  async run({ page, rows, reports }, { progress }) {
    for (let done = 0; done < reports; done++) await setImmediate(progress({ done, total: reports }));
    return Array.from({ length: rows }, (_, row) => ({
      order: `A-${page}-${row}`,
      city: ['Lyon', 'Busan', 'Leeds'][row % 3],
      total: ((row * 7919) % 100_000) / 100,
    }));
  },
});

async function* reply(job: Job, round: number): AsyncGenerator<object> {
  const { rounds = 0, calls = 1, rows = 1, reports = 0, inputWords = 0, answerWords = 10 } = job;
  const answers = round >= rounds;
  for (let word = 0; answers && word < answerWords; word++)
    yield await setImmediate({ type: 'text-delta', id: 'text', delta: 'answer ' });
  for (let call = 0; !answers && call < calls; call++) {
    const id = crypto.randomUUID();
    const input = JSON.stringify({
      page: round * calls + call,
      rows,
      reports,
      note: 'input '.repeat(inputWords),
    });
    yield { type: 'tool-input-start', id, toolName: 'read' };
    for (const [delta] of input.matchAll(/.{1,6}/g)) yield { type: 'tool-input-delta', id, delta };
    yield { type: 'tool-call', toolCallId: id, toolName: 'read', input };
  }
  const usage = { inputTokens: { total: 100 }, outputTokens: { total: 20 } };
  yield { type: 'finish', finishReason: { unified: answers ? 'stop' : 'tool-calls' }, usage };
}

const model = streamingModel(({ prompt }) => {
  // The script keeps every request, which would count as the gateway's memory.
  model.requests.length = 0;
  const asked = prompt.findLastIndex(({ role }) => role === 'user');
  const { text } = prompt[asked]!.content.at(-1) as { text: string };
  return reply(JSON.parse(text) as Job, (prompt.length - 1 - asked) / 2);
});

export const sized = defineAgent({ model, tools: { read }, maxRounds: 100 });
