const openers = ['<think>', '<thinking>'];
const bareCloser = '</think>';

export interface Visible {
  show(text: string): void;
  /** All that was shown has turned out to be reasoning. */
  retract(): void;
}

/** Knows whether the text so far stands inside a Markdown fence or code span. */
class CodeTracker {
  /** Only indentation, quote and list marks stand on this line so far. */
  atLineStart = true;
  #open?: { mark: string; length: number; fence: boolean };
  #mark = '';
  #length = 0;
  #leadsLine = false;

  /** Call it on a character that is no backtick or tilde. */
  inCode(): boolean {
    if (this.#length > 0) this.#endRun();
    return this.#open !== undefined;
  }

  pass(char: string): void {
    if (this.#length > 0 && char !== this.#mark) this.#endRun();
    if (char === '`' || char === '~') {
      if (this.#length++ === 0) this.#leadsLine = this.atLineStart;
      this.#mark = char;
    }
    if (char === '\n') {
      this.atLineStart = true;
      if (!this.#open?.fence) this.#open = undefined;
    } else if (this.atLineStart) this.atLineStart = ' \t>-*'.includes(char);
  }

  #endRun(): void {
    const [open, mark, length] = [this.#open, this.#mark, this.#length];
    this.#length = 0;
    const fence = length >= 3 && (this.#leadsLine || mark === '`');
    if (!open) {
      if (fence || mark === '`') this.#open = { mark, length, fence };
    } else if (mark === open.mark && (open.fence ? length >= open.length : length === open.length)) {
      this.#open = undefined;
    }
  }
}

/**
 * Keeps `<think>` blocks, in which open models reason, out of streamed text, wherever the stream is split.
 * Inside code the tags are text. Nothing is shown until the reply has more than white space.
 */
export class ThinkFilter {
  readonly #visible: Visible;
  #code = new CodeTracker();
  /** The end of the input, while it may be the start of a tag or half a character. */
  #held = '';
  #lead = '';
  #begun = false;
  #hasThought = false;
  /** `text` is kept for a tag in mid-sentence, which is a mere mention if it is never closed. */
  #block?: { closer: string; text?: string };

  constructor(visible: Visible, thinksFirst = false) {
    this.#visible = visible;
    if (thinksFirst) this.#block = { closer: bareCloser };
  }

  push(delta: string): void {
    if (this.#block?.text !== undefined) this.#block.text += delta;
    let rest = this.#held + delta;
    this.#held = '';
    while (rest) rest = this.#block ? this.#skip(rest, this.#block.closer) : this.#scan(rest);
  }

  /** `whole` is false when the reply was cut off, so that an open block may have lost its end. */
  end(whole: boolean): void {
    if (this.#block) this.#show((whole && this.#block.text) || '');
    else if (whole || this.#begun) this.#show(this.#held);
  }

  #skip(text: string, closer: string): string {
    const at = text.indexOf(closer);
    if (at < 0) {
      this.#held = text.slice(1 - closer.length);
      return '';
    }
    this.#block = undefined;
    this.#hasThought = true;
    return text.slice(at + closer.length);
  }

  /** Shows `text` up to its first tag, and gives what follows that. */
  #scan(text: string): string {
    for (let index = 0; index < text.length; index++) {
      const char = text[index]!;
      if (char === '<' && !this.#code.inCode()) {
        // A closer that nothing opened: the server's template had put the opener in the prompt.
        const tags = this.#code.atLineStart && !this.#hasThought ? [...openers, bareCloser] : openers;
        const tag = tags.find((each) => each.startsWith(text.slice(index, index + each.length)));
        if (tag) return this.#meet(tag, text.slice(0, index), text.slice(index));
      }
      this.#code.pass(char);
    }
    const last = text.charCodeAt(text.length - 1);
    if (last >= 0xd800 && last <= 0xdbff) this.#held = text.slice(-1);
    this.#show(this.#held ? text.slice(0, -1) : text);
    return '';
  }

  #meet(tag: string, before: string, rest: string): string {
    this.#show(before);
    if (rest.length < tag.length) this.#held = rest;
    else if (tag === bareCloser) {
      if (this.#begun) this.#visible.retract();
      this.#begun = false;
      this.#hasThought = true;
    } else {
      this.#block = { closer: tag.replace('<', '</'), text: this.#code.atLineStart ? undefined : rest };
    }
    return rest.slice(tag.length);
  }

  #show(text: string): void {
    if (this.#begun) {
      if (text) this.#visible.show(text);
    } else if (text.trim()) {
      this.#begun = true;
      this.#visible.show(this.#hasThought ? text.trimStart() : this.#lead + text);
    } else this.#lead += text;
  }
}
