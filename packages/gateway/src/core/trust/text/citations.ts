export interface Citation {
  start: number;
  cite: number;
}

export const CITATION = /(?<!\\)\[\^(\d{1,9})\]/g;

export function findCitations(text: string): Citation[] {
  return Array.from(text.matchAll(CITATION), (match) => ({ start: match.index, cite: Number(match[1]) }));
}
