// Has a model answer questions about a tool's result through a real gateway, and counts marks and second calls.
// node eval/figures/answers.ts --url BASE_URL --model ID [--tuning] [--every N] [--at-once N] [--out FILE]
import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type { LanguageModelV4 } from '@ai-sdk/provider';
import { upstreamFetch } from '../../packages/gateway/src/core/models/upstream.ts';
import { call, scriptedModel } from '../../packages/gateway/src/testing/model.ts';
import { runOf } from './ask.ts';
import { heldOut, tuning } from './questions.ts';

const text = { type: 'string' } as const;
const { values } = parseArgs({
  options: { url: text, model: text, out: text, every: text, 'at-once': text, tuning: { type: 'boolean' } },
});
if (!values.url || !values.model) throw new Error('Give --url, an OpenAI-compatible address, and --model.');
const real = createOpenAICompatible({
  name: 'eval',
  baseURL: values.url,
  fetch: upstreamFetch,
  apiKey: process.env.AGENT_RUN_API_KEY,
})(values.model);
const HOUR = 3_600_000;

const cases = (values.tuning ? tuning : heldOut)
  .flatMap(({ questions, ...subject }) => questions.split('|').map((question) => ({ ...subject, question })))
  .filter((_, index) => index % Number(values.every ?? 1) === 0);

async function ask({ tool, output, question }: (typeof cases)[number]) {
  // The call that fetches the result is scripted, so that the model has only the answer to write.
  const opening = scriptedModel(call(tool));
  const notes: string[] = [];
  const model: LanguageModelV4 = {
    ...opening,
    doStream(request) {
      const last = JSON.stringify(request.prompt.slice(-2));
      if (last.includes('could not be proven')) notes.push(last);
      return (opening.requests.length > 0 ? real : opening).doStream(request);
    },
  };
  const run = await runOf({ tool, output, question }, model, { firstTokenMs: HOUR, idleMs: HOUR });
  const { answer, checked, round } = run;
  const marks = (checked?.marks ?? []).map(({ start, end }) => answer.slice(start, end));
  const proofs = checked?.proofs ?? [];
  return {
    question,
    answer,
    answered: !!checked,
    marks,
    proven: proofs.length,
    computed: proofs.filter(({ working }) => working).length,
    rounds: round,
    sentBack: notes[0],
  };
}

const answers: Awaited<ReturnType<typeof ask>>[] = [];
const queue = cases.entries();
await Promise.all(
  Array.from({ length: Number(values['at-once'] ?? 5) }, async () => {
    for (const [index, each] of queue) {
      answers[index] = await ask(each);
      if (values.out) writeFileSync(values.out, JSON.stringify(answers, null, 2));
    }
  }),
);
const count = (holds: (answer: (typeof answers)[number]) => unknown): number => answers.filter(holds).length;
console.log(`Answered: ${count(({ answered }) => answered)} of ${cases.length}`);
console.log(`With no mark: ${count(({ answered, marks }) => answered && marks.length === 0)}`);
console.log(`Sent back: ${count(({ sentBack }) => sentBack)}`);
console.log(`Computed first: ${count(({ rounds }) => rounds > 2)}`);
