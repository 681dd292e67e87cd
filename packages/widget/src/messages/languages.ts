import { translationOf } from '../first-paint/words.ts';
import type { Messages } from './translate.ts';

type Languages = Record<string, Messages | undefined>;

/** Filled in by the build, from the files in `translations/`. */
declare const LANGUAGES: Languages | undefined;

/** The built-in languages besides English, each with the few strings that this entry shows before the app is there. Empty without a build. */
export const languages: Languages = typeof LANGUAGES === 'undefined' ? {} : LANGUAGES;

export const earlyStrings = (lang: string): Messages | undefined => languages[translationOf(lang)];
