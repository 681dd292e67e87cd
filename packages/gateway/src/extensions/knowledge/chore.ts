import { setTimeout as sleep } from 'node:timers/promises';
import type { Host } from '../../core/extension.ts';
import { logUnlessOutage } from '../../core/store/outage.ts';
import { day, minute } from '../../core/util/durations.ts';
import { libraryOf } from './library.ts';
import { Pages } from './reading/pages.ts';
import { configuredSources } from './sources.ts';
import { expireSearches, settleSearches } from './unanswered/record.ts';

/** How soon an instance sees that a source is due, or that an editor has added one on another instance. */
const tickMs = 5000;
/** Long enough for a config that is rolled back to find its pages still there. */
const unwantedMs = day;

async function removeUnwanted(host: Host, stop: AbortSignal): Promise<void> {
  const { db } = host;
  const unwanted = db
    .selectFrom('knowledge_sources')
    .select('id')
    .where('wanted_at', '<', Date.now() - unwantedMs);
  for (const { id } of await unwanted.execute()) {
    await new Pages(host, id).sweep(new Set(), Date.now(), stop);
    await db.deleteFrom('knowledge_vectors').where('source', '=', id).execute();
    await db.deleteFrom('knowledge_sources').where('id', '=', id).execute();
  }
}

/** With an agent that has knowledge it goes on until `stop`, since a reading outlasts the turn of a chore. */
export async function chore(host: Host, stop: AbortSignal): Promise<void> {
  const library = libraryOf(host);
  library.stop = stop;
  const sources = [...library.searches.keys()].flatMap(configuredSources);
  const everyMs = Math.max(50, Math.min(tickMs, ...sources.map(({ refreshMs }) => refreshMs)));
  let tidiedAt = 0;
  while (!stop.aborted) {
    try {
      // First, so that after a long stop the sources are marked as wanted before any is removed.
      await library.tend(stop);
      if (Date.now() - tidiedAt > minute) {
        tidiedAt = Date.now();
        await settleSearches(host.db);
        await expireSearches(host.db);
        await removeUnwanted(host, stop);
      }
    } catch (error) {
      if (!stop.aborted) logUnlessOutage(host.settings.log, 'Knowledge could not be kept up to date.')(error);
    }
    if (library.searches.size === 0) return;
    await sleep(everyMs, undefined, { signal: stop, ref: false }).catch(() => {});
  }
  await library.settled();
}
