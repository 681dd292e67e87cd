import type { Links } from 'marked';
import { citation, lexQuickly, type InlineToken } from './quick-lexer.ts';
import { rightToLeft } from './direction.ts';
import type { FormulaToken } from './extras/formulas.ts';
import { reveal, withoutHidden } from './hidden.ts';
import { hideFormulas, hideOperators, mayHoldFormula } from './literals.ts';
import { extras, fullLexer } from './on-demand.ts';
import type { MarkdownOptions } from './options.ts';
import { h, type VNode } from './patch.ts';
import { complete } from './unfinished.ts';

export type Marked = [start: number, end: number, index?: number];

/** The arrow keys reach a long table's further figures. */
const tabStops = 20;

export interface Inline {
  source: string;
  /** Ranges of `source`, in order. */
  marks: Marked[];
  growing: boolean;
  inCell: boolean;
  /** Whether it may use a link definition. */
  refers: boolean;
}

/** Neighbouring strings become one text node, which can then grow in place. */
function joined(vnodes: VNode[]): VNode[] {
  const result: VNode[] = [];
  for (const vnode of vnodes) {
    if (typeof vnode === 'string' && typeof result.at(-1) === 'string')
      result.push((result.pop() as string) + vnode);
    else if (vnode) result.push(vnode);
  }
  return result;
}

function decoded(hidden: string): string {
  const text = reveal(hidden);
  return (
    (/&#?\w+;/.test(text) &&
      extras.need()?.decodeEntities(text, (name) => fullLexer.need()?.namedEntity(name))) ||
    text
  );
}

export function renderInline(inline: Inline, links: Links, options: MarkdownOptions): VNode[] {
  const { marks, growing, inCell, refers } = inline;
  const { labels } = options;
  const given = hideOperators(hideFormulas(withoutHidden(inline.source), growing));
  const source = growing ? complete(given) : given;
  const formulas = /[\uee80-\ueeff]/.test(source) ? extras.module : undefined;
  const bidi = rightToLeft.test(source) ? extras.need() : undefined;
  // For the style of what is not proven.
  if (marks.some(([, , index]) => index === undefined)) extras.need();
  const untraced = { part: 'untraced', tabindex: 0, title: labels.untraced };

  function marked(text: string, at: number, decode: (text: string) => string, inLink?: boolean): VNode[] {
    const vnodes: VNode[] = [];
    let done = 0;
    for (const [start, end, index = -1] of marks) {
      const from = Math.max(start - at, done);
      const to = Math.min(end - at, text.length);
      if (from >= to || (inLink && index >= 0)) continue;
      const proven = {
        part: 'proven',
        role: 'button',
        tabindex: index < tabStops ? 0 : -1,
        'data-proof': index,
      };
      const figure = [decode(text.slice(from, to))];
      vnodes.push(
        decode(text.slice(done, from)),
        index < 0 ? h('mark', untraced, figure) : h('span', proven, figure),
      );
      done = to;
    }
    return [...vnodes, decode(text.slice(done))];
  }

  function one(token: InlineToken | FormulaToken, at: number, inLink: boolean): VNode[] {
    const { raw } = token;
    switch (token.type) {
      case 'strong':
      case 'em':
      case 'del':
        return [
          h(token.type, {}, all(token.tokens as InlineToken[], at + (token.type === 'em' ? 1 : 2), inLink)),
        ];
      case 'codespan': {
        const unescape = (text: string): string => (inCell ? text.replaceAll('\\|', '|') : text);
        return [
          h(
            'code',
            { part: 'inline-code' },
            joined(marked(reveal(token.text), at + (raw.length - token.text.length) / 2, unescape)),
          ),
        ];
      }
      case 'formula': {
        const formula = [formulas!.formula(token)];
        return marks.some(([start, end, index]) => index === undefined && start < at + raw.length && end > at)
          ? [h('mark', untraced, formula)]
          : formula;
      }
      case 'br':
        return [h('br', {}, [])];
      case 'escape':
        return marked(token.text, at + 1, String);
      case 'html': {
        const number = citation.exec(raw)?.[1];
        if (!number) return [inCell ? h('br', {}, []) : raw];
        // A button inside a link would have two meanings for one click.
        return [
          inLink
            ? `[${number}]`
            : h('span', {
                class: 'md-cite',
                'data-cite': number,
                'data-page': marks.find(([start]) => start === at)?.[2],
              }),
        ];
      }
      case 'image':
        return extras.need()?.imageOf(token, inLink, options, decoded) ?? [];
      case 'link': {
        const bare = raw[0] !== '[';
        // Half an address leads somewhere else.
        const plain = inLink || (bare && growing && !/\s/.test(inline.source.slice(at)));
        const label =
          bare || inLink
            ? marked(token.text, at, reveal, true)
            : all(token.tokens as InlineToken[], at + 1, true);
        return plain ? label : (extras.need()?.linkOf(token, label, decoded) ?? label);
      }
      default:
        return marked(raw, at, decoded, inLink).flatMap((each) =>
          bidi && typeof each === 'string' ? bidi.isolateLatin(each) : each,
        );
    }
  }

  function all(lexed: InlineToken[], from: number, inLink: boolean): VNode[] {
    const tokens = formulas ? lexed.flatMap(formulas.splitFormulas) : lexed;
    let next = from;
    return joined(
      tokens.flatMap((token, index) => {
        const at = next;
        next += token.raw.length;
        // A line must not break at the space before a citation, which would leave it alone on the next.
        if (token.type === 'text' && citation.test(tokens[index + 1]?.raw ?? ''))
          token.raw = token.raw.replace(/ $/, '\xa0');
        return one(token, at, inLink);
      }),
    );
  }

  let sure = true;
  const tokens = lexQuickly(source, () => (sure = false));
  // Half a word, such as the start of an address, is not worth a download. Nor is a formula that is not hidden yet.
  if (!sure && !fullLexer.module && (extras.module || !mayHoldFormula.test(given)))
    lexQuickly(growing ? complete(given.slice(0, given.lastIndexOf(' ') + 1)) : source, () =>
      fullLexer.need(),
    );
  const full = !sure || refers ? fullLexer.module : undefined;
  return all(full?.lexInline(source, links) ?? tokens, 0, false);
}
