import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { clip } from '../util/clip.ts';
import { fit } from './fit.ts';
import { answer, calling, result, user } from './testing/history.ts';
import { estimateTokens, messageTokens } from './tokens.ts';

const fitTo = (history, budget, requestAt) => fit({ history, requestAt }, budget).messages;
const words = (length) => 'word '.repeat(length);
const idsOf = (history, kind) =>
  history.flatMap(({ content }) =>
    content.filter(({ type }) => type === kind).map((part) => part.toolCallId),
  );

it('fits any thread, keeps its pairs and its request, and says what it cut', async () => {
  const run = fc.array(fc.nat(3000), { maxLength: 12 });
  const property = fc.property(
    fc.array(run, { minLength: 1 }),
    fc.integer({ min: 500, max: 20_000 }),
    (runs, budget) => {
      const history = runs.flatMap((sizes, n) => [
        user(`Goal ${n}`),
        ...sizes.flatMap((size, m) => [calling(`${n}-${m}`), result(`${n}-${m}`, words(size))]),
        ...(n < runs.length - 1 ? [answer(words(50))] : []),
      ]);
      const before = JSON.stringify(history);
      const fitted = fitTo(history, budget);
      expect(messageTokens(fitted)).toBeLessThanOrEqual(budget);
      expect(idsOf(fitted, 'tool-result')).toEqual(idsOf(fitted, 'tool-call'));
      expect(fitted).toContainEqual(user(`Goal ${runs.length - 1}`));
      expect(idsOf(fitted.slice(-1), 'tool-result')).toEqual(idsOf(history.slice(-1), 'tool-result'));
      expect(JSON.stringify(fitted).includes('left out')).toBe(messageTokens(history) > budget);
      expect(JSON.stringify(history)).toBe(before);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

it('seldom moves the cut as a thread grows, and uses most of the room', () => {
  const history = [];
  const starts = new Set();
  for (let n = 0; n < 200; n++) {
    history.push(user(`Question ${n}`));
    const fitted = fitTo(history, 10_000);
    starts.add(JSON.stringify(fitted.slice(0, 2)));
    if (fitted !== history) expect(messageTokens(fitted)).toBeGreaterThan(6000);
    history.push(answer(`${n} ${words(100)}`));
  }
  expect(messageTokens(history)).toBeGreaterThan(25_000);
  expect(starts.size).toBeLessThan(10);
});

it("shortens the run's results before it forgets a call", () => {
  const history = [user('Go'), calling('a'), result('a', words(5000)), calling('b'), result('b', 'small')];
  const fitted = fitTo(history, 1000);
  expect(fitted.with(2, history[2])).toEqual(history);
  expect(fitted[2].content[0].output.value).toContain('characters left out');
});

it('keeps the goal that a later note refers to', () => {
  const history = [
    user('Old'),
    answer('Old'),
    user('Goal'),
    answer(words(2000)),
    user('Write it again'),
    calling('a'),
    result('a'),
  ];
  expect(fitTo(history, 500, 2).slice(1)).toEqual([history[2], ...history.slice(4)]);
});

it('shortens a request that is too long by itself', () => {
  const [{ content }] = fitTo([user(`Start ${words(5000)} end?`)], 1000);
  expect(content[0].text).toMatch(/^Start .*characters left out.* end\?$/s);
});

it('clips to the length, in whole characters, with a true count', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', '한', '🙂'), maxLength: 300, size: 'max' });
  const property = fc.property(text, fc.integer({ min: 40, max: 300 }), (whole, maxChars) => {
    const clipped = clip(whole, maxChars);
    const [head, count = 0, tail = ''] = clipped.split(/\n\[… (\d+) characters left out …\]\n/);
    expect(clipped.length).toBeLessThanOrEqual(maxChars);
    expect(clipped.isWellFormed() && whole.startsWith(head) && whole.endsWith(tail)).toBe(true);
    expect(head.length + Number(count) + tail.length).toBe(whole.length);
    expect(count === 0).toBe(whole.length <= maxChars);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

const rows = Array.from({ length: 50 }, (_, n) => ({
  sku: `A-${100 + n}`,
  day: '2025-12-03',
  units: n * 7,
  revenue: n * 131.25,
}));

// The counts are those of OpenAI's o200k_base tokenizer.
it.each([
  [
    'English',
    'Sales fell last month because the winter campaign ended early and two products ran out of stock.',
    18,
  ],
  ['Korean', '지난달 매출은 겨울 캠페인이 일찍 끝나고 주요 상품 두 가지가 품절되어 감소했습니다.', 26],
  ['JSON', JSON.stringify(rows), 1318],
])('estimates %s high, but less than double', (_name, text, tokens) => {
  expect(estimateTokens(text)).toBeGreaterThanOrEqual(tokens);
  expect(estimateTokens(text)).toBeLessThan(tokens * 2);
});
