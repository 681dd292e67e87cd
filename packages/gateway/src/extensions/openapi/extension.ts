import type { Extension } from '../../core/extension.ts';
import { openApiConfig } from './config.ts';

/** The operations of an API's OpenAPI document. */
export const openapi: Extension = {
  config: { agent: { openapi: openApiConfig } },
  tools: () => import('./tools.ts'),
};
