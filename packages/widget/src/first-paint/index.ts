// What both the loader and the app use. The app imports it from here and from no other file of this folder, since
// its build puts `from-loader.ts` in this file's place.
import { belongsToIme } from './enter-to-send.ts';
import { createField } from './field.ts';
import { quietKeys } from './quiet-keys.ts';
import { fieldStyles, firstStyles } from './styles.ts';
import { directionOf, noticeOf, translationOf } from './words.ts';

export type { Field } from './field.ts';
export {
  belongsToIme,
  createField,
  quietKeys,
  fieldStyles,
  firstStyles,
  directionOf,
  noticeOf,
  translationOf,
};

/** The same, for the loader to hand on. */
export const firstPaint = {
  belongsToIme,
  createField,
  quietKeys,
  fieldStyles,
  firstStyles,
  directionOf,
  noticeOf,
  translationOf,
};
