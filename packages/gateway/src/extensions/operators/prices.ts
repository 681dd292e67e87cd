// What a model's call costs. The list comes with its package, and is never fetched.
import type { Cost, ModelUsage } from '@agent-run/protocol';
import { calcPrice, type PriceOptions } from '@pydantic/genai-prices';
import { idOf, providerOf } from '../../shared/model-names.ts';

export interface Price {
  /** US dollars for a million tokens of input. */
  input: number;
  /** US dollars for a million tokens of output. */
  output: number;
  /** The same for input that is read from the cache. Default: as `input`. */
  cachedInput?: number;
  /** The same for input that is written to the cache. Default: as `input`. */
  cacheWrite?: number;
  /** The same for reasoning. Default: as `output`. */
  reasoning?: number;
}

export type Prices = Record<string, Price>;

declare module '../../core/config/types.ts' {
  interface Config {
    /** Prices that replace or add to the built-in list, by `provider:id` or by the id alone. */
    prices?: Prices;
  }
}

export const ownPrice = (prices: Prices | undefined, model: string): Price | undefined =>
  [model, idOf(model)]
    .map((name) => (prices && Object.hasOwn(prices, name) ? prices[name] : undefined))
    .find(Boolean);

function listOf(id: string, price: Price): PriceOptions['provider'] {
  const prices = {
    input_mtok: price.input,
    output_mtok: price.output,
    cache_read_mtok: price.cachedInput ?? price.input,
    cache_write_mtok: price.cacheWrite ?? price.input,
    output_reasoning_mtok: price.reasoning ?? price.output,
  };
  return { id: 'own', name: 'own', api_pattern: '', models: [{ id, match: { contains: '' }, prices }] };
}

/**
 * The US dollars that one call cost at the time `at`, or null if its price is unknown. Add up calls and not their
 * tokens: some models cost more for a long prompt, or at some hours.
 */
export function costOf(usage: ModelUsage, prices?: Prices, at = Date.now()): number | null {
  const { model, input, cachedInput, cacheWrite = 0, output, reasoning } = usage;
  if (input + output === 0) return 0;
  const own = ownPrice(prices, model);
  const id = idOf(model);
  // The list refuses parts that exceed their whole, and some servers count reasoning beside the output.
  const tokens = {
    input_tokens: input,
    cache_read_tokens: Math.min(cachedInput, input),
    cache_write_tokens: Math.max(0, Math.min(cacheWrite, input - cachedInput)),
    output_tokens: reasoning > output ? output + reasoning : output,
    output_reasoning_tokens: reasoning,
  };
  const source = own ? { provider: listOf(id, own) } : { providerId: providerOf(model) };
  const price = calcPrice(tokens, id, { ...source, timestamp: new Date(at) });
  // The list also has models with no price for tokens, and only some of those are free.
  const isPriced = price?.model_price.input_mtok !== undefined || id.endsWith(':free');
  return price && isPriced ? price.total_price : null;
}

export function totalOf(dollars: (number | null)[]): Cost {
  const known = dollars.reduce<number>((sum, each) => sum + (each ?? 0), 0);
  return { usd: dollars.includes(null) ? null : known, known };
}
