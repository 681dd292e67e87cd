import type { User } from '../../../core/config/types.ts';
import { head } from '../../../core/util/json.ts';
import { clean } from '../extract/text.ts';

/** A search is a few words. Whatever is longer is more likely someone's story. */
const mostChars = 100;
const mark = '…';

const personal = [
  // Mail and web addresses, and handles.
  /[!-~À-ɏ]+ ?(?:[[(]at[\])]|@) ?[!-~À-ɏ]+|[\p{L}\p{N}._-]*@(?![\w-]+\.)\S+|\S+ at \S+ dot \S+|(?:https?:\/\/|www\.)\S+|@\S+/giu,
  // Street addresses, and postcodes with letters.
  /\b\d+\w? (?:\p{L}+ ){1,3}(?:street|st|road|rd|avenue|ave|lane|drive|way|boulevard)\b|\p{L}+(?:straße|strasse|weg|platz) \d+\w?|\b[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}\b/giu,
  // Numbers of phones, cards, orders and accounts, and dates, in any script's digits.
  /[#+(\w-]*\p{Nd}(?:[ ()./-]{0,2}\p{Nd}){4,}[\w-]*/gu,
  /#\w*\d\w*|\b[A-Z]{1,4}-\d+\b|\b(?=(?:[a-zA-Z_-]*\d){2})(?=[\d_-]*[a-zA-Z])[\w-]{8,}/g,
  /(?<=\b(?:order|invoice|account|ticket|booking|customer|pin)(?: number| no\.?| id| is)?:? )\d\d\S*|(?<=\bpassword(?: is|:) )\S+/gi,
  // Names, where the words around them give them away.
  /(?<=\b(?:name is|name's|named|ich heiße|je m'appelle|me llamo) |اسمي |이름은 )\p{L}+(?: \p{L}+)?/giu,
  /(?<=\b(?:I am|I'm|[Tt]his is|Mrs?\.?|Ms\.?|Dr\.?) )\p{Lu}\p{L}+(?: \p{Lu}\p{L}+){0,2}|\p{sc=Han}{1,6}(?=と申します)/gu,
];

/** A query without what could tell who asked it. */
export function masked(query: string, { id, claims }: User): string {
  let text = clean(query).normalize('NFKC').replace(/\s+/g, ' ');
  for (const pattern of personal) text = text.replace(pattern, mark);
  const names = Object.entries(claims).flatMap(([key, value]) =>
    /name/i.test(key) && typeof value === 'string' ? value : [],
  );
  const own = new Set([id, ...names].flatMap((name) => name.toLowerCase().split(' ')));
  text = text.replace(/[\p{L}\p{M}\p{N}_-]+/gu, (word) => (own.has(word.toLowerCase()) ? mark : word));
  return head(text.replace(/…(?: …)+/g, mark), mostChars);
}
