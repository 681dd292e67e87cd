/** What is looked up for a word or a part of one. It has several forms where the word can be read in several ways. */
export type Term = string[];

/** Each two neighbouring letters, which finds words where no space marks them. A single letter stands for itself. */
export function pairsOf(run: string): Term[] {
  const letters = Array.from(run);
  return letters.length === 1 ? [letters] : letters.slice(1).map((letter, at) => [letters[at] + letter]);
}
