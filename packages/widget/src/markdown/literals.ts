import { hide } from './hidden.ts';
import { extras } from './on-demand.ts';

/** `*` or `**` between two operands. */
const operator = /(?<=[a-z)%]|\p{N}\p{L}{0,2})(\*(?=[a-z(\p{N}\p{Sc}]|[.-]\d)|\*\*(?=\p{N}))/iuy;
const boldNumber = /\*\*\d+\*\*(?!\d)/y;
const betweenDigits = /(?<=\p{N})\*+\p{N}/uy;

function isAt(pattern: RegExp, text: string, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(text);
}

/** CommonMark reads `3*12 + 2*40` as emphasis, and shows "312 + 240". */
export function hideOperators(text: string): string {
  const open = new Set<string>();
  return text.replace(/`[^`]+`|\\.|(\*+)/g, (match, run: string | undefined, at: number) => {
    if (!run) return match;
    // `*this*s` still closes, and `1**07**` still opens.
    const emphasis = open.has(run) ? !isAt(betweenDigits, text, at) : isAt(boldNumber, text, at);
    if (!emphasis && isAt(operator, text, at)) return hide(run);
    if (!open.delete(run) && /\S/.test(text[at + run.length] ?? '')) open.add(run);
    return run;
  });
}

/** Cheap and generous, but for prices: "$9 and $29" is not worth a download. */
export const mayHoldFormula = /\\[[(]|\$\$|\$[^\s$]([^$\n]*[^\s$])?\$(?!\w)/;

export const hideFormulas = (text: string, growing?: boolean): string =>
  (mayHoldFormula.test(text) && extras.need()?.hideFormulas(text, growing)) || text;
