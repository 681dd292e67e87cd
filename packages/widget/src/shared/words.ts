/** Strings by language, for code that runs before a translation has arrived. */
export type Words<Key extends string> = { en: Record<Key, string> } & Record<
  string,
  Partial<Record<Key, string>>
>;

/** What the loader says. Of the other languages it has room only for the names of its controls. */
export const firstWords = {
  en: {
    'shell.heading': 'Assistant',
    'composer.label': 'Message',
    'composer.send': 'Send',
    'composer.placeholder': 'Ask anything…',
    'composer.notice': 'This is an AI. The conversation is stored.',
  },
  ko: { 'shell.heading': '어시스턴트', 'composer.label': '메시지', 'composer.send': '보내기' },
  ja: { 'shell.heading': 'アシスタント', 'composer.label': 'メッセージ', 'composer.send': '送信' },
  ar: { 'shell.heading': 'المساعد', 'composer.label': 'الرسالة', 'composer.send': 'إرسال' },
};

/** The `notice` setting as text. Empty if it is off. */
export const noticeOf = (given: string, usual: string): string =>
  /^(true|on|)$/i.test(given) ? usual : /^(false|off|no|none)$/i.test(given) ? '' : given;

/** A page that sets the direction knows best. Otherwise it is the language's, where we know the language. */
export const directionOf = (element: HTMLElement, locale: string): string =>
  element.dir ? '' : /^ar\b/i.test(locale) ? 'rtl' : /^(en|ko|ja)/i.test(element.lang) ? 'ltr' : '';
