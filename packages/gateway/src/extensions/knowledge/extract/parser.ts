import { fork, type ChildProcess } from 'node:child_process';
import { extname, join } from 'node:path';
import { DeadlineError, within } from '../../../core/util/deadline.ts';
import { limits } from '../limits.ts';
import { Unreadable, type Extracted, type Input, type Job, type Reply, type Sitemap } from './types.ts';

/** It lies beside this file, in the source and in the built package. */
const program = join(import.meta.dirname, `page-parser${extname(import.meta.filename)}`);

/** Parses in another process, one job at a time, so that no page can stall a stream or use up the gateway's memory. */
export class Parser {
  readonly #signal: AbortSignal;
  #child?: ChildProcess;

  constructor(signal: AbortSignal) {
    this.#signal = signal;
  }

  page(input: Input): Promise<Extracted> {
    return this.#ask(input) as Promise<Extracted>;
  }

  sitemap(bytes: Uint8Array): Promise<Sitemap> {
    return this.#ask({ sitemap: bytes }) as Promise<Sitemap>;
  }

  close(): void {
    this.#child?.kill('SIGKILL');
    this.#child = undefined;
  }

  #send(job: Job): Promise<Reply> {
    if (!this.#child?.connected) {
      const execArgv = [`--max-old-space-size=${limits.parserMegabytes}`];
      this.#child = fork(program, { execArgv, serialization: 'advanced', stdio: 'ignore' });
    }
    const child = this.#child.removeAllListeners('exit').removeAllListeners('error');
    return new Promise((resolve, reject) => {
      child.once('message', resolve).on('error', reject).send(job);
      child.once('exit', (code) =>
        code === 1
          ? reject(new Error(`${program} failed.`))
          : resolve({ cause: 'It takes too much memory to read.' }),
      );
    });
  }

  async #ask(job: Job): Promise<Extracted | Sitemap> {
    const reply = await within(limits.parseMs, this.#signal, () => this.#send(job)).catch(
      (error: unknown) => {
        this.close();
        throw error instanceof DeadlineError ? new Unreadable('It takes too long to read.') : error;
      },
    );
    if ('cause' in reply) throw new Unreadable(reply.cause);
    return reply.value;
  }
}
