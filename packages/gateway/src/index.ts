export { z } from 'zod';
export { defaultLimits, type Limits } from './core/config/limits.ts';
export * from './core/config/types.ts';
export { createGateway, type Gateway } from './create-gateway.ts';
export { ConfigError, ToolError } from './core/util/errors.ts';
export { signToken, type TokenOptions } from './core/identity/tokens.ts';
export type * from './extensions/types.ts';
export type { Log } from './core/util/log.ts';
export type { ModelConfig } from './core/config/models.ts';
