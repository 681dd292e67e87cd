import { hide, reveal } from '../hidden.ts';
import { h, type VElement } from '../patch.ts';
import type { InlineToken } from '../quick-lexer.ts';

/** The line breaks around a displayed formula belong to it. No part can cross its own opener, which keeps this linear. */
const syntax = new RegExp(
  [
    /(?<!`)(?<ticks>`+)[^`]+\k<ticks>|https?:\/\/[^\s$\\]+/,
    /\n?\\\[(?!\^)(?<brackets>(?:[^\\]|\\[^[\]])+)\\\]\n?/,
    /\\\((?<parentheses>(?:[^\\]|\\[^()])+)\\\)/,
    /\n?(?<!\$)\$\$(?<double>(?:[^\\$`]|\\[^])+)\$\$(?!\$)\n?/,
    // Pandoc's rule: no space inside either sign, and no digit after the second.
    /(?<![$\w])\$(?!\s)(?<single>(?:[^\\$`\n]|\\.)+)(?<!\s)\$(?![$\w])/,
    /(?<unclosed>(?:\\[[(]|^\$\$)(?:(?!\\[[\]()]|\$\$)[^]){0,600}(?![^]))/,
    /\\./,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gm',
);

/** What only a formula has, and what only the text between two prices has. */
const signs = /[\\^_=]/;
const prose = /^[),|]|\s\p{L}{2,}\s|\s\||\*\*|^[\d.,]+(\||\s+\p{L}{2}|[^\0-\x7f]|[-–~/]$)/u;

function isFormula({ brackets, parentheses, double, single }: Record<string, string | undefined>): boolean {
  const tex = brackets ?? parentheses ?? double ?? single ?? '';
  if (signs.test(tex)) return true;
  // `\[1\]` and `\[sic\]` are escaped brackets.
  if (brackets && /^\w.*\w$|^\w$/.test(tex) && !/[+*/<>]/.test(tex)) return false;
  return /[\p{L}\p{N}]/u.test(tex) && !prose.test(tex);
}

/** A formula's first and last characters are hidden in a range of their own, by which it is found again. */
const edge = 0xee80;
const hiddenFormula = /([\uee80-\ueeff][^\uee80-\ueeff]*[\uee80-\ueeff])/;

/** In text that is `growing`, a formula that has not ended yet is held back. */
export function hideFormulas(text: string, growing?: boolean): string {
  let result = '';
  let done = 0;
  syntax.lastIndex = 0;
  for (let match; (match = syntax.exec(text));) {
    const { 0: whole, index, groups = {} } = match;
    if (groups.unclosed && growing) return `${result + text.slice(done, index)} `;
    if (isFormula(groups)) {
      result +=
        text.slice(done, index) +
        hide(whole[0]!, edge) +
        hide(whole.slice(1, -1)) +
        hide(whole.at(-1)!, edge);
      done = syntax.lastIndex;
    } else if (groups.single ?? groups.unclosed) syntax.lastIndex = index + 1;
  }
  return result + text.slice(done);
}

export type FormulaToken = { type: 'formula'; raw: string };

/** Takes what `hideFormulas` hid out of a text token. */
export const splitFormulas = (token: InlineToken): (InlineToken | FormulaToken)[] =>
  token.type === 'text'
    ? token.raw
        .split(hiddenFormula)
        .map((raw, index) => (index % 2 ? { type: 'formula', raw } : { type: 'text', raw, text: raw }))
    : [token];

/** It shows as written until it is typeset, and if it cannot be. */
export function typeset(written: string, tex: string, display: boolean): VElement {
  const attributes = { class: 'md-math', dir: 'ltr', 'data-display': display ? '' : undefined };
  return {
    ...h('span', attributes, [written]),
    source: written,
    enhance: async (element) => {
      const { render } = await import('./typeset.ts');
      if (element.textContent === written) render(element, tex, display);
    },
  };
}

export function formula({ raw }: FormulaToken): VElement {
  const written = reveal(raw).trim();
  const width = /^\$[^$]/.test(written) ? 1 : 2;
  return typeset(written, written.slice(width, -width), /^(\$\$|\\\[)/.test(written));
}
