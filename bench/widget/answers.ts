// Answers made of words that occur once, so that any shown word says how far the answer has come.

/** Only a word's first letter is one of b, d, f and g, so words are found even with no space between them. */
export const word = /[bdfg][aeiou](?:[klmnprstv][aeiou]){2}/g;
const syllables = (consonants: string): string[] =>
  consonants.split('').flatMap((consonant) => 'aeiou'.split('').map((vowel) => consonant + vowel));
const [firsts, others] = [syllables('bdfg'), syllables('klmnprstv')];
const vocabulary = firsts.flatMap((a) => others.flatMap((b) => others.map((c) => a + b + c)));

type Words = (count: number) => string;

const sentence = (w: Words): string => `${w(5)} **${w(2)}** ${w(4)}, \`${w(1)}\` ${w(3)} *${w(1)}* ${w(2)}.`;
const head = (w: Words): string => `| ${w(1)} | ${w(1)} | ${w(1)} |\n| --- | --- | ---: |\n`;
const row = (w: Words): string => `| ${w(2)} | ${w(3)} | ${w(1)} |\n`;
const item = (w: Words): string => `- **${w(1)}**: ${w(7)}\n`;
const statement = (w: Words): string => `const ${w(1)} = ${w(1)}(${w(1)}, "${w(2)}");\n`;
const times = (count: number, write: (w: Words) => string, w: Words): string =>
  Array.from({ length: count }, () => write(w)).join('');
const section = (w: Words): string =>
  `## ${w(3)}\n\n${sentence(w)} ${sentence(w)} [${w(2)}](https://example.com/1)\n\n${times(3, item, w)}\n` +
  `${head(w)}${times(3, row, w)}\n\`\`\`js\n${times(3, statement, w)}\`\`\`\n\n> ${w(8)}\n\n`;

interface Shape {
  start?: (w: Words) => string;
  repeat: (w: Words) => string;
  end?: string;
  /** What a page that has rendered it must hold. */
  tags: string[];
}

const shapes = {
  mixed: { repeat: section, tags: ['h2', 'strong', 'em', 'a', 'li', 'td', 'pre', 'blockquote'] },
  /** Less usual syntax that models do write. */
  varied: {
    repeat: (w) =>
      `_${w(2)}_ and __${w(1)}__, ***${w(1)}***, **${w(1)} *${w(1)}* ${w(1)}**, \\*${w(1)}\\* &amp; 2 * 3 [${w(1)}]  \n` +
      `${w(1)}&nbsp;&mdash; <https://example.com/1>, https://example.com/a_b?c=1&d=2 or help@example.com\n\n`,
    tags: ['em', 'strong', 'a'],
  },
  /** Only marked reads this. */
  rare: {
    repeat: (w) => `[${w(2)}](https://example.com/1 "Title") ${w(4)} www.example.com\n\n`,
    tags: ['a'],
  },
  technical: {
    repeat: (w) =>
      `${w(6)} \\(x_i^2 + \\sqrt{y}\\) ${w(4)}\n\n$$\\sum_{i=1}^n \\frac{x_i}{n}$$\n\n\`\`\`js\n${times(4, statement, w)}\`\`\`\n\n`,
    tags: ['mfrac', 'pre span'],
  },
  prose: { repeat: (w) => `${sentence(w)} ${sentence(w)} ${sentence(w)}\n\n`, tags: ['strong'] },
  table: { start: head, repeat: row, tags: ['td'] },
  list: { repeat: item, tags: ['li'] },
  code: { start: () => '```js\n', repeat: statement, end: '```', tags: ['pre'] },
} satisfies Record<string, Shape>;

export type ShapeName = keyof typeof shapes;

export interface Answer {
  text: string;
  deltas: string[];
  tags: string[];
}

export function answerOf(name: ShapeName, bytes: number, deltaLength: number): Answer {
  const { start, repeat, end = '', tags }: Shape = shapes[name];
  let used = 0;
  const words: Words = (count) =>
    Array.from({ length: count }, () => vocabulary[(used++ * 7919) % vocabulary.length]).join(' ');
  let text = start?.(words) ?? '';
  while (text.length < bytes) text += repeat(words);
  text = (text + end).trimEnd();
  // A blank line is a delta of its own, or deep-chat would cut a word in two there.
  const blocks = name === 'mixed' ? text.split(/(\n\n)/) : [text];
  const deltas = blocks.flatMap((block) => block.match(new RegExp(`[^]{1,${deltaLength}}`, 'g')) ?? []);
  return { text, deltas, tags };
}
