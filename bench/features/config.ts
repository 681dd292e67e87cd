// The benchmarks' gateway, with an agent for each feature. `PARTNER` is the server of partner.ts.
import { defineConfig } from 'agent-run/gateway';
import { call, scriptedModel } from '../../packages/gateway/src/testing/model.ts';
import shop from '../server/shop.config.ts';

/** Makes the calls that the message lists as JSON, one in each round, and then answers. */
const model = scriptedModel(({ prompt }) => {
  model.requests.length = 0;
  const asked = prompt.findLastIndex(({ role }) => role === 'user');
  const { text } = prompt[asked]!.content.at(-1) as { text: string };
  const next = (JSON.parse(text) as [tool: string, input: object][])[(prompt.length - 1 - asked) / 2];
  return next ? call(...next) : 'That is all.';
});

const partner = process.env.PARTNER!;

export default defineConfig({
  ...shop,
  prices: { scripted: { input: 1, output: 5 } },
  agents: {
    ...shop.agents,
    api: { model, openapi: { app: { document: `${partner}/openapi.json` } } },
    uiStream: { uiStream: { url: `${partner}/ui-stream` } },
    agui: { agui: { url: `${partner}/ag-ui` } },
    help: { model, access: 'public', editable: true, handover: true },
  },
});
