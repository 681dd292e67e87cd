import type { FieldsOf } from '@agent-run/protocol';
import type { Image, Progress } from '../../config/types.ts';
import { keepImage } from '../../files/images.ts';
import { head } from '../../util/json.ts';
import type { Draft } from '../../threads/draft.ts';
import { labelChars } from '../../tools/tool.ts';
import { paced, type Pacer } from './pace.ts';
import type { TaskContext } from './task.ts';

type Fields = Omit<FieldsOf<'step.progress'>, 'step'>;

const imageEveryMs = 1000;

function clean({ label, target, done, total, row }: Progress): Fields {
  const texts = Object.entries({ label, target }).flatMap(([key, text]) =>
    typeof text === 'string' ? [[key, head(text, labelChars)]] : [],
  );
  const numbers = Object.entries({ done, total, row }).filter(([, number]) => Number.isFinite(number));
  return Object.fromEntries([...texts, ...numbers]) as Fields;
}

/** Turns what a tool reports while it runs into events, a beat at a time. */
export class Reporter {
  readonly #context: TaskContext;
  readonly #where: { run: string; step: string };
  readonly #pacer: Pacer = paced(() => this.#context.change(this.take()));
  #fields?: Fields;
  #image?: Image;
  #imageAt = 0;
  #text?: string;

  constructor(context: TaskContext, run: string, step: string) {
    this.#context = context;
    this.#where = { run, step };
  }

  progress = (progress: Progress): void => {
    this.#fields = { ...this.#fields, ...clean(progress) };
    this.#image = progress.image ?? this.#image;
    this.#pacer.poke();
  };

  stream = (text: string): void => {
    this.#text = head(text, this.#context.services.settings.limits.shownBytes);
    this.#pacer.poke();
  };

  /** Stops reporting, and gives what is left for the step's last change. */
  finish(): (draft: Draft) => void {
    this.#pacer.stop();
    this.#imageAt = 0;
    return this.take();
  }

  take(): (draft: Draft) => void {
    const { run, step } = this.#where;
    const [fields, text] = [this.#fields, this.#text];
    const image = Date.now() - this.#imageAt >= imageEveryMs ? this.#image : undefined;
    this.#fields = this.#text = undefined;
    if (image) [this.#image, this.#imageAt] = [undefined, Date.now()];

    return (draft) => {
      const before = draft.runNamed(run)?.steps.find(({ id }) => id === step);
      const file =
        image && keepImage(draft, image, this.#context.services.settings.limits, before?.progress?.image);
      if (fields || file)
        draft.emit({ type: 'step.progress', step, ...fields, ...(file && { image: file.id }) }, run);
      if (text === undefined || text === (before?.text ?? '')) return;
      const offset = before?.text && text.startsWith(before.text) ? before.text.length : 0;
      draft.emit({ type: 'step.delta', step, offset, text: text.slice(offset) }, run);
    };
  }
}
