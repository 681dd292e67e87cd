export const blank = (text: string): string => ' '.repeat(text.length);

const FENCE = /^[\s>]*(?:(?:[-*+]|\d{1,9}[.)]) +)?(`{3,}|~{3,})([^]*)$/;
const LIST_ITEM = /^\s*(?:[-*+]|\d{1,9}[.)])\s/;

/** `$1` is a placeholder, and `16px` is code. */
const MONEY = /[€£¥₩₹]\p{Nd}|\$\d[\d.,]*[\dkMB]/u;
const ONE_NUMBER =
  /^(?:[A-Z]{3} )?[-−+~]?\p{Nd}[\p{Nd}.,٬٫]*(?:[kMB]|bn)?(?: ?[%％٪\p{Sc}]|[ /]°?\p{L}+|[^\p{ASCII}]+)?$/u;

/** Whether a span of code only sets off a figure, as bold type would. */
export const isFigure = (code: string): boolean => MONEY.test(code) || ONE_NUMBER.test(code.trim());

/**
 * Blanks code blocks and spans, but for the spans that it `keeps`, which become emphasis.
 * Like every function here it keeps the length, so that offsets stay true.
 */
export function withoutCode(markdown: string, keeps?: (code: string) => boolean): string {
  let fence: string | undefined;
  let mayIndent = true;
  let inList = false;
  const lines = markdown.split('\n').map((line) => {
    const [, marker = '', rest = ''] = FENCE.exec(line) ?? [];
    if (fence) {
      if (marker.startsWith(fence) && !rest.trim()) fence = undefined;
      return blank(line);
    }
    if (marker && !rest.includes('`')) {
      fence = marker;
      return blank(line);
    }
    if (mayIndent && !inList && /^(?: {4}|\t)/.test(line)) return blank(line);
    mayIndent = !line.trim();
    if (!mayIndent) inList = LIST_ITEM.test(line) || (inList && /^\s/.test(line));
    return withoutSpans(line, keeps);
  });
  return lines.join('\n');
}

/** Pairs runs of backticks through a map: a regex with a back-reference is quadratic on unpaired ones. */
function withoutSpans(line: string, keeps?: (code: string) => boolean): string {
  const runs = [...line.matchAll(/(?<!\\)`+/g)];
  const closer = new Map<RegExpExecArray, RegExpExecArray | undefined>();
  const next = new Map<string, RegExpExecArray>();
  for (const run of runs.toReversed()) {
    closer.set(run, next.get(run[0]));
    next.set(run[0], run);
  }
  let result = '';
  for (const run of runs) {
    const close = closer.get(run);
    if (!close || run.index < result.length) continue;
    const code = line.slice(run.index + run[0].length, close.index);
    const stars = '*'.repeat(run[0].length);
    const span = stars + code + stars;
    result += line.slice(result.length, run.index) + (keeps?.(code) ? span : blank(span));
  }
  return result + line.slice(result.length);
}

const ADDRESSES =
  /\]\([^\s()]{1,2000}\)|(?:https?:\/\/|www\.)[!#-'*-;=?-Z\\^-{}~]+|(?<![\w.+-])[\w.+-]{1,64}@[\w.-]{1,255}|&#?\w{1,8};/g;

/** Blanks URLs, link targets, mail addresses and character references. */
export const withoutAddresses = (text: string): string => text.replace(ADDRESSES, blank);
