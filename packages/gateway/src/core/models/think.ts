import { callTags, framingTags, onlyMentions, reasoningTags } from './markup.ts';

const closers = [...reasoningTags.values()].filter(
  (closer) => closer !== ']' && !framingTags.includes(closer),
);
const tags = [...reasoningTags.keys(), ...framingTags, ...callTags];
const tagStarts = new Set(tags.map((tag) => tag[0]));
// A closer that nothing opened: the server's template had put the opener in the prompt.
const withClosers = [...tags, ...closers];
// In mid-sentence it is a mere mention, unless it ends the line.
const withLastClosers = [...tags, ...closers.map((closer) => `${closer}\n`)];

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
  #last = '';
  #beforeLast = '';

  /** After a word and a space, or an opening quote or bracket. */
  get inSentence(): boolean {
    return /^[\p{L},:] $|^ ["'“(]$/u.test(this.#beforeLast + this.#last);
  }

  /** Call it on a character that is no backtick or tilde. */
  inCode(): boolean {
    if (this.#length > 0) this.#endRun();
    return this.#open !== undefined;
  }

  pass(char: string): void {
    this.#beforeLast = this.#last;
    this.#last = char;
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
 * Keeps the reasoning and the calls that open models write as text out of what streams, wherever the stream is split.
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

  /** All from a call's tag on. */
  #call?: { text: string; leadsLine: boolean };
  /** Known at the end. */
  wroteCall = false;

  constructor(visible: Visible, thinksFirst = false) {
    this.#visible = visible;
    if (thinksFirst) this.#block = { closer: '</think>' };
  }

  push(delta: string): void {
    if (this.#call) return void (this.#call.text += delta);
    if (this.#block?.text !== undefined) this.#block.text += delta;
    let rest = this.#held + delta;
    this.#held = '';
    while (rest) rest = this.#block ? this.#skip(rest, this.#block.closer) : this.#scan(rest);
  }

  /** `whole` is false when the reply was cut off, so that an open block may have lost its end. */
  end(whole: boolean): void {
    if (this.#call) {
      const { text, leadsLine } = this.#call;
      // A model may draft its call while it reasons, under an opener that stood in the prompt.
      const closer = this.#hasThought ? undefined : closers.find((each) => text.includes(each));
      this.#call = undefined;
      if (closer) {
        this.#meet(closer, '', closer);
        this.push(text.slice(text.indexOf(closer) + closer.length));
        this.end(whole);
      } else if (!leadsLine && onlyMentions(text)) this.#show(text);
      else this.wroteCall = true;
    } else if (this.#block) this.#show((whole && this.#block.text) || '');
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
      if (tagStarts.has(char) && !this.#code.inCode()) {
        const known = this.#hasThought ? tags : this.#code.inSentence ? withLastClosers : withClosers;
        const tag = known.find(
          (each) => each[0] === char && each.startsWith(text.slice(index, index + each.length)),
        );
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
    const closer = reasoningTags.get(tag);
    if (rest.length < tag.length) this.#held = rest;
    else if (closer) this.#block = { closer, text: this.#code.atLineStart ? undefined : rest };
    else if (callTags.includes(tag)) {
      this.#call = { text: rest, leadsLine: this.#code.atLineStart };
      return '';
    } else if (!framingTags.includes(tag)) {
      if (this.#begun) this.#visible.retract();
      this.#code = new CodeTracker();
      this.#begun = false;
      this.#hasThought = true;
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
