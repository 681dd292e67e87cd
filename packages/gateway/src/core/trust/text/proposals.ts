import type { Amount } from './amounts.ts';
import type { Passage } from './passages.ts';

const ADVICE =
  /\b(?:recommend\w*|suggest\w*|next steps?|actions?|action (?:plan|items)|what (?:to do|I['’]d do)|ideas|options|proposal|proposed|targets?|goals?)\W*$|권장|권고|제안|추천|다음 단계|조치|대응|개선 ?방안|실행/i;

const PROPOSES =
  /\b(?:suggest(?:ed|ion)?|recommend(?:ed|ation)?|propose|consider|try(?:ing)?|aim(?:ing)? (?:for|at|to)|should|let['’]s|(?:I|we)(?:['’]d| would)|(?:you|we) (?:could|might|may)|(?:shall|can) I|me to|(?:how|what) about|worth \w+ing|if|assum(?:e|ing)|suppose|say|maybe|perhaps|e\.g|(?:good|reasonable|realistic|sensible) \w+ (?:is|would be))\b/gi;
const COMMANDS =
  /(?:^|[:;—,]|\b(?:and|or|then|so)\b)\s*(?:add|allocate|alert|bring|budget|bundle|buy|cap|check|cut|extend|flag|give|hold|increase|invest|keep|launch|limit|lower|move|offer|order|pause|plan|put|raise|reallocate|reduce|reorder|restock|restore|review|revisit|run|send|set|shift|start|target|test|trim|watch)\s+(?!(?:value|volume|count|size|rate|total|point|level|of)\b)/gi;
/** From here on a sentence reports again: "Restock Earbuds, which fell 45%". */
const REPORTS =
  /\b(?:which|since|because|as|given|but|from|current\w*|now|already|today|still|only|is|are|was|were|has|have|had|fell|rose|grew|lost|made|sold|spent|took|brought|drove|\w{3,}ed|they)\b|['’]s |[(:;—]|\b(?:up|down|the|its|their|this|that|your|our)\s*$/gi;
const SUPPOSED = /^[^,.;]{0,40}\b(?:would|could|might)\b/;

const KOREAN_PROPOSES =
  /세요|십시오|[합봅]시다|권[장합해고]|추천|제안|검토|고려|좋[겠습아을]|바랍|목표로|어떨|[할볼]까요|볼 만|볼 수|[해어아여]야|(?:올리|내리|늘리|줄이|낮추|높이|(?:할인|인상|인하|적용)하|다)면|가정/;
const KOREAN_REPORTS =
  /[했였었았됐졌렸쳤]|므로|니까|때문|입니다|이며|이고|(?:(?<![할확승원요])인|[한된진친]) |^\S{0,2}(?:에서|\))/;

const lastEnd = (pattern: RegExp, text: string): number =>
  Math.max(-1, ...Array.from(text.matchAll(pattern), (match) => match.index + match[0].trimEnd().length));

/** People propose 15%, 250 units or $74.99. A figure such as 1,284 was looked up or worked out. */
function isRound({ value, step, kind }: Amount): boolean {
  const digits = String(Math.round(value / step));
  return /^\d\d?5?0*$/.test(digits) || (kind === 'money' && /(?:9|9[05]|900)$/.test(digits));
}

/**
 * Whether the writer chose this amount, as advice or as an assumption, and does not report it. It must be
 * round, and the closest verb must propose. `amount` counts from the start of the passage.
 */
export function isProposed(amount: Amount, { text, citations, parents, earlier, cell }: Passage): boolean {
  if (!isRound(amount) || amount.sign < 0) return false;
  const [before, after] = [text.slice(0, amount.start), text.slice(amount.end)];
  const titles = cell ? [cell.header] : [...parents, ...earlier.filter((span) => /:\s*$/.test(span.text))];
  const advises =
    citations.length === 0 &&
    titles.some((title) => title.text.length < 80 && ADVICE.test(title.text)) &&
    !(cell && /target|goal/i.test(cell.header.text));
  if (/[가-힣]/.test(text)) {
    const [proposes, reports] = [after.search(KOREAN_PROPOSES), after.search(KOREAN_REPORTS)];
    if (/(?:현재|지금|기존)\S* $/.test(before)) return false;
    return reports < 0 ? proposes >= 0 || advises : proposes >= 0 && proposes <= reports;
  }
  if (/\b(?:an?|even|another|every|each)\s+$|^\s*\w+ing\b[^,;]*$/i.test(before) && SUPPOSED.test(after))
    return true;
  const proposes = Math.max(lastEnd(PROPOSES, before), lastEnd(COMMANDS, before));
  const reports = lastEnd(REPORTS, before);
  // "From $69 to $75" reports the first and goes on to propose the second.
  const goesOn =
    /\bfrom \S+ to $/.test(before) && lastEnd(REPORTS, before.replace(/from \S+ to $/, '')) <= proposes;
  if (proposes >= 0) return proposes >= reports || goesOn;
  return advises && lastEnd(REPORTS, text.replace(/^[^:]*:|\(.*/g, '')) < 0;
}
