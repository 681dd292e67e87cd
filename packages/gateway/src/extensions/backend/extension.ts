import type { Extension } from '../../core/extension.ts';
import { backendConfig } from './config.ts';

/** A team's own agent in place of a model, over AG-UI or the AI SDK's UI message stream. */
export const backend: Extension = {
  config: { inPlaceOfModel: { agui: backendConfig, uiStream: backendConfig } },
  tools: () => import('./open.ts'),
};
