/** A part of an answer. */
export interface Finding {
  /** Markdown blocks. */
  blocks: string[];
  /** Its main points as sentences, for a notification. */
  gist: string[];
}

export const bullets = (items: string[]): string => items.map((item) => `- ${item}`).join('\n');

/** The first column names the row, and the others hold figures. */
export function table(head: string[], rows: string[][]): string {
  const rule = head.map((_, column) => (column === 0 ? '---' : '---:'));
  return [head, rule, ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** Someone else's words, kept from acting as Markdown. */
export const literal = (text: string): string =>
  text.replaceAll(/[\\`*_[\]<>|~#&]/g, '\\$&').replaceAll(/\s+/g, ' ');

/** A figure that is worked out. An answer gives its formula, and a tool's input, which is never computed, its value. */
export const worked = (formula: string, value: string): string => `⟦${formula}⟧⟦${value}⟧`;

const workedOut = /⟦(.*?)⟧⟦(.*?)⟧/g;
export const withFormulas = (markdown: string): string => markdown.replaceAll(workedOut, '{{$1}}');
const withValues = (markdown: string): string => markdown.replaceAll(workedOut, '$2');

export const plainText = (markdown: string): string => withValues(markdown).replaceAll(/\[\^\d+\]|\*\*/g, '');
