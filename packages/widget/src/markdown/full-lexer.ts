import { Lexer, Tokenizer, type Hooks, type Links, type Tokens } from 'marked';
import { citation, type InlineToken } from './quick-lexer.ts';

export { namedEntity } from './entity-names.ts';

const cjk = String.raw`[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{scx=Hang}\uff00-\uffef]`;
const isCjk = new RegExp(cjk, 'u');

// CommonMark wants a space between punctuation-and-delimiter and the next word, which these scripts never
// write. Such punctuation is passed off as a letter while the closing delimiter is sought.
const beforeCloser = new RegExp(
  String.raw`(?![*~\p{Ps}\p{Pi}])(?=[\p{P}\p{S}])(?:.(?=[*~]+${cjk})|${cjk}(?=[*~]))`,
  'gu',
);
const emStrongMask = (source: string): string => source.replace(beforeCloser, (c) => 'a'.repeat(c.length));

/** The same for an opening delimiter, which may then follow any character. */
const before = (source: string, previous = ''): string =>
  isCjk.test(previous + source.replace(/^[*~]+/, '').charAt(0)) ? '' : previous;

/** A bare address ends at a citation, a quote, CJK punctuation, or a particle written on to it. */
const addressEnd = new RegExp(String.raw`[\s">\u3000-\u303f\uff00-\uffef]|\[\^|(?<=[a-z\d])${cjk}`, 'iu');

const maxDepth = 8;
/** Each opener that is never closed costs a search to the end, so after this many the others are text. */
const maxUnclosed = 64;

class ChatTokenizer extends Tokenizer {
  unclosed = 0;

  #pair<T>(source: string, find: () => T | undefined): T | undefined {
    const token = this.unclosed < maxUnclosed ? find() : undefined;
    if (!token && source[1] !== ' ') this.unclosed++;
    return token;
  }

  /** The only tokens of type `html` are citations and `<br>`. Any other tag is text. */
  override tag(source: string): Tokens.Tag | undefined {
    const raw = (citation.exec(source) ?? /^<br ?\/?>/i.exec(source))?.[0];
    return raw ? ({ type: 'html', raw } as Tokens.Tag) : undefined;
  }

  override link(source: string): Tokens.Link | Tokens.Image | undefined {
    return /^!?\[(?!\^)/.test(source) && source.includes(')') ? super.link(source) : undefined;
  }

  override emStrong(
    source: string,
    masked: string,
    previous?: string,
  ): Tokens.Em | Tokens.Strong | undefined {
    if (source[0] === '*')
      return this.#pair(source, () => super.emStrong(source, masked, before(source, previous)));
    if (source[0] !== '_' || /[\p{L}\p{N}]/u.test(previous ?? '')) return undefined;
    return this.#pair(source, () => super.emStrong(source, masked, previous));
  }

  override del(source: string, masked: string, previous?: string): Tokens.Del | undefined {
    if (!source.startsWith('~~')) return undefined;
    return this.#pair(source, () => super.del(source, masked, before(source, previous)));
  }

  override url(source: string): Tokens.Link | undefined {
    if (!/^(https?:|www\.|mailto:|[\w.+-]{1,64}@)/i.test(source)) return undefined;
    return super.url(source.split(addressEnd, 1)[0]!);
  }
}

class ChatLexer extends Lexer {
  #depth = 0;

  override inlineTokens(source: string): InlineToken[] {
    const tokens =
      this.#depth++ < maxDepth ? super.inlineTokens(source) : [{ type: 'text', raw: source, text: source }];
    this.#depth--;
    return tokens as InlineToken[];
  }
}

const tokenizer = new ChatTokenizer();
const lexer = new ChatLexer({ gfm: true, breaks: true, tokenizer, hooks: { emStrongMask } as Hooks });

export function lexInline(source: string, links: Links): InlineToken[] {
  lexer.tokens.links = links;
  tokenizer.unclosed = 0;
  return lexer.inlineTokens(source);
}

/** A line such as `[Note]: important` is text to be read and not a link's address. */
export function lexDefinition(line: string): Tokens.Def | undefined {
  const definition = tokenizer.def(line);
  return definition && /^([a-z]+:|[/#.])/i.test(definition.href) ? definition : undefined;
}
