import { expect, it } from 'vitest';
import { masked } from './mask.ts';

const user = { id: 'u-kim', claims: { name: 'Ada Quill' } };

it.each([
  ['invoice for jo.b+x@mail.example please', 'invoice for … please'],
  ['jo (at) mail.example newsletter', '… newsletter'],
  ['call me on +44 (0)20 7946-0958', 'call me on …'],
  ['card 4111 1111 1111 1111 declined', 'card … declined'],
  ['رقمي ٠٥٠١٢٣٤٥٦٧', 'رقمي …'],
  ['주문 010-1234-5678로 연락', '주문 …로 연락'],
  ['返品したいjo@mail.exampleまで', '返品したい…まで'],
  ['where is order 812, or A-17, or #55', 'where is order … or …, or …'],
  ['deliver to 12 High Street SW1A 1AA', 'deliver to …'],
  ["I'm Jo Bloggs and need a refund", "I'm … and need a refund"],
  ['my name is jo bloggs', 'my name is …'],
  ['refund for ada quill u-kim', 'refund for …'],
  ['password is hunter2 at https://a.example/?t=1', 'password is … at …'],
])('masks %s', (query, expected) => {
  expect(masked(query, user)).toBe(expected);
});

it.each(['Do you ship to Canada in 2027?', 'error 404 on iPhone 15', 'pay with Bitcoin', 'order 2 kettles'])(
  'leaves %s',
  (query) => {
    expect(masked(query, user)).toBe(query);
  },
);
