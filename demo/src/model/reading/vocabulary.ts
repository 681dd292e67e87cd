import {
  catalog,
  products,
  type Campaign,
  type Channel,
  type DraftKind,
  type Product,
  type Team,
} from '../../shop/catalog.ts';

// Every pattern reads lower-case text. `\b` knows only Latin letters, so Korean words go without it.

const productWords: [RegExp, Product[]][] = [
  ...catalog.map(({ sku, name }): [RegExp, Product[]] => [new RegExp(sku.toLowerCase()), [name]]),
  [
    /\b(?:espresso(?: machines?| makers?)?|(?:coffee )?machines?)\b|에스프레소 ?(?:머신)?|(?:커피 ?)?머신/,
    ['Espresso Machine'],
  ],
  [/\b(?:burr )?grinders?\b|그라인더|분쇄기/, ['Burr Grinder']],
  [/\b(?:(?:gooseneck )?kettles?|gooseneck)\b|(?:구스넥 ?)?(?:주전자|케틀)|드립 ?포트/, ['Gooseneck Kettle']],
  [/\b(?:coffee )?scales?\b|(?:커피 ?)?저울/, ['Coffee Scale']],
  [/\bpour[- ]?overs?(?: sets?)?\b|(?:푸어 ?오버|드립) ?(?:세트)?/, ['Pour-Over Set']],
  [/\b(?:french )?press(?:es)?\b|프렌치 ?프레스/, ['French Press']],
  [/\b(?:travel(?: mugs?)?|tumblers?)\b|(?:여행용|트래블) ?(?:머그[컵잔]?)?|텀블러/, ['Travel Mug']],
  [/\bceramic(?: mugs?)?\b|(?:세라믹|도자기) ?(?:머그[컵잔]?)?/, ['Ceramic Mug']],
  [/\b(?:house )?blend(?: beans?)?\b|(?:하우스 ?)?블렌드 ?(?:원두)?/, ['House Blend Beans']],
  [/\bdecaf(?: beans?)?\b|디카페인 ?(?:원두)?/, ['Decaf Beans']],
  [/\b(?:mugs?|cups?)\b|머그[컵잔]?/, ['Travel Mug', 'Ceramic Mug']],
  [/\b(?:coffee )?beans?\b|원두/, ['House Blend Beans', 'Decaf Beans']],
];
const anyProduct = new RegExp(productWords.map(([words]) => `(${words.source})`).join('|'), 'g');

export interface ProductMention {
  /** More than one where the word is as loose as "mug". */
  candidates: Product[];
  start: number;
}

export function findProducts(text: string): ProductMention[] {
  return [...text.matchAll(anyProduct)].map((match) => ({
    candidates: productWords[match.slice(1).findIndex(Boolean)]![1],
    start: match.index,
  }));
}

export const isProduct = (value: unknown): value is Product => products.includes(value as Product);
export const withoutProducts = (text: string): string => text.replaceAll(anyProduct, '§');

export const channelWords: Record<Channel, RegExp> = {
  'Online Store':
    /\b(?:online(?: store| shop)?|web ?(?:site|store|shop)?)\b|온라인 ?(?:스토어|몰)?|자사몰|웹/,
  Marketplace: /\bmarket ?places?\b|마켓 ?플레이스|오픈 ?마켓/,
  Social: /\b(?:social(?: media)?|sns|instagram)\b|소셜|인스타/,
  Retail: /\b(?:retail|in[- ]store|offline)\b|매장|오프라인|소매|리테일/,
};

export const campaignWords: Record<Campaign, RegExp> = {
  'Search Ads': /\bsearch (?:ads?|campaign)\b|검색 ?광고/,
  Newsletter: /\bnewsletters?\b|뉴스레터/,
  'Video Ads': /\bvideo (?:ads?|campaign)\b|(?:영상|비디오) ?광고/,
  'Sponsored Listings': /\bsponsored\b|스폰서/,
};

export const teamWords: Record<Team, RegExp> = {
  sales: /sales|영업|판매|세일즈/,
  marketing: /marketing|마케팅/,
  warehouse: /warehouse|logistics|창고|물류/,
  support: /support|customer service|(?:고객 ?)?지원/,
  finance: /finance|accounting|재무|회계/,
  management: /management|managers?|leadership|경영진?/,
};

export const draftWords: Record<DraftKind, RegExp> = {
  product_description: /\b(?:product )?description\b|(?:상품|제품) ?(?:설명|소개)|소개 ?글/,
  social_post:
    /\b(?:(?:social(?: media)?|instagram) )?(?:post|tweet|caption)\b|(?:(?:소셜|sns|인스타\S*) ?)?(?:게시[물글]|포스트)|(?:소셜|sns) ?(?:홍보 ?)?(?:글|문구)/,
  email: /\b(?:(?:marketing|promo\w*) )?(?:e-?mail|newsletter)\b|(?:마케팅 ?)?이?메일|뉴스레터/,
};

/** The keys of the entries that the text names. */
export function named<Key extends string>(words: Record<Key, RegExp>, text: string): Key[] {
  return (Object.keys(words) as Key[]).filter((key) => words[key].test(text));
}

export const anyOf = (words: Record<string, RegExp>): string =>
  Object.values(words)
    .map(({ source }) => source)
    .join('|');

const fillers =
  /^(?:a|an|the|and|or|but|so|now|same|what|what's|how|about|for|in|on|of|at|to|by|per|from|with|since|between|through|until|during|over|it|its|that|this|one|ones|those|them|there|then|is|was|were|did|do|does|can|you|i|we|our|me|mean|meant|show|give|see|look|use|try|please|ok|okay|no|not|sorry|hi|hello|help|thanks|thank|many|much|before|previous|prior|months?|monthly|trend|products?|channels?|dollars?|percent|[은는이가을를의만도과와에]|이?랑|하고|에[는서]|부터|까지|으?로|그|전|그?전?[달월][은도]?|좀|그리고|(?:월|제품|상품|채널)별.*|(?:봐|보여|알려|해|어때|어땠|안녕|고마).*)$/;

/** Whether some word is none of the shop's and no filler. In `text`, a `§` stands for each name. */
export function hasStrayWord(text: string): boolean {
  const { up, down, change, compare, units, all, also, instead, followUp, best, worst } = cues;
  const known = [
    fillers,
    /[§\d]/,
    up,
    down,
    change,
    compare,
    units,
    all,
    also,
    instead,
    followUp,
    best,
    worst,
  ];
  return (text.match(/[\p{L}\d§']+/gu) ?? []).some((word) => !known.some((pattern) => pattern.test(word)));
}

export const cues = {
  why: /\b(?:why|reasons?|caus\w+|explain|analy[sz]\w+|what happened|what went wrong|behind|drove)\b|왜|이유|원인|분석|무슨 일/,
  sales:
    /\b(?:sales?|revenue|sell\w*|sold(?! out)|turnover|earn\w*|business)\b|\bhow (?:did|are|do) we\b|\bhow much did we make\b|매출|판매|실적|팔[렸리린려았]/,
  stock:
    /\b(?:(?:re)?stocks?|stock-?outs?|inventory|sold out|reorder\w*|r[au]n\w* (?:low|out)|left)\b|재고|품절|입고|남았/,
  campaigns: /\b(?:campaigns?|marketing|ads?|advertis\w+|roas|clicks)\b|캠페인|마케팅|광고/,
  prices: /\b(?:prices?|priced|pricing|costs?|how much (?:is|are))\b|가격|값|판매가/,
  best: /\b(?:best\w*|top|most|highest|biggest|strongest|popular)\b|베스트|가장|제일|상위|최고|인기|잘 팔/,
  worst:
    /\b(?:worst|least|bottom|lowest|weakest|slowest|fewest)\b|하위|최저|최악|안 ?팔[리린]|적게|가장 (?:낮|적|나쁜)|제일 (?:낮|적)/,
  down: /\b(?:drop\w*|f[ae]ll\w*|down|declin\w+|decreas\w+|low(?:er)?|dip\w*|slump\w*|worse|bad|cut|reduce\w*|discount|off)\b|떨어|줄[었어은]|감소|하락|부진|낮|내[려리렸]|인하|할인|깎/,
  up: /\b(?:ris(?:e|en|ing)|rose|up|increas\w+|gr[eo]w\w*|high(?:er)?|jump\w*|better|raise|bump)\b|올[랐라려리]|오[른르]|늘[었어은]|증가|상승|높|인상/,
  change:
    /\b(?:set|change|update|make|raise|lower|cut|reduce|increase|decrease|discount|drop|bump|reprice|adjust)\b|바[꿔꾸]|변경|설정|수정|조정|올[려리]|내[려리]|인상|인하|할인|낮[춰추]|깎|로 ?해/,
  question: /^\s*(?:why|what|which|how|when|did|was|were|is|are|has|have|does)\b|왜|얼마[야예인나였]/,
  compare: /\b(?:compar\w+|versus|vs|against|than|differ\w*|chang\w+)\b|비교|대비|보다|차이|변화/,
  units: /\b(?:units?|how many|quantity|volume)\b|몇 ?[개대]|수량|판매량/,
  report: /\breports?\b|보고서|리포트/,
  write: /\b(?:draft|write|compose|create|prepare)\b|초안|작성|써|만들/,
  copy: /\b(?:copy|promo\w*|ad|content)\b|홍보|문구|초안/,
  send: /\b(?:tell(?! (?:me|us)\b)|let (?!me|us)(?:\w+ ){1,3}know|notify|inform|alert|(?:send|share)(?! (?:me|of)\b)|notification)\b|공유|전달[해하]|보내|통보|공지|알림|전해/,
  all: /\b(?:all|every\w*|both|each)\b|모든|모두|전체|전부|둘 다/,
  also: /\b(?:also|too|as well)\b|에게?도|추가로/,
  instead: /\b(?:instead|actually|rather|only|just)\b|말고|대신|아니/,
  followUp:
    /^\s*(?:and|but|now|then|same|(?:what|how) about)\b|\b(?:that|it|there|then|those|them)\b|^\W*why\W*$|그럼|그러면|그건|그때|^\s*(?:왜|이유|원인)\S*\s*(?:그래\S*|뭐\S*)?$/,
  cancel: /\b(?:never ?mind|cancel|forget it|leave it|stop)\b|^\W*(?:no|don't)\W*$|취소|그만|됐어|하지 ?마/,
  unsupported:
    /\b(?:profits?|margins?|refunds?|customers?|forecast\w*|predict\w*|tax(?:es)?|competitors?|delete)\b|이익|마진|환불|고객 ?수|예측|전망|세금|경쟁사|삭제/,
};
