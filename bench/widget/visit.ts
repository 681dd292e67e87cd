// One visit to a contestant's page, with an empty cache, and what can be measured during it.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import type { Browser, CDPSession, Page, Request } from 'playwright-core';
import { percentile } from '../figures.ts';
import type { Model } from '../gateway/model.ts';
import { word, type Answer } from './answers.ts';
import { contestants, type Name } from './contestants.ts';

export interface Stage {
  browser: Browser;
  model: Model;
  url: string;
}

interface Asking {
  watch?: boolean;
  /** Where to type, if not in the composer. */
  field?: string;
  /** How long the text stands in the field before Enter. */
  pauseMs?: number;
  onReady?: () => Promise<unknown>;
}

export class Visit {
  readonly #stage: Stage;
  readonly #name: Name;
  readonly #requests: Request[] = [];
  readonly #faults: string[] = [];
  readonly page: Page;
  readonly devtools: CDPSession;

  static async start(stage: Stage, name: Name): Promise<Visit> {
    const page = await stage.browser.newPage({ viewport: { width: 1000, height: 800 } });
    page.setDefaultTimeout(30_000);
    await page.addInitScript({ path: join(import.meta.dirname, 'probe.js') });
    return new Visit(stage, name, page, await page.context().newCDPSession(page));
  }

  private constructor(stage: Stage, name: Name, page: Page, devtools: CDPSession) {
    this.#stage = stage;
    this.#name = name;
    this.page = page;
    this.devtools = devtools;
    page.on('pageerror', ({ message }) => this.#faults.push(message));
    page.on('request', (request) => {
      this.#requests.push(request);
      if (/^https?:\/\/(?!127\.0\.0\.1:)/.test(request.url()))
        this.#faults.push(`Asked for ${request.url()}`);
    });
  }

  async open(query = '', waitUntil: 'load' | 'commit' = 'load'): Promise<void> {
    await this.page.goto(`${this.#stage.url}/${this.#name}${query}`, { waitUntil });
  }

  async slowCpu(): Promise<void> {
    await this.devtools.send('Emulation.setCPUThrottlingRate', { rate: 4 });
  }

  /** Calls a method of probe.js. */
  probe<Result>(method: string, ...args: unknown[]): Promise<Result> {
    return this.page.evaluate(`probe.${method}(...${JSON.stringify(args)})`);
  }

  /** The code and styles that the page has loaded, in kB gzipped. */
  async weight(): Promise<number> {
    await sleep(500);
    // A prefetch is a guess at the future, which the page does not wait for.
    const files = this.#requests.filter((request) =>
      /^(script|stylesheet|font)$/.test(request.resourceType()),
    );
    const bodies = await Promise.all(files.map(async (file) => (await file.response())!.body()));
    return bodies.reduce((sum, body) => sum + gzipSync(body, { level: 9 }).length, 0) / 1000;
  }

  /** Starts the trace that `tasks` reads. */
  async traceTasks(): Promise<void> {
    const categories = ['disabled-by-default-devtools.timeline', '__metadata'];
    await this.#stage.browser.startTracing(this.page, { categories });
  }

  /** The CPU time of the main thread's tasks, and the longest of them by the clock and by CPU time. */
  async tasks(): Promise<{ cpuMs: number; longestMs: number; longestCpuMs: number }> {
    type Event = { name: string; tid: number; dur?: number; tdur?: number; args: { name?: string } };
    const events: Event[] = JSON.parse(String(await this.#stage.browser.stopTracing())).traceEvents;
    const threads = new Set(
      events.filter(({ args }) => args.name === 'CrRendererMain').map(({ tid }) => tid),
    );
    const tasks = events.filter(({ name, tid }) => threads.has(tid) && name === 'RunTask');
    const times = (key: 'dur' | 'tdur'): number[] => tasks.map((task) => (task[key] ?? 0) / 1000);
    return {
      cpuMs: times('tdur').reduce((sum, ms) => sum + ms),
      longestMs: percentile(times('dur'), 1),
      longestCpuMs: percentile(times('tdur'), 1),
    };
  }

  /** Waits until the main thread has had next to nothing to do for a while. */
  async quiet(): Promise<void> {
    await this.devtools.send('Performance.enable');
    for (let before = -Infinity, now; (now = await this.threadMs()) - before > 3; before = now)
      await sleep(300);
  }

  async threadMs(): Promise<number> {
    const { metrics } = await this.devtools.send('Performance.getMetrics');
    return 1000 * (metrics.find(({ name }) => name === 'ThreadTime')?.value ?? NaN);
  }

  /**
   * Asks as a person does, and checks that the answer is shown whole. Gives the main thread's CPU time from Enter
   * to the end. With `watch` it also gives each word's time from the model to the screen, but the watching is
   * then part of the CPU time. `onReady` runs just before Enter.
   */
  async ask(
    { text, deltas, tags }: Answer,
    gapMs: number,
    { watch, field, onReady, pauseMs = 200 }: Asking = {},
  ) {
    const { input, answer, ended } = contestants[this.#name];
    const { prompt, sentAt } = this.#stage.model.script([deltas.map((content) => ({ content }))], gapMs);
    await this.page
      .locator(field ?? input)
      .first()
      .fill(prompt);
    await this.devtools.send('Performance.enable');
    await sleep(pauseMs);
    await onReady?.();
    const before = await this.threadMs();
    await this.page.keyboard.press('Enter');
    if (watch) await this.probe('watch', answer);
    while (sentAt.length < deltas.length) await sleep(20);
    await this.probe('until', ended);
    const cpuMs = (await this.threadMs()) - before;

    const read = () => this.probe<{ text: string; missing: string[] }>('read', answer, tags);
    // A short answer can end before what it loads on demand has arrived.
    if (this.#name !== 'floor' && (await read()).missing.length > 0) await sleep(1000);
    const shown = await read();
    const whole = shown.text.match(word)?.join() === text.match(word)?.join();
    assert.ok(whole, `${this.#name} lost or changed words.`);
    if (this.#name !== 'floor')
      assert.deepEqual(shown.missing, [], `${this.#name} left Markdown unrendered.`);
    const frames = await this.page.evaluate<[number, string][]>('probe.frames');
    return { cpuMs, lags: lagsOf(deltas, sentAt, frames) };
  }

  async close(): Promise<void> {
    await this.page.close();
    assert.deepEqual(this.#faults, []);
  }
}

function lagsOf(deltas: string[], sentAt: number[], frames: [at: number, tail: string][]): number[] {
  const words = [...deltas.join('').matchAll(word)];
  const places = new Map(words.map(([each], place) => [each, place]));
  const shownAt: number[] = [];
  for (const [at, tail] of frames) {
    const place = places.get(tail.match(word)?.at(-1) ?? '') ?? -1;
    while (shownAt.length <= place) shownAt.push(at - performance.timeOrigin);
  }
  let [sent, length] = [0, 0];
  return words.map(({ 0: each, index }, place) => {
    while (length < index + each.length) length += (deltas[sent++] as string).length;
    return (shownAt[place] ?? Infinity) - (sentAt[sent - 1] as number);
  });
}
