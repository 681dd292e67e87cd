import type { MessageKey, Stem, Translate } from './translate.ts';

export type Translator<Own> = (
  key: Stem<keyof Own & string>,
  values?: Record<string, string | number>,
) => string;

/**
 * Translates the strings that come with a view that is loaded on demand. `t` answers a key that it lacks with
 * the key itself, placeholders filled, so it also formats the English text.
 */
export function translator<Own extends Record<string, string>>(t: Translate, english: Own): Translator<Own> {
  return (key, values) => {
    const text = t(key as MessageKey, values);
    const own = english[key] ?? english[`${key}.${values?.count === 1 ? 'one' : 'other'}`];
    return text === key ? t(own as MessageKey, values) : text;
  };
}
