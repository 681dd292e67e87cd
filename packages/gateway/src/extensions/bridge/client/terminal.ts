import { clearLine, createInterface, cursorTo, type Interface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

/** The text, with the code of each character that is invisible, moves the cursor or reorders its neighbours. */
export const visible = (text: string): string =>
  text.replace(
    /(?! )[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{DI}\u2800]/gu,
    (found) => `<U+${found.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}>`,
  );

export type Verdict = 'yes' | 'no' | 'unanswered' | 'no terminal';

/** An answer that was on its way when a question was withdrawn must not land on the next one. */
const afterWithdrawalMs = 1500;

/** Where the person sees each call, and decides. Nothing reaches the screen but through `visible`. */
export class Terminal {
  #keys?: Interface;
  #answer?: (line: string) => void;
  #queue: Promise<unknown> = Promise.resolve();

  /** `onQuit` is called on Ctrl-C and Ctrl-D, and when the terminal closes. */
  constructor(onQuit: () => void) {
    const { stdin: input, stdout: output } = process;
    if (!input.isTTY || !output.isTTY) return;
    // It reads all the time, so that what is typed while no question is open answers none.
    this.#keys = createInterface({ input, output, prompt: '', historySize: 0 })
      .on('line', (line) => this.#answer?.(line))
      .on('close', () => {
        this.#keys = undefined;
        onQuit();
      });
  }

  get canAsk(): boolean {
    return !!this.#keys;
  }

  say(...lines: string[]): void {
    if (this.#keys) {
      clearLine(process.stdout, 0);
      cursorTo(process.stdout, 0);
    }
    process.stdout.write(lines.map((line) => `${visible(line)}\n`).join(''));
    if (this.#answer) this.#keys?.prompt(true);
  }

  /** One question at a time, each right under the lines that it is about. */
  async confirm(lines: string[], question: string, signal: AbortSignal): Promise<Verdict> {
    const keys = this.#keys;
    if (!keys) {
      this.say(...lines);
      return 'no terminal';
    }
    const verdict = Promise.withResolvers<Verdict>();
    signal.addEventListener('abort', () => verdict.resolve('unanswered'));
    this.#queue = this.#queue.then(async () => {
      if (signal.aborted) return verdict.resolve('unanswered');
      this.say(...lines);
      this.#prompt(keys, visible(question));
      this.#answer = (line) => verdict.resolve(/^y(es)?$/i.test(line.trim()) ? 'yes' : 'no');
      const given = await verdict.promise;
      this.#answer = undefined;
      this.#prompt(keys, '');
      if (given === 'unanswered') await sleep(afterWithdrawalMs);
    });
    return verdict.promise;
  }

  close(): void {
    this.#keys?.close();
  }

  #prompt(keys: Interface, text: string): void {
    if (!this.#keys) return;
    keys.setPrompt(text);
    // Drops what has been typed so far. The documented way, Ctrl-U, does nothing in a dumb terminal.
    Object.assign(keys, { line: '', cursor: 0 });
    keys.prompt();
  }
}
