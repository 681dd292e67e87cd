import { cues } from './vocabulary.ts';

/** How many are ordered. It takes one whole number, such as 20 or 1,000, in a sentence that calls nothing off. */
export function findQuantity(text: string): number | undefined {
  const [figure = '', ...others] = text.match(/\S*\d\S*/g) ?? [];
  const digits = /^(\d+|\d{1,3}(?:,\d{3})+)[.,!]?$/.exec(figure)?.[1];
  const calledOff = cues.cancel.test(text) || /\b(?:not|never)\b|n['’]t\b/.test(text);
  const scaled = /\b(?:dozens?|hundred|thousand|million|k)\b/.test(text);
  return digits && others.length === 0 && !calledOff && !scaled
    ? Number(digits.replaceAll(',', ''))
    : undefined;
}
