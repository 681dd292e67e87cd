// The benchmarks' gateway, with an agent that searches for each message.
import { defineConfig, type Agent } from 'agent-run/gateway';
import { call, scriptedModel } from '../../packages/gateway/src/testing/model.ts';
import shop from '../server/shop.config.ts';
import { embeddingOf } from './site.ts';

const model = scriptedModel(({ prompt }) => {
  model.requests.length = 0;
  const last = prompt.at(-1);
  const [part] = last?.role === 'user' ? last.content : [];
  return part?.type === 'text' ? call('search_knowledge', { query: part.text }) : 'That is all.';
});

const dimensions = Number(process.env.DIMENSIONS);
const embeddingModel: Agent['embeddingModel'] = {
  specificationVersion: 'v4',
  provider: 'bench',
  modelId: 'made-up',
  maxEmbeddingsPerCall: undefined,
  supportsParallelCalls: false,
  doEmbed: async ({ values }) => ({
    embeddings: values.map((text) => embeddingOf(text, dimensions)),
    warnings: [],
  }),
};

const knowledge = JSON.parse(process.env.KNOWLEDGE!) as Agent['knowledge'];

export default defineConfig({
  ...shop,
  agents: { help: { instructions: 'Help.', model, knowledge, ...(dimensions > 0 && { embeddingModel }) } },
});
