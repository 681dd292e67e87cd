import { expect, it } from 'vitest';
import { hasChanged } from './facts.ts';

const now = Date.now();

// What was shown, and two looks 90 seconds later.
it.each([
  ['an id', 'q-1', 'q-2', 'q-3'],
  ['an id in a sentence', 'Quote q1: $34', 'Quote q2: $34', 'Quote q3: $34'],
  ['an id as a key', { q1: 34 }, { q2: 34 }, { q3: 34 }],
  ['a list that grows with each look', [1], [1, 2], [1, 2, 3]],
  ['a time in seconds', '2027-01-02T15:04:10Z', '2027-01-02T15:05:40Z', '2027-01-02T15:05:40Z'],
  ['a time in minutes', 'until 12:59 PM', 'until 1:00 PM', 'until 1:00 PM'],
  ['a time in a text without spaces', '15:04まで有効', '15:06まで有効', '15:06まで有効'],
  ['a Unix time', Math.floor(now / 1000), Math.floor(now / 1000) + 90, Math.floor(now / 1000) + 90],
  ['the order of keys', { a: 1, b: 2 }, { b: 2, a: 1 }, { b: 2, a: 1 }],
])('sees no change in %s', (_name, ...looks) => expect(hasChanged(...looks, 90)).toBe(false));

it.each([
  ['a sum', { refunded: 0 }, { refunded: 10 }, { refunded: 10 }],
  ['a sum beside an id', { id: 1, due: 34 }, { id: 2, due: 429 }, { id: 3, due: 429 }],
  ['a sum in a sentence with an id', 'Quote q1: $34', 'Quote q2: $429', 'Quote q3: $429'],
  ['a sum that moved between the two looks', { id: 1, due: 34 }, { id: 2, due: 34 }, { id: 3, due: 429 }],
  ['a new fact beside an id', { id: 1 }, { id: 2, fee: 5 }, { id: 3, fee: 5 }],
  ['a time slot', 'Pickup at 10:00', 'Pickup at 14:00', 'Pickup at 14:00'],
  ['the day of a time', '2027-01-02T15:04:10Z', '2027-01-09T15:05:40Z', '2027-01-09T15:05:40Z'],
  ['an amount that grew by as much as the clock', 1000, 1090, 1090],
  ['facts where there were none', undefined, { due: 1 }, { due: 1 }],
])('sees a change in %s', (_name, ...looks) => expect(hasChanged(...looks, 90)).toBe(true));
