// Which of an answer's numbers claim something, and what the words around them say.
import type { Amount } from './amounts.ts';

export const SMALL_COUNT = 12;

const ID_BEFORE =
  /(?:[a-z_#№§第제]|[a-z][-_/]|(?:\b(?:no\.|id|sku|version|v\.|port|http|status|error|code|zip|ext\.|iso|rfc|ending(?: in)?)|번호는?|코드|버전|番号|رقم):? ?)$/i;
const RANK_BEFORE =
  /(?:\b(?:order|invoice|ticket|issue|case|room|gate|flight|step|page|line|section|chapter|article|note|week|day|top|bottom|last|past|next|previous|first|per)|상위|하위|최근|지난|향후|上位|下位|過去|直近|آخر|أفضل) ?$/i;
const ID_AFTER =
  /^(?:번|호|위|층|주차|년|年|番|号|位|階|일(?:까지|부터|에|자)|[시時](?![간間])|st\b|nd\b|rd\b|th\b|p\b|[A-Z]{2}\b(?<![KMGT]B)|-(?:day|week|month|year|hour|minute|inch)| ?[ap]m\b)/;
const NAMING_HEADER = /^\W*(?:#|no\.?|.*\bid|rank|year|sku|code|order|순위|번호|연도|順位|番号)\W*$/i;

/** Dates, ids, ranks and small counts are no claims. */
export function isClaim(amount: Amount, text: string, header = ''): boolean {
  const { start, end, value, step, unit, sign } = amount;
  const [before, written, after] = [
    // "Order **1042**" is an id in bold too.
    text.slice(Math.max(0, start - 24), start).replace(/(?<= )\*+$/, ''),
    text.slice(start, end),
    text.slice(end, end + 16),
  ];
  if (unit)
    return unit !== '%' || !(/^ (?:confidence|CI\b)/.test(after) || /\b(?:top|bottom) $/i.test(before));
  // No id or rank is written in groups of three.
  if (/\d,\d{3}/.test(written)) return true;
  if (/^0\d|^(?:19|20)\d\d$/.test(written) || (!sign && ID_BEFORE.test(before)) || ID_AFTER.test(after))
    return false;
  // A day of the month, unless it is a length of time.
  if (value <= 31 && /^[일日](?![간間分치]| ?(?:이내|동안|안에|以内))/.test(after)) return false;
  // The number of a list item or a heading.
  if (/(?:^|\n)[\s>]*$/.test(before) && /^[.)](?: |$)/.test(after) && step === 1) return false;
  if (/(?:^|\n)#+ $/.test(before) || NAMING_HEADER.test(header)) return false;
  return step !== 1 || (value > SMALL_COUNT && !RANK_BEFORE.test(before));
}

const ADVICE_TITLE =
  /\b(?:recommend\w*|suggest\w*|next steps?|actions?|ideas|proposals?)\W*$|권장|제안|추천|다음 단계|提案|推奨|次のステップ|توصيات|اقتراح/i;
const PROPOSES =
  /\b(?:suggest|recommend|propose|consider|try|aim (?:for|at)|should|(?:I|we)(?:['’]d| would)|(?:you|we) (?:could|might)|(?:shall|can) I|me to|how about|if(?=[^,]*$)|assum(?:e|ing)|suppose|e\.g)\b|^\W*(?:add|allocate|cut|increase|lower|move|offer|raise|reduce|reorder|restock|run|set|test)\b|أقترح|أنصح|أوصي|نقترح|جرّ?ب|يمكنك/gi;
const REPORTS =
  /\b(?:which|since|because|as|given|but|from|current\w*|is|are|was|were|has|have|had|fell|rose|grew|lost|made|sold)\b|\bthe $|لأن|بلغ/i;
const SETS =
  /\b(?:rais|lower|cut|reduc|increas|mov|set|pricing|price it|cap|allocat|budget|spend|offer|test)(?:e|t?ing|ping)?\b|올[리려]|내[리려]|낮[추춰]|인[상하]|조정|설정|[上下]げ|設定|رفع|خفض/i;
/** Korean and Japanese put the verb last. */
const PROPOSES_AFTER =
  /세요|[합봅]시다|권[장합해]|추천|제안|검토|고려|좋겠|어떨|[할볼]까요|[하다]면|ましょう|おすすめ|お勧め|提案|検討|てみて|いかが|すれば/;
const REPORTS_AFTER = /[했였었았됐졌]|므로|니까|때문|입니다|이며|이고|ました|でした|ため|ので|です/;

/** Whether the writer chose this amount, as advice or as an assumption. It must be round, and the closest verb must propose. */
export function isProposal(
  { value, step, sign, unit }: Amount,
  before: string,
  after: string,
  isCited: boolean,
  title: string,
): boolean {
  if (sign < 0 || !/^\d\d?5?0*$|99$/.test(String(Math.round(value / step)))) return false;
  // "I recommend the Kettle at $49.99" states a price. So does cited money, unless something is to be moved to it.
  const statesPrice = isCited || /(?:\b(?:at|for|only|just) |[(—–] ?)\**$/.test(before);
  if (unit && unit !== '%' && statesPrice && !SETS.test(before + after)) return false;
  const proposes = after.search(PROPOSES_AFTER);
  if (proposes >= 0) return !REPORTS_AFTER.test(after.slice(0, proposes));
  if (/\ban? $/i.test(before) && /^[^,.;]{0,40}\b(?:would|could|might)\b/.test(after)) return true;
  const verb = [...before.matchAll(PROPOSES)].at(-1);
  if (verb) return !REPORTS.test(before.slice(verb.index).replace(/\bfrom \S+ to $/, ''));
  return !isCited && ADVICE_TITLE.test(title) && !REPORTS.test(before) && !REPORTS_AFTER.test(after);
}

export const isHedged = (before: string, after: string): boolean =>
  /(?:\b(?:about|around|roughly|approx\w*\.?|nearly|almost|some|over|under)|[~≈약約]|およそ|حوالي|نحو|قرابة)[\s*]*$/i.test(
    before,
  ) || /^\S{0,3} ?(?:정도|가량|ほど|程度|前後|تقريب)/.test(after);

/** Whether the amount is given as the user's own, or as a bound, and so not as what a result says. */
export const isGiven = (before: string, after: string): boolean =>
  /\b(?:your?|over|under|above|below|than|least|most|within|exceed\w*|budget|not)\b[^,]{0,24}$|(?:ميزاني|أكثر من|أقل من|تتجاوز|فوق)[^,]{0,16}$|(?:예산|予算)/i.test(
    before,
  ) || /^\S{0,3} ?(?:이[상하내]|미만|초과|넘|예산|아니|以[上下内]|未満|超|ではな)/.test(after);

const SAYS_BEFORE =
  /(?:\b(?:(up|rose|grew|increased?|gained|climbed)|down|fell|dropped|declined?|decreased?|shrank)(?: by| of)?|(?:(ارتفع|زاد|ارتفاع|زيادة)|انخفض|تراجع|انخفاض)\S* (?:بنسبة|قدره))[\s*$€£¥₩₹]*$/i;
const SAYS_AFTER =
  /^[\s*%]*(?:(increase|rise|growth|higher|more|증가|상승|늘|の?増|上昇)|decrease|drop|decline|lower|less|감소|하락|줄|の?減|下落)/;

/** 1 if the words next to an amount say that it is a rise, -1 for a fall, and otherwise 0. */
export function directionOf(before: string, after: string): number {
  const said = SAYS_BEFORE.exec(before.slice(-40)) ?? SAYS_AFTER.exec(after);
  return said ? (said[1] || said[2] ? 1 : -1) : 0;
}

/** "Apart from North" names a row in order to speak of the others. */
export const EXCLUDES =
  /\b(?:exclud\w+|except|without|other than|apart from|besides|rest|remaining)\b|제외|나머지|以外|除[くい]|残り|باستثناء|بقية/i;

/** "Compared with November", or ", which opened in November", names a period that the figure is not from. */
export const COMPARED =
  /(?:\b(?:compared (?:with|to)|than|versus|vs\.?|against|unlike|ahead of|behind|after|since|(?:up|down) from|(?<=, )(?:which|including))|مقارنة) [^,|]*|\S+(?: \S+)? ?(?:대비|보다|에 비해)|[^、，|]{1,12}(?:比|より)/gi;

/** What stands between a subject and its value. */
export const LINKS_SUBJECT = /(?:\b(?:is|are|was|were|totall?ed|came to|stood at)|[:은는は]|بلغت?)[\s*]*$/;

export const SUMS_UP =
  /\b(?:total|overall|all|across|combined|average)\b|전체|총|합계|평균|合計|全|平均|إجمالي|جميع|متوسط/i;

/** What may lie on either side of zero, so that its sign is part of its value. A payment or a cost is stored with either. */
export const SIGNED =
  /\b(?:balance|profit|income|earnings|ebit\w*|eps|margin|net|equity|cash flow|pnl|roi|temp(?:erature)?|change|growth|delta|variance)s?\b|잔[액고]|이익|손익|기온|증감|성장|残高|利益|損益|気温|増減|成長|رصيد|ربح|أرباح|صافي|حرارة|نمو|تغير/i;

/** Words that may stand for a minus sign, in each of the widget's languages: without one a right figure is marked. */
export const NEGATIVE =
  /\b(?:minus|negative|below|under|behind|down\w*|less|lower|fewer|worse|off|red|los[est]\w*|losing|ow(?:e[sd]?|ing)|due|debts?|overdra\w+|deficits?|short\w*|f[ae]ll\w*|drop\w*|declin\w+|decreas\w+|reduc\w+|shr[aiu]nk\w*|dip\w*|sli[dp]\w*|s[au]nk|slump\w*|plung\w+|eas(?:ed|ing)|contract(?:ed|ion)|weak\w+|miss\w*|cuts?|discount\w*|refund\w*|credit\w*|costs?|expenses?|fees?|tax(?:es)?|charge\w*|paid|pay\w*|spen[dt]\w*|used|outflows?|withdr\w+)\b|[▼▽▲△↓📉🔻]|마이너스|적자|손실|영하|감소|하락|줄|떨어|내[렸린려]|부족|미달|초과|할인|환불|비용|マイナス|赤字|損失|氷点下|零下|減少|[^増]減|下[落がげ回]|低下|落ち|不足|割引|返金|費用|سالب|ناقص|خسا[رئ]|خسر|عجز|مدين|مكشوف|تحت|[ان]خف[اض]|تراجع|هب[وط]|خصم|verlust|rückg|zurück|gesunken|\bfiel|weniger|überzog|schuld|pert[ed]|baiss|chut|recul|diminu|moins|découvert|n[ée]gati|pérdida|\bbaj[óao]|caída|\bcay[óe]|descen|disminu|menos|deud|perda|prejuízo|\bqueda|\bca[ií][ur]|devedor|[亏虧负負跌降欠]|减少|下滑|透支/iu;

/** "Not yet paid" and "the month before" name one row in order to speak of another. */
export const INDIRECT =
  /\b(?:not|no longer|never|yet|await\w*|to be|previous\w*|prior|preceding|earlier|before|ago|last|next|following|later|others?|outside)\b|n['’]t\b|않|아[니닌직]|전[월년달주]|지난|작년|이전|다음|ない|ません|未|前[月年週]|[先翌][月週]|[昨翌]年|غير|(?<!\p{L})لم |السابق|الماضي|قبل/iu;
