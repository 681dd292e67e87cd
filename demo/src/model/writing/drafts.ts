import type { DraftKind, Product } from '../../shop/catalog.ts';
import { isLow, type StockRow } from '../../shop/queries.ts';
import type { Draft } from '../job.ts';
import type { Voice } from '../voice.ts';

const pitches: Record<Product, [english: string, korean: string]> = {
  'Espresso Machine': ['Pull café shots in your own kitchen.', '카페의 에스프레소를 집에서 즐기세요.'],
  'Burr Grinder': [
    'An even grind, from espresso to cold brew.',
    '에스프레소부터 콜드브루까지 고르게 갈아 줍니다.',
  ],
  'Gooseneck Kettle': [
    'A steady pour, right where you aim it.',
    '원하는 곳에 일정한 물줄기를 부을 수 있습니다.',
  ],
  'Coffee Scale': ['Brew your best cup again tomorrow.', '오늘의 맛을 내일도 그대로 내려 보세요.'],
  'Pour-Over Set': ['All you need for a clean, bright cup.', '깔끔한 한 잔에 필요한 것을 모두 담았습니다.'],
  'French Press': ['Full-bodied coffee, with no filter to buy.', '종이 필터 없이 묵직한 커피를 즐기세요.'],
  'Travel Mug': ['Still hot when you get there.', '도착할 때까지 따뜻합니다.'],
  'Ceramic Mug': ['The one you reach for every morning.', '아침마다 손이 가는 잔입니다.'],
  'House Blend Beans': [
    'Chocolate, hazelnut and an easy finish.',
    '초콜릿과 헤이즐넛 향이 부드럽게 남습니다.',
  ],
  'Decaf Beans': ['All of the flavour, at any hour.', '늦은 밤에도 풍미는 그대로입니다.'],
};

export const draftName = (kind: DraftKind, { say }: Voice): string =>
  ({
    email: say('Email', '이메일'),
    social_post: say('Social post', '소셜 게시글'),
    product_description: say('Description', '상품 설명'),
  })[kind];

/** Copy for a product, from its price and stock as they were read. */
export function draftText({ kind, percentOff }: Draft, row: StockRow, { say, money }: Voice): string {
  const { product, price } = row;
  const offer = percentOff
    ? say(
        `${product} is ${money(price)}, and now you get ${percentOff}% off.`,
        `${product} 정가 ${money(price)}, 지금 ${percentOff}% 할인합니다.`,
      )
    : say(`${product} is ${money(price)} at Copperline.`, `${product} 가격은 ${money(price)}입니다.`);
  const supply = isLow(row)
    ? say('Stock is running low.', '재고가 얼마 남지 않았습니다.')
    : say('In stock now.', '지금 바로 주문할 수 있습니다.');
  const body = `${say(...pitches[product])} ${offer}`;
  if (kind === 'product_description') return body;
  if (kind === 'social_post') return `${body} ${supply}`;
  return [
    say('Hello,', '안녕하세요.'),
    `${body} ${supply}`,
    say('The Copperline team', 'Copperline 드림'),
  ].join('\n\n');
}
