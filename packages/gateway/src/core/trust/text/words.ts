export const WORD = /[가-힣]+|\d+|[^\P{L}가-힣]+/gu;

const PARTICLES =
  /(?<=..)(?:입니다|이었\S{0,3}|였\S{0,3}|이며|이고|에서|에게|으로|보다|부터|까지|지점|매장|[이가의에로와과도만점팀님씨구시]){1,3}[은는을를]?$|(?<=.)[은는을를]$/;

/** One form for a word with or without a plural ending, a Korean particle or a suffix such as 점 and 팀. */
export function stem(word: string): string {
  if (word >= '가') return word.replace(PARTICLES, '');
  const lower = word.toLowerCase();
  return lower.length > 3 && lower.endsWith('s') ? lower.slice(0, -1) : lower;
}

export const wordsOf = (text: string): string[] => text.match(WORD)?.map(stem) ?? [];

/** Words that answers use in passing, so that they name no row even where a label has them. */
export const COMMON = new Set(
  wordsOf(
    `a an the and or of in on at to for by with from per as is are was were be been has had have it its this that
    these those not no yes all any other total overall average current previous prior last next first new old
    before after day week month quarter year up down high low top more less about around roughly now then
    came stood reached true false none ok
    전체 합계 총 평균 약 현재 이전 이번 지난 다음 기타 달 및 중 등 수 월 일 년 원 개`,
  ),
);

export const SPELLED = new Map(
  [
    'two three four five six seven eight nine ten eleven twelve',
    '두 세 네 다섯 여섯 일곱 여덟 아홉 열',
  ].flatMap((names) => names.split(' ').map((name, index) => [name, index + 2] as const)),
);

/** Koreans often type sums in words: 오백만 원 becomes 5백만 원, and 천만 원 becomes 1천만 원. */
export const inDigits = (text: string): string =>
  text.replace(/(?<![\d가-힣])(?:[일이삼사오육칠팔구]?[십백천만억]){1,8}(?= ?원)/g, (sum) =>
    sum
      .replace(/[일이삼사오육칠팔구]/g, (digit) => String('일이삼사오육칠팔구'.indexOf(digit) + 1))
      .replace(/^\D/, '1$&'),
  );

/** Results mostly have English keys, whatever the language of the answer. */
const KOREAN = Object.entries({
  revenue: '매출',
  sale: '매출',
  cost: '비용 원가',
  spend: '비용 지출 광고비',
  price: '가격 단가',
  profit: '이익',
  unit: '수량 판매량',
  quantity: '수량',
  order: '주문',
  stock: '재고',
  click: '클릭',
  impression: '노출',
  conversion: '전환',
  visitor: '방문',
  user: '사용자',
  customer: '고객',
  refund: '환불',
  return: '반품',
  budget: '예산',
  fee: '수수료',
  target: '목표',
  amount: '금액',
  total: '총',
  salary: '급여 연봉',
}).map(([key, words]) => [key, words.split(' ')] as const);

/** Whether a word says the word of a key, in any form: "escalations" for `escalated`, 퇴원율 for 퇴원, 매출 for `revenue`. */
export function says(word: string, key: string): boolean {
  if (word === key) return true;
  if (word >= '가')
    return key >= '가'
      ? key.length > 1 && word.length > 1 && (word.includes(key) || key.includes(word))
      : KOREAN.some(([english, words]) => english === key && words.some((each) => word.includes(each)));
  const length = Math.max(4, Math.min(word.length, key.length) - 2);
  return word.length >= length && key.startsWith(word.slice(0, length));
}
