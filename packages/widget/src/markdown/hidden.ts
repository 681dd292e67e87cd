// Characters that are not Markdown, such as the `*` of `3*12`, are hidden from the lexers as private-use characters.
// Lengths stay as they are, so offsets into the text still hold.

/** Hides ASCII signs and white space. */
export const hide = (text: string, base = 0xee00): string =>
  text.replace(/[^a-z\d\x80-\uffff]/gi, (sign) => String.fromCharCode(base + sign.charCodeAt(0)));

const hidden = /[\uee00-\ueeff]/g;

export const reveal = (text: string): string =>
  text.replace(hidden, (sign) => String.fromCharCode(sign.charCodeAt(0) % 128));

/** For text that has such characters of its own, which `reveal` would turn into others. */
export const withoutHidden = (text: string): string => text.replace(hidden, '\ufffd');
