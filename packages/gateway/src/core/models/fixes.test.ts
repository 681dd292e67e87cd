import { expect, it } from 'vitest';
import { refuse, serve } from '../../testing/model-api.ts';
import { start } from './testing/turn.ts';

const saying = (status, message) => refuse(status, { error: { message }, message });

it.each([
  ['openai', saying(401, 'Incorrect API key provided'), 'model_key_refused', /key in apiKey was refused/],
  ['openai', saying(404, 'The model `x` does not exist'), 'model_not_found', /has no model "x"/],
  ['openrouter', saying(400, 'x is not a valid model ID'), 'model_not_found', /has no model "x"/],
  [
    'bedrock',
    saying(400, 'The provided model identifier is invalid.'),
    'model_not_found',
    /has no model "x"/,
  ],
  [
    'bedrock',
    saying(400, 'Retry your request with the ID or ARN of an inference profile'),
    'model_bad_request',
    /bedrock:us\./,
  ],
  [
    'azure',
    saying(404, 'The API deployment for this resource does not exist.'),
    'model_not_found',
    /no deployment "x"/,
  ],
  ['ollama', refuse(404, { error: "model 'x' not found" }), 'model_not_found', /ollama pull x/],
  ['ollama', refuse(400, { error: 'x does not support tools' }), 'model_bad_request', /cannot call tools/],
  [undefined, saying(500, 'tools param requires --jinja flag'), 'model_bad_request', /with --jinja/],
  [
    undefined,
    saying(400, 'To use function tools, use /v1/responses'),
    'model_bad_request',
    /"openai:MODEL_ID"/,
  ],
  [undefined, saying(404, 'Not Found'), 'model_not_found', /usually ends in \/v1/],
  [
    undefined,
    (response) => response.end('<!doctype html><title>Chat</title>'),
    'model_not_found',
    /usually ends in \/v1/,
  ],
])('names the fix for %s, case %#, after one call', async (provider, responder, code, fix) => {
  const seen = start((await serve(responder)).as(provider, 'x'));
  await seen.fault;
  expect(seen.logs).toMatchObject([{ code, fix: expect.stringMatching(fix) }]);
});

it.each([
  ['ollama', 'http:', true, /ollama serve/],
  [undefined, 'http:', true, /Nothing answers at http:\/\/127/],
  [undefined, 'https:', false, /with http:\/\//],
])('names the fix for an address of %s that takes no %s call', async (provider, protocol, closed, fix) => {
  const server = await serve(refuse(500, {}));
  if (closed) server.close();
  const seen = start(
    { ...server.as(provider), baseURL: server.baseURL.replace('http:', protocol) },
    { limits: { modelRetries: 0 } },
  );
  await seen.fault;
  expect(seen.logs).toMatchObject([{ code: 'model_unreachable', fix: expect.stringMatching(fix) }]);
});
