import type { Config } from './core/config/types.ts';
import { createGatewayWith, type Gateway } from './core/gateway.ts';
import { extensions } from './extensions/index.ts';

export type { Gateway };

/** A Hono app, to serve or to mount under any path. Throws a `ConfigError` that names each wrong field. */
export const createGateway = (config: Config): Gateway => createGatewayWith(extensions, config);
