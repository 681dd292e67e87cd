import { z } from 'zod';

export const mcpConfig = z.record(z.string(), z.looseObject({}));
export type McpConfig = z.input<typeof mcpConfig>;
