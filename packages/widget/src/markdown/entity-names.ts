// The browser's own table is reached only by parsing HTML, and a full copy outweighs the whole widget. These are
// the names met in prose, each followed by its character. Any other stays as it was written.
const named =
  "apos' ensp\u2002 emsp\u2003 thinsp\u2009 shy\xad copy© reg® trade™ ndash– " +
  'hellip… lsquo‘ rsquo’ ldquo“ rdquo” laquo« raquo» bull• middot· deg° plusmn± times× divide÷ minus− le≤ ge≥ ' +
  'ne≠ asymp≈ infin∞ larr← rarr→ uarr↑ darr↓ harr↔ rArr⇒ euro€ pound£ yen¥ cent¢ sect§ para¶ microµ sup2² ' +
  'sup3³ frac12½ frac14¼ frac34¾ szligß check✓ DeltaΔ alphaα betaβ piπ vert|';
const characters = new Map(named.split(' ').map((entry) => [entry.slice(0, -1), entry.slice(-1)]));

const accents = new Map(
  Object.entries({
    grave: 0x300,
    acute: 0x301,
    circ: 0x302,
    tilde: 0x303,
    uml: 0x308,
    ring: 0x30a,
    cedil: 0x327,
  }),
);

export function namedEntity(name: string): string | undefined {
  const accent = accents.get(name.slice(1));
  return accent ? (name[0] + String.fromCharCode(accent)).normalize() : characters.get(name);
}
