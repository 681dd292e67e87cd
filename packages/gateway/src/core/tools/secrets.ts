// Keeps the passwords and keys that a query happens to return away from the browser, the model and the stored log.
import type { Tool } from '../config/types.ts';
import { isRecord } from '../util/json.ts';
import { atOnce, writeInSlices, type Work } from '../util/slices.ts';

export const mask = '[masked secret]';

/** How the name of a secret ends, in lower case and with "_" between its words. */
const secretName = new RegExp(
  `(^|_)(${[
    '(password|passwd|passphrase|secret)s?(_?(hash|digest|salt|enc|encrypted|key|key_base|value|token|confirmation))?',
    '(pass|pw|pwd|pin|key|token)_?(hash|digest)',
    '(user|db|smtp)_(pass|pwd)',
    '(api|private|access|signing|encryption|master|session|activation|auth)_?keys?',
    '(api|access|refresh|auth|oauth|id|session|bearer|reset|remember|bot|security)_?tokens?',
    '(recovery|backup)_codes?',
    'set_cookie|cvv2?|cvc',
  ].join('|')})$`,
);
/** Also the name of a coin, a word or a page's cursor, so the value must look random. */
const tokenName = /^((github|gh|gitlab|slack|npm|hf)_)?token$/;
const isRandom = (text: string): boolean => /^(?!0x)(?=.*\d)[\w.+/=~-]{20,}$/.test(text);

/** As SQLite, MySQL and settings files write a flag or no value. */
const flag = /^([01]|true|false|yes|no|on|off|null|none|required|optional|enabled|disabled)?$/i;
/** Secrets that can be a few digits. Under other names, such as "Forgot password" or "Victoria's Secret", those are a count or an amount. */
const numericSecret =
  /(^|_)(cvv2?|cvc|codes)$|(?<!(forgot|forgotten|reset|change|lost|wrong|invalid|bad|weak|expired|no|with)_(my_)?)(password|passwd|pass|pwd)$/;
const figure = /^[-+\p{Sc}]?(\d{1,3}(,\d{3})+|\d{1,7})(\.\d+)?[%.]?$/u;

/** What is a secret wherever it stands. */
const secretText = new RegExp(
  [
    String.raw`-----BEGIN [A-Z ]{0,20}PRIVATE KEY[\s\S]*?(?:-----END [A-Z ]{0,40}-----|$)`,
    // bcrypt, Argon2, scrypt, crypt(3), phpass and Django.
    String.raw`\$(?:2[abxy]?\$\d\d|scrypt|[156y]|P)\$[\w./+=$]{20,}|\$argon2(?:id?|d)\$[\w/+=,$]{20,}`,
    String.raw`\bpbkdf2_sha\d+\$[\w./+=$]{20,}`,
    // The password in a URL, and the credentials in a header.
    String.raw`(?<=:\/\/[^\s:/@]{0,64}:)(?!\d{1,5}[?#,;|])[^\s/@"]{1,256}(?=@)`,
    String.raw`(?<=\bBearer )(?=[\w.~+/=-]{0,64}\d)[\w.~+/=-]{20,}`,
    // JWTs, and the keys of OpenAI, Anthropic, Stripe, GitHub, GitLab, Slack, Shopify, AWS and Google.
    String.raw`(?<![\w-])(?:eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16,}|sk-(?=[\w-]{0,64}[A-Z])[\w-]{32,}|sk-[a-z\d]{32,}|[sr]k_(?:live|test)_\w{16,}|whsec_\w{24,}|gh[pousr]_\w{36,}|github_pat_\w{40,}|glpat-[\w-]{20,}|xox[abeprs]-[\w-]{20,}|shp(?:at|ss|ca)_\w{32}|A[KS]IA[A-Z\d]{16}\b|AIza[\w-]{35})`,
  ].join('|'),
  'g',
);

/** `NAME=value` and `"name": "value"` within a text, as in an environment file, a URL's query or JSON. */
const assignment =
  /(?<![\w-])(?=[\w-]{0,64}?(?:pass|secret|key|token|hash))([\w-]{1,64})(["']? ?[:=] ?["']|=|: (?=\S{0,64}\d))((?<=["'])[^"'\n]+|[^\s"'&;,]+)/gi;

/** A text without any of these needs no closer look. */
const hint =
  /pass|pw|secret|key|token|hash|digest|_?codes?"|cookie|cv[vc]|\$\w{1,8}\$|:\/\/[^/"]{0,320}@|bearer|eyJ|sk-|[sr]k_|whsec_|gh[pousr]_|github_pat|glpat|xox|shp|A[KS]IA|AIza/i;

const wordsOf = (name: string): string =>
  name
    .slice(-64)
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[\s.-]+/g, '_')
    .toLowerCase();

type Kind = 'secret' | 'numeric' | 'token' | 'plain';

function kindOf(name: string): Kind {
  const words = wordsOf(name);
  if (secretName.test(words)) return numericSecret.test(words) ? 'numeric' : 'secret';
  return tokenName.test(words) ? 'token' : 'plain';
}

const textSlice = 100_000;
/** More than `hint` can match. */
const overlap = 400;
const longList = 100;

function* hasHint(json: string): Work<boolean> {
  for (let at = 0; at < json.length; at += textSlice) {
    if (hint.test(json.slice(at, at + textSlice + overlap))) return true;
    yield;
  }
  return false;
}

/** A value as JSON, and as that JSON reads back. */
export interface Written {
  json: string;
  plain: unknown;
}

export const maskSecrets = (json: string, tool: Pick<Tool, 'reveal'>): string =>
  atOnce(masked({ json, plain: JSON.parse(json) }, tool)).json;

/** A result with each secret replaced. Flags, counts, empty values and the result's shape stay. */
export function* masked(result: Written, { reveal = [] }: Pick<Tool, 'reveal'>): Work<Written> {
  if (reveal === true || !(yield* hasHint(result.json))) return result;
  const revealed = new Set(reveal || []);
  const kinds = new Map<string, Kind>();

  function isSecret(name: string, value: string): boolean {
    if (!kinds.has(name)) kinds.set(name, kindOf(name));
    const kind = kinds.get(name);
    if (kind === 'plain' || flag.test(value)) return false;
    if (kind === 'token') return isRandom(value);
    return !figure.test(value) || (kind === 'numeric' && value.length >= 3);
  }

  const inText = (text: string): string =>
    text
      .replace(assignment, (whole, name: string, sign: string, value: string) => {
        // As in "Reset password: 120 tickets".
        const isCount = sign === ': ' && value.length < 4 && figure.test(value);
        return !revealed.has(name) && !isCount && isSecret(name, value) ? name + sign + mask : whole;
      })
      .replace(secretText, mask);

  /** Long lists are filled in afterwards, a row at a time. */
  const later: Work[] = [];
  function mapped(list: unknown[], each: (item: unknown) => unknown): unknown[] {
    if (list.length <= longList) return list.map(each);
    const copy: unknown[] = [];
    later.push(list.values().map((item) => void copy.push(each(item))) as Work);
    return copy;
  }

  /** `columns` names the cells of rows that are lists. */
  function walk(value: unknown, name: string, columns: unknown[] = []): unknown {
    if (revealed.has(name)) return value;
    if (typeof value === 'number') return isSecret(name, String(value)) ? mask : value;
    if (typeof value === 'string')
      return isSecret(name, value) ? mask : hint.test(value) ? inText(value) : value;
    if (Array.isArray(value)) {
      return mapped(value, (item) =>
        Array.isArray(item) && columns.length > 0
          ? item.map((cell, index) => walk(cell, nameOf(columns[index]) ?? name))
          : walk(item, name),
      );
    }
    if (!isRecord(value)) return value;
    const heads = [value.columns, value.fields, value.headers].find(Array.isArray);
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [
        key,
        // In a pair, `key` and `name` only say what the value is.
        walk(item, /^(value|hash)$/.test(key) ? (nameOf(value) ?? name) : key, heads),
      ]),
    );
  }
  const plain = walk(result.plain, '');
  for (const list of later) yield* list;
  return { plain, json: yield* writeInSlices(plain) };
}

const nameOf = (head: unknown): string | undefined =>
  (isRecord(head) ? [head.name, head.key] : [head]).find((name) => typeof name === 'string');
