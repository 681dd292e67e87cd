import type { Mark } from '@agent-run/protocol';

export interface MarkdownOptions {
  /** More text may follow, so syntax that is half written at the end is held back. */
  streaming: boolean;
  /** UTF-16 ranges of the text. One without an `index` is unproven; one with it is a proven figure, or a citation with a page. */
  marks?: (Mark & { index?: number })[];
  /** Images load from these origins only. */
  imageOrigins?: string[];
  /** Renders the citation `[^n]`, as anything that Lit can render. */
  cite(n: number, index: number): unknown;
  labels: { copy: string; copied: string; untraced: string; table: string; image: string };
}
