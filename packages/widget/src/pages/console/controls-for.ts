import { asFailure } from '../../client/failure.ts';
import type { Controls } from '../../context.ts';
import type { Api } from './api.ts';

/** What the widget's elements need in order to show staff a batch's rows and a step's pictures, and to keep an edit. */
export function controlsFor(api: Api, threadId: string, kept?: Controls['kept']): Controls {
  const controls: Pick<Controls, 'threadId' | 'get' | 'explain' | 'kept'> = {
    threadId,
    kept,
    get: (path) => {
      const [route = '', query] = path.replace(/^files\//, `admin/threads/${threadId}/files/`).split('?');
      return api.call(route, { query: Object.fromEntries(new URLSearchParams(query)) });
    },
    explain: (error) => asFailure(error).message,
  };
  return controls as Controls;
}
