/** A citation, entity, escape, tag or character of which only the start has arrived. */
const stub =
  /(?:\[(?:\^\d*)?|&#?\w{0,8}|(?<!\\)\\|<(?:b|br ?\/?|h[tps]{0,4}(?::[^\s>]*)?)?|[\ud800-\udbff])$/;

/**
 * Inline Markdown as it will probably read once the rest has arrived: open emphasis and code are closed, and an
 * unfinished link is only its label. Finished text comes back as it is.
 */
export function complete(source: string): string {
  const syntax = /\\.|`+|\*+|_+|~+|!?\[|\](?:\((?:[^()\n]|\([^()\n]*\)?)*\)?|\[[^\][]*$)?/g;
  const brackets: number[] = [];
  let closers = '';
  let text = source;

  for (let match; (match = syntax.exec(text));) {
    const [run] = match;
    const at = match.index;
    const end = syntax.lastIndex;
    const sign = run[0]!;
    const last = end === text.length;

    if (sign === '`') {
      const closer = text.indexOf(run, end);
      if (closer < 0) {
        const code = text.slice(end).replace(/`+$/, '');
        text = text.slice(0, at) + (code && run + code + run);
        break;
      }
      syntax.lastIndex = closer + run.length;
    } else if (sign === '[' || sign === '!') {
      brackets.push(at);
    } else if (sign === ']') {
      const closed = run.split('(').length === run.split(')').length && run.endsWith(')');
      if (last && brackets.length && !closed && text[brackets.at(-1)! + 1] !== '^') text = text.slice(0, at);
      else if (last && run[1] === '[') text = text.slice(0, at + 1);
      if (text.length > at) brackets.pop();
    } else if (sign !== '\\') {
      const previous = text[at - 1] ?? ' ';
      const next = text[end] ?? ' ';
      if (last) text = text.slice(0, at);
      else if (/\S/.test(previous) && closers[0] === sign && !(sign === '_' && /\w/.test(next)))
        closers = closers.replace(new RegExp(`^[${sign}]{1,${run.length}}`), '');
      // `2*3`, `snake_case` and `3~5` open nothing.
      else if (
        /\S/.test(next) &&
        (sign === '~' ? run === '~~' : run.startsWith('**') || /[^\w/]/.test(previous))
      )
        closers = run + closers;
    }
  }

  const open = brackets.pop();
  if (open !== undefined) {
    const label = text.slice(open + 1);
    // An image has nothing to show yet, but "Done![^1]" keeps its exclamation mark.
    if (text[open] === '!') text = text.slice(0, /^\[(\^|$)/.test(label) ? open + 1 : open);
    else if (label[0] !== '^') text = text.slice(0, open) + label;
  }
  text = text.replace(stub, '');
  if (!closers) return text;
  // An opener that nothing follows yet would show as it is.
  const bare = /(?:^|\s)[*_~]+$/.exec(text);
  return bare ? complete(text.slice(0, bare.index)) : text.trimEnd() + closers;
}

/** Whether text can be cut after `source` without parting a pair of delimiters. */
export const isWhole = (source: string): boolean => complete(`${source} .`) === `${source} .`;
