import { readEndpoints } from './endpoints.ts';
import { takeTurn } from './turn.ts';
import type { Model } from './types.ts';

/** Throws a `ConfigError` for a wrong `config`, which stands at `path` in the gateway's config. */
export function createModel(config: unknown, path: string): Model {
  const endpoints = readEndpoints(config, path);
  return (request) => takeTurn(endpoints, request);
}
