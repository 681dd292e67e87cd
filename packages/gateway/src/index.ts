export { z } from 'zod';
export { defaultLimits, type Limits } from './config/limits.ts';
export * from './config/types.ts';
export { createGateway, type Gateway } from './create-gateway.ts';
export { ConfigError, ToolError } from './errors.ts';
export { signToken, type TokenOptions } from './identity/tokens.ts';
export type { Log } from './log.ts';
export type { ModelConfig } from './models/types.ts';
