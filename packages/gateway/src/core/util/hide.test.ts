import { expect, it } from 'vitest';
import { hider } from './hide.ts';
import { toJson } from './json.ts';

const secret = 'a secret/key';
const hide = hider(secret);

it('gives back a result without the secret as it is', () => {
  const result = { rows: [{ id: 1, at: new Date(0), tags: ['a long enough text'], inner: { more: [{}] } }] };
  expect(hide(result)).toBe(result);
});

it.each([
  ['a text', secret],
  ['an address', `?key=${encodeURIComponent(secret)}`],
  ['a key', { [secret]: 1 }],
  ['a map', new Map([['key', secret]])],
  ['what is written out', { toJSON: () => secret }],
])('finds it in %s, at any depth', (_, holder) => {
  for (let depth = 0, value = holder; depth < 7; value = depth++ % 2 ? [value] : { id: 1, value })
    expect(toJson(hide(value))).toContain('[masked secret]');
});
