import { SPELLED } from './words.ts';

/** What the words around an amount say about it. */
export interface Cues {
  hedge: 'about' | 'over' | 'under' | undefined;
  /** 1 for a rise, -1 for a fall, 0 when the words say neither or both. */
  direction: number;
  change: boolean;
  /** It is where a change starts or ends, and not the change: "rose to 45%". */
  level: boolean;
  share: boolean;
  /** It is a share of a change, and no change itself: "70% of the drop". */
  ofChange: boolean;
  total: boolean;
  average: boolean;
  extreme: boolean;
  /** The words speak of what is left, needed or would be. */
  result: boolean;
  /** It is what something is compared with, whose period may go unnamed: "down from $120". */
  baseline: boolean;
  /** It belongs to something else than was named before: "the rest", "the next one". */
  other: boolean;
  /** The N of "the top N". */
  top: number | undefined;
}

const ABOUT =
  /(?:\b(?:about|around|roughly|approx\S{0,7}|nearly|almost|close to|some|an estimated)|[~≈약]|대략|거의)\s*$/i;
const ABOUT_AFTER = /^\S{0,2}?\s?(?:가량|정도|안팎|내외|쯤|수준|선|꼴|가까|에 가까|or so)/;
const OVER = /(?:\b(?:over|above|more than|at least|exceed\w{0,3}|topp\w{2,3}|north of)|[>≥])\s*$/i;
const OVER_AFTER = /^(?:\+|여|대|(?: \w+)? or (?:more|above))|^\S{0,2}?\s?(?:이상|넘|초과|남짓|웃)/;
const UNDER = /(?:\b(?:under|below|less than|fewer than|at most|shy of|within)|[<≤])\s*$/i;
const UNDER_AFTER = /^(?: \w+)? or (?:less|fewer|below)|^\S{0,2}?\s?(?:미만|이하|이내|밑|못 미)/;

const UP =
  /\b(?:up(?! to)|r[io]s(?:e|es|en|ing)|gr[eo]w(?:n|s|ing)?|increas\w+|gain\w*|jump\w*|climb\w*|surg\w+|higher|more(?! than\s*$)|above(?!\s*$))\b|[▲↑]|증가|상승|늘|올랐|오른|올라|인상|높|많/i;
const DOWN =
  /\b(?:down|f[ae]ll\w*|drop\w*|declin\w+|decreas\w+|dip\w*|sli[dp]\w*|shr[aui]nk|lower|less(?! than\s*$)|fewer|below(?!\s*$)|cheaper|reduc\w+|losing)\b|[▼↓]|감소|하락|줄[었어고]|떨어|내[렸린려]|인하|낮|적[습었은게]|저렴|급감/i;
const CHANGE =
  /\b(?:chang\w+|growth|improv\w+|faster|slower|vs|than|differen\w+|gap|delta|[myqw]o[myqw]|sav\w+|cut|off|lift|over|under|short|ahead|behind|los[st]|variance|beat\w*|exceed\w*|miss(?:ed|es)?|premium|better|worse)\b| [더덜] |Δ|증감|변[화동]|대비|성장|차이|보다|개선|절[감약]|초과/i;
const SHARE =
  /\b(?:of|share|accounts?|accounted|makes? up|made up|rate|margin|ratio)\b|비[중율]|차지|점유|구성|[율률]|전체의|중 /i;
const TOTAL =
  /\b(?:total\w*|overall|all|sum|combined|together|altogether|across|whole|entire)\b|전체|총|합[계산치쳐하]|모두|누적/i;
const WHOLE = /(?:\bof (?:the|your|our|its|their)|\bout of|^ of) $/i;
const AVERAGE =
  /\b(?:averag\w+|avg|mean|midpoint|median|typical\w*|per|each|a (?:day|week|month))\b|평균|중앙값|당 |하루/i;
const EXTREME =
  /\b(?:\w{2,}est|peak\w*|max\w*|min\w*|high|low|top|worst|most|least|rang\w+|between|bottom\w*|record|led|lead\w*)\b|최[고저대소다]|가장|제일|사이|범위|[~–]/i;
const BASELINE =
  /\b(?:from|vs\.?|versus|compared (?:with|to)|against|than)(?: about| around| roughly)?\s*$|\b(?:previous\w*|prior|earlier|before|ago|last)\b|전[월년주일날달]|지난|작년|이전|직전/i;
const BASELINE_AFTER = /^\S{0,2}?\)? ?(?:에서|보다|대비|→)/;
const OTHER =
  /\b(?:next|other\w*|rest|remaining|runner-up|second|else\w*|excluding|without)\b|제외|빼면|나머지|다른|다음|그 외/i;
const RESULT =
  /\b(?:left|leav\w+|remain\w*|free|net|would|will|worth|add\w*|extra|only|mak\w+|out|so|short\w*|need\w*|cover\w*)\b|['’](?:d|ll|s)\b|=|남[은았습아]|여유|뺀|빼|제외|부족|필요|적용|환산|분량/i;
const TOP = /\b(?:top|largest|biggest) (\d{1,3}|two|three|four|five|ten)\b|상위 (\d{1,3})/i;

export function hedgeOf(before: string, after: string): Cues['hedge'] {
  if (OVER.test(before) || OVER_AFTER.test(after)) return 'over';
  if (UNDER.test(before) || UNDER_AFTER.test(after)) return 'under';
  return ABOUT.test(before) || ABOUT_AFTER.test(after) ? 'about' : undefined;
}

/** `before` and `after` reach no further than the neighbouring amounts; `headers` are a table cell's. */
export function cuesOf(before: string, after: string, headers: string): Cues {
  const [lead, tail] = [before.split(/[,;(] ?/).at(-1) ?? '', after.split(/[,;()]/)[0] ?? ''];
  const close = `${lead} ${tail} ${headers}`;
  const wide = `${before} ${tail} ${headers}`;
  const [up, down] = [UP, DOWN].map((words) => words.test(lead) || words.test(tail));
  const [, english, korean] = TOP.exec(wide) ?? [];
  const top = english ?? korean;
  const change = UP.test(close) || DOWN.test(close) || CHANGE.test(close);
  const ofChange =
    change &&
    (after.startsWith(' of ') || /(?:감소|증가|하락|상승)[분액폭]의 (?:약 )?$/.test(before)) &&
    !UP.test(lead) &&
    !DOWN.test(lead);
  return {
    hedge: hedgeOf(before.slice(-20), after),
    direction: Number(up) - Number(down),
    change: change && !ofChange,
    ofChange,
    level: /\b(?:from|(?<!up )to)\s+$/.test(lead) || /^(?:에서|까지|으?로 $)/.test(after),
    share: SHARE.test(`${lead.replace(/\bof\s*$/, '')} ${tail} ${headers}`),
    total: TOTAL.test(wide) || WHOLE.test(before) || /^\S{0,2} (?:중|가운데)/.test(after),
    average: AVERAGE.test(wide),
    extreme: EXTREME.test(wide) || /^ (?:to|and) $/.test(before),
    baseline:
      BASELINE.test(lead) ||
      BASELINE_AFTER.test(after) ||
      /^.{0,16}\b(?:earlier|before|ago|last|previous|prior)\b/.test(tail),
    other: OTHER.test(wide),
    result: RESULT.test(wide),
    top: top ? (SPELLED.get(top.toLowerCase()) ?? Number(top)) : undefined,
  };
}
