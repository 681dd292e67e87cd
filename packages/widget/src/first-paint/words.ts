/** The `notice` setting as text. Empty if it is off. */
export const noticeOf = (given: string, usual: string): string =>
  /^(true|on|)$/i.test(given) ? usual : /^(false|off|no|none)$/i.test(given) ? '' : given;

const rightToLeft = /^(ar|ckb|dv|fa|he|ps|sd|ug|ur|yi)\b/i;

/** A page that sets the direction knows best. Otherwise it is the language's. */
export const directionOf = (element: HTMLElement, locale: string): string =>
  element.dir ? '' : rightToLeft.test(locale) ? 'rtl' : element.lang ? 'ltr' : '';

/** The translation for a language tag. Chinese goes by its script, which a region implies. */
export const translationOf = (lang: string): string =>
  /^zh.(hant|tw|hk|mo)/i.test(lang) ? 'zh-Hant' : lang.toLowerCase().replace(/[-_].*/, '');
