/** A provider's or a model's words must not steer the terminal. */
export const plain = (text: string): string => text.replace(/\p{Cc}+/gu, ' ');
