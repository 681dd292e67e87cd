type Languages = Record<string, Record<string, string | undefined> | undefined>;

/** Filled in by the build, from the files in `translations/`. */
declare const LANGUAGES: Languages | undefined;

/** The built-in languages besides English, each with the few strings that the loader needs. Empty without a build. */
export const languages: Languages = typeof LANGUAGES === 'undefined' ? {} : LANGUAGES;
