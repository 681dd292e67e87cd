import type { Extension } from '../../core/extension.ts';
import { a2aConfig } from './config.ts';

/** Remote agents, as tools or in place of a model. */
export const a2a: Extension = {
  config: { inPlaceOfModel: { a2a: a2aConfig }, inPlaceOfRun: { a2a: a2aConfig } },
  tools: () => import('./tools.ts'),
};
