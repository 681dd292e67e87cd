import { expect, it } from 'vitest';
import { labelOf } from './tool.ts';

it.each([
  ['Set it to ${n}', 26.4, 'Set it to $26.40'],
  ['Pay {n} €', 0.5, 'Pay 0.50 €'],
  ['Pay £{n}', 26, 'Pay £26'],
  ['Pay £{n}', 1.005, 'Pay £1.005'],
  ['Ship {n} kg for $5', 26.4, 'Ship 26.4 kg for $5'],
])('fills the label “%s” with %d', (label, n, filled) => {
  expect(labelOf({ name: 'tool', definition: { label } }, { n }, () => {})).toBe(filled);
});
