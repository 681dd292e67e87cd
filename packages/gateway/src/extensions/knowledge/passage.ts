/** A section of a page, or a part of a long one. */
export interface Passage {
  /** The page's address. */
  url: string;
  /** The page's title. */
  title: string;
  /** The headings above it, outermost first, joined by " › ". Empty before the first. */
  heading: string;
  /** The fragment that leads to it, encoded and without "#". Empty where the page offers none. */
  anchor: string;
  text: string;
}

/** No passage's text is longer. */
export const passageChars = 1500;
