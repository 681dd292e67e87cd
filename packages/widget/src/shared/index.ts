import { glyph, make } from './dom.ts';
import { belongsToIme } from './enter-to-send.ts';
import { createField } from './field.ts';
import { quietKeys } from './quiet-keys.ts';
import { fieldStyles, firstStyles } from './styles.ts';
import { directionOf, firstWords, noticeOf } from './words.ts';

/**
 * What the loader has, and the chunks borrow from it rather than load again. They import from this folder as from
 * any other, and the build does the rest: see `plugins/borrow.ts`.
 */
export const shared = {
  glyph,
  make,
  belongsToIme,
  createField,
  quietKeys,
  fieldStyles,
  firstStyles,
  directionOf,
  firstWords,
  noticeOf,
};
