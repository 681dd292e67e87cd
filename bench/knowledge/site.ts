// A made-up site whose words are as unevenly common as a language's, and whose vocabulary grows with its size.

function randomFrom(seed: number): () => number {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

const syllables = Array.from('bdfgklmnprtvz').flatMap((first) =>
  Array.from('aiou', (vowel) => first + vowel),
);
const vocabulary = 200_000;

function wordAt(rank: number): string {
  const last = syllables[rank % syllables.length]!;
  return rank < syllables.length ? last : last + wordAt(Math.floor(rank / syllables.length));
}

/** By Zipf's law. */
export function wordsOf(seed: number, count: number): string {
  const random = randomFrom(seed);
  return Array.from({ length: count }, () => wordAt(Math.floor(vocabulary ** random()))).join(' ');
}

/** With a number, since a title of none but common words would single out no page. */
export const titleOf = (page: number): string => `${wordsOf(page * 8, 5)} ${page}`;

/** Six sections of 120 words. */
export function pageOf(page: number): string {
  const sections = [1, 2, 3, 4, 5, 6].map(
    (n) => `<h2 id="s${n}">${wordsOf(-page * 8 - n, 4)}</h2><p>${wordsOf(page * 8 + n, 120)}.</p>`,
  );
  return `<!doctype html><title>${titleOf(page)}</title><main>${sections.join('')}</main>`;
}

/** In place of a model: near for texts that begin with the same words. */
export function embeddingOf(text: string, dimensions: number): number[] {
  const seed = Array.from(text.slice(0, 12)).reduce(
    (sum, letter) => Math.imul(sum, 31) + letter.charCodeAt(0),
    0,
  );
  const [topic, own] = [randomFrom(seed), randomFrom(seed + text.length)];
  return Array.from({ length: dimensions }, () => topic() + own() / 2 - 0.75);
}
