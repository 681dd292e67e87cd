import type { Host } from '../../../core/extension.ts';
import { logUnlessOutage } from '../../../core/store/outage.ts';
import { hour } from '../../../core/util/durations.ts';
import { readings } from '../../../shared/readings.ts';
import { Parser } from '../extract/parser.ts';
import { limits } from '../limits.ts';
import { originsOf, type Source } from '../sources.ts';
import { crawl } from './crawl.ts';
import { Fetcher, isExplained, Throttled, type Turns } from './fetcher.ts';
import { readFolder } from './folder.ts';
import { asked, claim, type SourceRow } from './lease.ts';
import { Pages, type Visit } from './pages.ts';
import type { Reading } from './reading.ts';
import { refreshPage } from './refresh-page.ts';

const progressMs = 1000;
/** In beats of `progressMs`. */
const logEvery = 15;
const firstRetryMs = 5000;

const readingOf = (host: Host, source: Source, signal: AbortSignal, turns?: Turns): Reading => ({
  source,
  signal,
  pages: new Pages(host, source.id),
  parser: new Parser(signal),
  fetcher: new Fetcher(source, signal, turns),
  startedAt: Date.now(),
  isAsked: true,
  progress: { done: 0, total: 0 },
});

/** Soon at first, since a site often starts together with its gateway. */
function retryMs({ refreshMs }: Source, failures: number, error: unknown): number {
  const asWished = error instanceof Throttled ? error.waitMs : 0;
  return Math.max(asWished, Math.min(firstRetryMs * 3 ** failures, 6 * hour, refreshMs));
}

/** Reads sources for one gateway. */
export class Reader {
  readonly #host: Host;
  readonly #turns: Turns = new Map();
  /** Each origin's single addresses are read one after another, since a bulk edit sends many at once. */
  readonly #latest = new Map<string, Promise<unknown>>();

  constructor(host: Host) {
    this.#host = host;
  }

  /** Reads a whole source, unless another instance is first. */
  async read(source: Source, row: SourceRow, stop: AbortSignal): Promise<void> {
    const { db, settings } = this.#host;
    const isAsked = row.due_at === asked;
    const startedAt = (isAsked ? null : row.started_at) ?? Date.now();
    const lease = await claim(db, row, startedAt);
    if (!lease) return;
    const [lost, late] = [new AbortController(), AbortSignal.timeout(limits.readingMs)];
    const reading = {
      ...readingOf(this.#host, source, AbortSignal.any([stop, lost.signal, late]), this.#turns),
      startedAt,
      isAsked,
    };
    const { progress, pages } = reading;
    const about = { agent: source.agent, source: source.address };
    const log = (level: 'info' | 'warn', message: string, fields?: object): void =>
      settings.log(level, message, { ...about, ...fields });
    let beats = 0;
    const heartbeat = setInterval(() => {
      lease
        .renew(progress)
        .then(
          (isHeld) => isHeld || lost.abort(),
          logUnlessOutage(settings.log, 'The progress of a reading could not be stored.', about),
        );
      readings.publish({ source: source.address, ...progress });
      if (++beats % logEvery === 0) log('info', 'Reading for knowledge goes on.', progress);
    }, progressMs);

    try {
      if (!row.read_at && !row.problem) log('info', 'Reading for knowledge has begun.');
      const problem = (await (source.kind === 'folder' ? readFolder : crawl)(reading)) ?? null;
      await lease.end(
        { ...progress, problem, failures: 0, read_at: Date.now() },
        Date.now() + Math.min(source.refreshMs, reading.hasShrunk ? hour : Infinity),
      );
      if (pages.changes > 0 || problem !== row.problem)
        log(problem ? 'warn' : 'info', `Reading for knowledge is done. ${problem ?? ''}`.trim(), {
          addresses: progress.done,
          pages: (await pages.indexed()).length,
          changed: pages.changes,
        });
    } catch (error) {
      if (stop.aborted || lost.signal.aborted) return await lease.abandon();
      const isKnown = isExplained(error);
      const problem = isKnown
        ? error.message
        : late.aborted
          ? 'Reading took too long.'
          : "Reading failed. The gateway's log has the cause.";
      if (problem !== row.problem || !isKnown)
        log('warn', `Reading for knowledge failed. ${problem}`, isKnown ? {} : { error });
      // Begun again each time, a reading that the site keeps slowing would never reach its last pages.
      const started_at = error instanceof Throttled || late.aborted ? startedAt : null;
      await lease.end(
        { ...progress, problem, failures: row.failures + 1, started_at },
        Date.now() + retryMs(source, row.failures, error),
      );
    } finally {
      clearInterval(heartbeat);
      readings.publish({ source: source.address });
      reading.parser.close();
    }
  }

  async #readPage(source: Source, url: string): Promise<Visit | undefined> {
    const reading = readingOf(this.#host, source, this.#host.closing);
    try {
      return await refreshPage(reading, url);
    } catch (error) {
      if (isExplained(error)) return { state: 'failed', cause: error.message, memo: {} };
      throw error;
    } finally {
      reading.parser.close();
    }
  }

  /** Reads one address in each source that it belongs to, whichever instance may be reading the rest. */
  readPage(sources: Source[], url: string): Promise<Visit[]> {
    const { origin } = new URL(url);
    const read = async (): Promise<Visit[]> => {
      const visits: (Visit | undefined)[] = [];
      for (const source of sources) visits.push(await this.#readPage(source, url));
      return visits.filter((visit) => !!visit);
    };
    if (!sources.flatMap(originsOf).includes(origin)) return Promise.resolve([]);
    const visits = (this.#latest.get(origin) ?? Promise.resolve()).then(read, read);
    this.#latest.set(origin, visits);
    return visits;
  }
}
