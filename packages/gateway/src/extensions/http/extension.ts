import type { Extension } from '../../core/extension.ts';
import { httpConfig } from './config.ts';

/** Tools that are endpoints of the host's own backend. */
export const http: Extension = {
  config: { inPlaceOfRun: { http: httpConfig } },
  tools: () => import('./tools.ts'),
};
