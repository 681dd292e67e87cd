import type { Client } from '../../core/tools/context.ts';

/** The user's open page, as the one that runs a call. */
export const page: Client = {
  from: 'page',
  gone: {
    kind: 'network',
    code: 'page_gone',
    message: 'The page that does this is no longer open. Open it and try again.',
  },
};
