/** Hebrew, Arabic, and the scripts between them in Unicode. */
export const rightToLeft = /[\u05d0-\u08ff]/;

/**
 * The `dir` of a text, by most of its words. `auto` goes by the first letter, which in Arabic is often that of a
 * brand. Right-to-left text takes in Latin words far more often than the reverse, so two words in five decide.
 */
export function textDirection(text: string): string {
  if (!rightToLeft.test(text)) return 'auto';
  const words = text.replace(/`[^`]*`|\]\(\S*/g, '').match(/\p{L}\S*/gu) ?? [];
  return words.filter((word) => rightToLeft.test(word)).length >= words.length * 0.4 ? 'rtl' : 'ltr';
}
