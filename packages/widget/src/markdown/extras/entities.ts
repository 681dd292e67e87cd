const common = new Map(Object.entries({ amp: '&', lt: '<', gt: '>', quot: '"', nbsp: '\xa0', mdash: '—' }));

/** `rare` looks up any other name. */
export function decodeEntities(text: string, rare: (name: string) => string | undefined): string {
  return text.replace(/&(#\d{1,7}|#x[\da-f]{1,6}|\w{2,8});/gi, (entity, name: string) => {
    if (name[0] === '#') {
      const code = Number(`0${name.slice(1)}`);
      return code && code < 0x110000 && code >> 11 !== 0x1b ? String.fromCodePoint(code) : '\ufffd';
    }
    return common.get(name) ?? rare(name) ?? entity;
  });
}
