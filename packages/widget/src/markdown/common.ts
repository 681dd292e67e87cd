import type { InlineToken } from './lexer.ts';

export const citation = /^\[\^(\d{1,9})\]/;

const syntax =
  /`([^`\n]+)`|(\[\^\d{1,9}\])|(\*\*?|~~)([^\s*~](?:[^*~\n]*[^\s*~])?)\3|!?\[([^^[\]`*\n][^[\]`*\n]*)\]\((https?:[\w./?=&%#:+-]+)\)|(?<![^\s(])https?:\/\/[a-z\d](?:[\w./?=%#+-]*[a-z\d/])?(?=[.,)]*(?:\s|$))|\n/g;

/** What may be syntax when it is left over as text. */
const leftOver = /[\\`*[@]|~~|<[^\s\d=]|:\/\/|www\.|(?<![\p{L}\p{N}])_/iu;

/** Whether a delimiter between these two characters can only be read one way. */
const flanks = (inner: string, outer = ' '): boolean =>
  !/[*~_]/.test(outer) && (/[\p{L}\p{N}]/u.test(inner) || /[\s.,:;()]/.test(outer));

/**
 * Lexes the inline Markdown that nearly all answers keep to, into marked's tokens: code, citations, line breaks,
 * and emphasis and links that are plainly written. It is a fraction of marked's weight. Where marked might read
 * the text otherwise it calls `doubt`, and its tokens are then only a guess.
 */
export function lexCommon(source: string, doubt: () => void): InlineToken[] {
  const tokens: object[] = [];
  let done = 0;
  const textUpTo = (end: number): void => {
    const raw = source.slice(done, end);
    if (leftOver.test(raw)) doubt();
    if (raw) tokens.push({ type: 'text', raw });
  };
  for (const { 0: raw, 1: code, 2: cite, 3: sign, 4: inner, 5: label, 6: href, index } of source.matchAll(
    syntax,
  )) {
    textUpTo(index);
    done = index + raw.length;
    const text = code ?? inner ?? label ?? raw;
    let type = code ? 'codespan' : cite ? 'html' : raw[0] === '!' ? 'image' : 'link';
    if (raw === '\n') type = 'br';
    if (sign) type = sign === '*' ? 'em' : sign === '**' ? 'strong' : 'del';
    const [before, after] = [source[index - 1], source[done]];
    if (sign && !(flanks(text[0]!, before) && flanks(text.at(-1)!, after))) doubt();
    if (label?.includes('://')) doubt();
    if (code && (code[0] === ' ' || after === '`')) doubt();
    tokens.push({ type, raw, text, href: href ?? raw, tokens: (inner ?? label) && lexCommon(text, doubt) });
  }
  textUpTo(source.length);
  // Space around a line break, angle brackets, references and crowded delimiters have rules of their own.
  if (/\s\n|\n(?!\S)|<(?! )[^>]*>|\]\[(?!\^)|\^\d+\]\(|[^\p{L}\p{N}][*~][^\p{L}\p{N}\s*~][*~]/u.test(source))
    doubt();
  return tokens as InlineToken[];
}
