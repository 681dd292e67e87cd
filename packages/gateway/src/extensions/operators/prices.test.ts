import { describe, expect, it } from 'vitest';
import { costOf } from './prices.ts';

const used = (model, tokens = {}) => ({
  model,
  input: 100_000,
  cachedInput: 0,
  output: 10_000,
  reasoning: 0,
  ...tokens,
});
const at = Date.UTC(2026, 0, 15);

describe('costOf', () => {
  it.each([
    ['openai:gpt-5', {}, 0.125 + 0.1],
    ['openai.responses:gpt-5', {}, 0.125 + 0.1],
    ['azure.responses:gpt-5', {}, 0.125 + 0.1],
    ['xai.chat:grok-4', {}, 0.3 + 0.15],
    // Reasoning is a part of the output, and the cache's tokens are parts of the input.
    ['openai:gpt-5', { reasoning: 8000, cachedInput: 80_000 }, 0.025 + 0.01 + 0.1],
    ['anthropic:claude-sonnet-4-5', { cachedInput: 50_000, cacheWrite: 40_000 }, 0.03 + 0.015 + 0.15 + 0.15],
    ['google:gemini-2.5-pro', { input: 400_000 }, 1 + 0.15],
    ['bedrock:anthropic.claude-3-haiku-20240307-v1:0', {}, 0.025 + 0.0125],
    ['openrouter:meta-llama/llama-3.3-70b-instruct:free', {}, 0],
  ])('prices %s %j from the list', (model, tokens, dollars) => {
    expect(costOf(used(model, tokens), {}, at)).toBeCloseTo(dollars, 9);
  });

  it.each([
    'ollama:mistral',
    'compatible:gpt-4o',
    'azure:my-deployment',
    'openai:next',
    'openai:whisper-1',
    'x:constructor',
  ])('does not know %s', (model) => expect(costOf(used(model), {}, at)).toBeNull());

  it("prefers the config's price, by name and then by id", () => {
    const prices = {
      'openai:gpt-5': { input: 1, output: 2, cachedInput: 0.5, cacheWrite: 3, reasoning: 4 },
      'gpt-5': { input: 10, output: 20 },
      'qwen3:8b': { input: 0, output: 0 },
    };
    const tokens = { cachedInput: 20_000, cacheWrite: 10_000, reasoning: 5000 };
    expect(costOf(used('openai:gpt-5', tokens), prices)).toBeCloseTo(0.07 + 0.01 + 0.03 + 0.01 + 0.02, 9);
    expect(costOf(used('azure:gpt-5', tokens), prices)).toBeCloseTo(1 + 0.2, 9);
    expect(costOf(used('ollama:qwen3:8b'), prices)).toBe(0);
  });

  it('takes figures whose parts exceed their whole', () => {
    const tokens = { cachedInput: 90_000, cacheWrite: 90_000, reasoning: 20_000 };
    expect(costOf(used('x:y', tokens), { y: { input: 1, output: 1 } })).toBeCloseTo(0.13, 9);
  });
});
