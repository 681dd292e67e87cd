import type { Extension } from '../../core/extension.ts';
import { described } from '../../core/config/declared.ts';
import { componentsConfig } from './config.ts';

/** Tables, charts, forms and the host's own elements, shown beside an answer. */
export const components: Extension = {
  config: { agent: { components: componentsConfig }, tool: { component: described.component } },
  tools: () => import('./tools.ts'),
};
