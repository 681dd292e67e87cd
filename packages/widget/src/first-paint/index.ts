// What both the loader and the app use. The app imports it from here and from no other file of this folder, since
// its build puts `from-loader.ts` in this file's place.
export { belongsToIme } from './enter-to-send.ts';
export { createField, type Field } from './field.ts';
export { quietKeys } from './quiet-keys.ts';
export { fieldStyles, firstStyles } from './styles.ts';
export { directionOf, noticeOf } from './words.ts';
