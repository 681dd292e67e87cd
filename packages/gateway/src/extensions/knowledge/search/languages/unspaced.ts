// Japanese and Chinese, which have no spaces between words.
import { pairsOf, type Term } from './term.ts';

/** Particles and endings. What they leave of a run of hiragana is a word that is written so, such as ふりがな. */
const grammar =
  /^[をにはがのでともへや]|(?:[しさ]?(?:たい|ない|ます|ません|ました|れる|せる)|する|して|した|でき|です|ください|について|どう|すれば|やって|あり|ある|いる|いい|こと|から|まで|この|その|どの|どこ|いつ|なぜ|を).*|[にはがのでともへか]+$/g;

/** Single characters too: 払 is all that 払う and 支払い share. */
export const hanTerms = (run: string): Term[] => [
  ...Array.from(run, (character) => [character]),
  ...(run.length > 1 ? pairsOf(run) : []),
];

export function hiraganaTerms(run: string): Term[] {
  const word = run.replace(grammar, '');
  return word.length > 1 ? pairsOf(word) : [];
}

/** As hiragana, and without the long vowel's mark, which サーバー and サーバ differ in. */
export const katakanaTerms = (run: string): Term[] =>
  pairsOf(
    run.replace(/ー+$/, '').replace(/[ァ-ヶ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) - 0x60)),
  );
