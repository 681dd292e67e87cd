// Korean joins particles and endings to a word, and spaces its compounds as the writer likes.
import { pairsOf, type Term } from './term.ts';

/** In jamo, since an ending may begin inside a syllable: 바꾸 + ㅂ니다 is 바꿉니다. */
const jamo = (list: string): string => list.trim().split(/\s+/).join('|').normalize('NFD');

const particles = jamo(`
  이 가 은 는 을 를 의 에 에서 에게 한테 께 로 으로 와 과 랑 이랑 도 만 부터 까지 보다 처럼 마다 이나 나 란 이란
  로서 로써 끼리 인가요 인데 인지 입니다 입니까 이에요 예요 이요 이고 이며 이면 이라고 라고 이라는`);
const endings = jamo(`
  다 고 기 게 지 며 면 서 요 죠 도 야 려면 려고 려는 려는데 면서 거나 도록 나요 는 는데 는데요 는지 던 지만 네요
  세요 십시오 습니다 습니까 \u11B8니다 \u11B8니까 \u11AB다 \u11AF까 \u11AF까요 \u11AF래요 \u11AF지 \u11AB가요
  \u11AB데 \u11AB지 을까요 은가요 은데 기가 기를 기는 기에 고싶어요 고싶은데`);
const links = jamo('으 어 아 었 았 었어 았어 었으 았으 \u11BB \u11BB어 \u11BB으 겠');
/** These make a verb of a noun: 삭제하다, 삭제되다. */
const makers = jamo('하 해 했 하여 하였 되 돼 됐 시키 시켜 받');

const ofNoun = new RegExp(`(?:${jamo('들')})?(?:${particles})(?:${jamo('는 도 만 의')})?$`);
const ofVerb = new RegExp(`(?:${links})?(?:${endings})$`);
const ofNounVerb = new RegExp(
  `(?<=....)(?:${makers})(?:${jamo('주 줘')})?(?:${links})?(?:${endings}|[\u11AB\u11AF\u11B7])?$`,
);

/** 바꿔, 바꾼 and 바꿀 become 바꾸, 만들 becomes 만드, and 골라 becomes 고르. */
const uncontracted = (stem: string): string =>
  stem
    .replace(/[\u11AB\u11AF\u11BB]$/, '')
    .replace(/\u11AF\u1105[\u1161\u1165]$/, '\u1105\u1173')
    .replace(/\u116F$/, '\u116E')
    .replace(/\u116A$/, '\u1169')
    .replace(/\u1167$/, '\u1175');

/** Without a dictionary, 높이 may be "height" or 높 with a particle, so a word's first term has each reading. */
export function koreanTerms(word: string): Term[] {
  const letters = word.normalize('NFD');
  const without = (ending: RegExp): string => letters.replace(ending, '').normalize() || word;
  const [noun, verb, nounVerb] = [without(ofNoun), without(ofVerb), without(ofNounVerb)];
  const stem = nounVerb === word ? (noun.length <= verb.length ? noun : verb) : nounVerb;
  const [first = [], ...rest] = pairsOf(stem);
  const readings = [...first, word.slice(0, 2)];
  if (nounVerb === word && verb.length <= 2 && (verb !== word || (word.length === 2 && noun === word)))
    readings.push(uncontracted(verb.normalize('NFD')).normalize());
  return [[...new Set(readings)], ...rest];
}
