import type { MarkedToken } from 'marked';

export type InlineToken = MarkedToken;

export const citation = /^\[\^(\d{1,9})\]/;

/** In order: code, a citation or `<br>`, an escape, emphasis, a link, an address in brackets or bare, a line break. */
const syntax =
  /`([^`\n]+)`|(\[\^\d{1,9}\]|<br ?\/?>)|\\([!-/:-@[-`{-~])|(?![*_]{4}|~~~)(\*(?=\*\*)|\*\*?|~~|(?<![\p{L}\p{N}_])__?)(?!\s)(.+?)\4(?!\*)(?<![\s\\]\4|(?:^|\s)\*+)|!?\[([^^[\]\n][^[\]\n]*)\]\(([\w./?=&%#:@~,+-]+)\)|<(https?:[^\s<>]+)>|(?<![^\s(])(?:https?:\/\/[a-z\d](?:[\w./?=&%#:@~+-]*[a-zA-Z\d/])?|(?!www\.)([a-z\d][\w.+-]*@[a-z\d-]+(?:\.[a-z\d]+)+))(?=[.,:!?)]*(?:\s|$))|\n/gu;

/** What may be syntax when it is left over as text. */
const leftOver =
  /`|(?<! )\*|\*(?! )|~~|\\(?![\w ])|\]\(|<[\w+.-]+:|<br|@\w|:\/\/|www\.|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/iu;

/** Whether a delimiter between these two characters can only be read one way. */
const flanks = (sign: string, inner: string, outer = ' '): boolean =>
  /[\s.,:;!?()"]/.test(outer) || (sign[0] !== '_' && !/[*~_]/.test(outer) && /[\p{L}\p{N}]/u.test(inner));

/**
 * Lexes the inline Markdown that nearly all answers keep to, into marked's tokens: code, citations, escapes, line
 * breaks, and emphasis, links and addresses that are plainly written. It is a fraction of marked's weight. Where
 * marked might read the text otherwise it calls `onUnsure`, and its tokens are then only a guess. It knows of no
 * link definitions, so a reference is text.
 */
export function lexQuickly(source: string, onUnsure: () => void): InlineToken[] {
  const tokens: object[] = [];
  let done = 0;
  const textUpTo = (end: number): void => {
    const raw = source.slice(done, end);
    if (leftOver.test(raw)) onUnsure();
    if (raw) tokens.push({ type: 'text', raw });
  };
  for (const match of source.matchAll(syntax)) {
    const [raw, code, html, escaped, sign, inner, label, href, address, email] = match;
    const { index } = match;
    textUpTo(index);
    done = index + raw.length;
    const text = code ?? escaped ?? inner ?? label ?? address ?? raw;
    let type = code ? 'codespan' : html ? 'html' : escaped ? 'escape' : raw[0] === '!' ? 'image' : 'link';
    if (raw === '\n') type = 'br';
    if (sign) type = sign === '~~' ? 'del' : sign[1] ? 'strong' : 'em';
    const [before, after] = [source[index - 1], source[done]];
    if (sign && !(flanks(sign, text[0]!, before) && flanks(sign, text.at(-1)!, after))) onUnsure();
    if (code && (code[0] === ' ' || after === '`')) onUnsure();
    tokens.push({
      type,
      raw,
      text,
      href: href ?? (email ? `mailto:${text}` : text),
      tokens: (inner ?? label) && lexQuickly(text, onUnsure),
    });
  }
  textUpTo(source.length);
  // Space around a line break, delimiters in angle brackets and crowded delimiters have rules of their own.
  if (
    /\s\n|\n(?!\S)|<(?! )(?=[^>]*>)[^>]*[*_~`]|\^\d+\]\(|(_[^\s\w*~]|\\\*)[*~]|[^\p{L}\p{N}][*~][^\p{L}\p{N}\s*~][*~]/u.test(
      source,
    )
  )
    onUnsure();
  return tokens as InlineToken[];
}
