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
