import type { Mark } from '@agent-run/protocol';

export interface MarkdownOptions {
  /** More text may follow, so syntax that is half written at the end is held back. */
  streaming: boolean;
  /** Untraced figures, as UTF-16 ranges of the text. */
  marks?: Mark[];
  /** Images load from these origins only. */
  imageOrigins?: string[];
  /** Renders the citation `[^n]`, as anything that Lit can render. */
  cite(n: number): unknown;
  labels: { copy: string; copied: string; untraced: string; table: string; image: string };
}
