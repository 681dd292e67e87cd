/**
 * What a choice in an explanation costs, in bits: one more bit makes it half as likely to be what the writer
 * meant. What the text names is free, a choice among N like things costs log2(N), and any other choice has one
 * of these four grades. Wording only changes the grade, so words that nobody foresaw rule nothing out.
 */
export const COST = {
  /** The wording points to it. */
  implied: 1,
  /** The wording is silent, and it is the usual thing. */
  usual: 2,
  /** Nothing points to it. */
  guessed: 4,
  /** The wording or the units speak against it. */
  unlikely: 6,
};

/** How many times as likely as a mistake an explanation must be: to go first, and to count at all. */
export const ODDS = { sure: 8, enough: 0.7 };
/** What it costs to suppose that a figure was made up, before the chance of its digits. */
export const INVENTED = 5;

export const gradeOf = (cued: unknown): number => (cued ? COST.implied : COST.guessed);
