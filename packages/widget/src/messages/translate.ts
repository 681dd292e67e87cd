import { translationOf } from '../first-paint/index.ts';
import { firstPaintMessages } from './english/first-paint.ts';
import { runMessages } from './english/run.ts';
import { shellMessages } from './english/shell.ts';

const english = { ...firstPaintMessages, ...runMessages, ...shellMessages };

export type Stem<Key> = Key extends `${infer Name}.${'one' | 'other'}` ? Name : Key;

/** A string with plural forms is stored as `key.one`, `key.other` and so on, and asked for as `key`. */
export type MessageKey = Stem<keyof typeof english>;

/** Replacements by key. They may add plural forms, and `error.CODE` for any code of the gateway's. */
export type Messages = Readonly<Record<string, string | undefined>>;

export interface Translate {
  /** Fills each `{name}` from `values`. Numbers are formatted, and `count` picks the plural form. */
  (key: MessageKey, values?: Record<string, string | number>): string;
  /** The sentence for a fault or a problem. One without a `code` is a tool's own, and stays as it is. */
  fault(fault: { code?: string; kind?: string; message: string; outcomeUnknown?: boolean }): string;
  /** A span of time, such as "0.4s" or "2m 5s". */
  duration(ms: number): string;
  /** A tag that `Intl` accepts. */
  locale: string;
}

function validLocale(lang: string): string {
  try {
    return Intl.getCanonicalLocales(lang.trim().replaceAll('_', '-'))[0] ?? 'en';
  } catch {
    return 'en';
  }
}

const translations = import.meta.glob<{ default: Messages }>('./translations/*.ts');

/** Nothing to wait for in English. A language that is not built in, or does not arrive, leaves English. */
export function loadTranslation(lang: string): Promise<Messages | undefined> | undefined {
  return translations[`./translations/${translationOf(validLocale(lang))}.ts`]?.().then(
    (module) => module.default,
    () => undefined,
  );
}

/** The page's own `messages` outrank the translation, which outranks English. */
export function createTranslate(lang = 'en', messages: Messages = {}, translation: Messages = {}): Translate {
  const locale = validLocale(lang);
  const defaults: Messages = english;
  const rules: Record<string, Intl.PluralRules> = {};
  const formats = new Map<string | undefined, Intl.NumberFormat>();

  function number(value: number, unit?: string): string {
    // The first formatter takes 10 ms to make, and a small figure in English needs none.
    if (/^en(-US)? \d{1,3}(\.\d)?$/.test(`${locale} ${value}`)) return value + (unit?.[0] ?? '');
    const format =
      formats.get(unit) ??
      new Intl.NumberFormat(locale, unit ? { style: 'unit', unit, unitDisplay: 'narrow' } : {});
    formats.set(unit, format);
    return format.format(value);
  }

  function translate(key: string, values: Record<string, string | number> = {}): string {
    const form = (tag: string): string =>
      'count' in values ? (rules[tag] ??= new Intl.PluralRules(tag)).select(Number(values.count)) : 'other';
    const find = (strings: Messages, tag = locale): string | undefined =>
      strings[key] ?? strings[`${key}.${form(tag)}`] ?? strings[`${key}.other`];
    const text = find(messages) ?? find(translation) ?? find(defaults, 'en') ?? key;
    return text.replace(/\{(\w+)\}/g, (placeholder, name: string) => {
      const value = values[name] ?? placeholder;
      return typeof value === 'number' ? number(value) : value;
    });
  }

  const fault: Translate['fault'] = (given) => {
    const { code, kind, message } = given;
    // A problem is in the user's words already.
    if ('intent' in given) return message;
    const [byCode, byKind] = [`error.${code}`, `error.${kind}`];
    // The gateway's English sentence says more than our English sentence for its whole kind.
    const known =
      code &&
      (messages[byCode] ??
        translation[byCode] ??
        messages[byKind] ??
        translation[byKind] ??
        defaults[byCode]);
    // The sentence that is being replaced warned of this too.
    if (known && given.outcomeUnknown) return `${known} ${translate('error.outcome_unknown')}`;
    return known || message || translate('answer.failed');
  };

  function duration(ms: number): string {
    const seconds = Math.round(ms / 1000);
    if (ms < 9950) return number(Math.max(0, Math.round(ms / 100) / 10), 'second');
    if (seconds < 60) return number(seconds, 'second');
    const minutes = Math.floor(seconds / 60);
    return minutes < 60
      ? `${number(minutes, 'minute')} ${number(seconds % 60, 'second')}`
      : `${number(Math.floor(minutes / 60), 'hour')} ${number(minutes % 60, 'minute')}`;
  }

  return Object.assign(translate, { fault, duration, locale });
}
