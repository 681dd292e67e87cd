import { extras } from './on-demand.ts';

/** Cheap and generous: bold text that ends within a word is taken for one too. */
export const hideOperators = (text: string): string =>
  (/([a-z)%]|\p{N}\p{L}{0,2})\*+([a-z(\p{N}\p{Sc}]|[.-]\d)/iu.test(text) &&
    extras.need()?.hideOperators(text)) ||
  text;

/** Cheap and generous, but for prices: "$9 and $29" is not worth a download. */
export const mayHoldFormula = /\\[[(]|\$\$|\$[^\s$]([^$\n]*[^\s$])?\$(?!\w)/;

export const hideFormulas = (text: string, growing?: boolean): string =>
  (mayHoldFormula.test(text) && extras.need()?.hideFormulas(text, growing)) || text;
