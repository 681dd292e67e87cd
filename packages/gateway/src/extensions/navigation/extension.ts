import { z } from 'zod';
import { named } from '../../core/config/fields.ts';
import type { Extension } from '../../core/extension.ts';

/** Each page's title, by its path. In a path, `{name}` stands for one segment, or one value of the query. */
export type Destinations = Record<string, string>;

declare module '../../core/config/types.ts' {
  interface Agent {
    /** The pages that the agent may take the user to: each page's title by its path, such as `/orders/{id}`. */
    navigate?: Destinations;
  }
}

const destinations = named(
  /^\/(?!\/)[^\s\\]*$/,
  'must be a path on the site, such as "/orders/{id}"',
  z.string("must be the page's title").min(1),
);

/** Takes the user to a page of the site. */
export const navigation: Extension = {
  config: { agent: { navigate: destinations } },
  tools: () => import('./tools.ts'),
};
