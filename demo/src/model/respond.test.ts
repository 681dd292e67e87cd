import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { respond } from './respond.ts';

const user = (text) => ({ role: 'user', content: [{ type: 'text', text }] });
const system = { role: 'system', content: 'Today is 2027-01-12.' };

it('has a reply to any jumble of the words that it knows', async () => {
  const words =
    'why sales drop last past 0 999 31 months years ago February 2월 31일 9999년 2099 q4 since from to than set price mug kettle all by % $ -5 1,2,3 tell the team that " report draft post top stock campaigns instead only and 말고 보내줘 가격 올려 매출 [^1] \n'.split(
      ' ',
    );
  const message = fc.array(fc.oneof(fc.constantFrom(...words), fc.string({ maxLength: 2 })), {
    maxLength: 14,
    size: 'max',
  });
  const property = fc.asyncProperty(fc.array(message, { minLength: 1, maxLength: 3 }), (messages) => {
    const prompt = [system, ...messages.map((each) => user(each.join(' ')))];
    expect(respond(prompt, true).length).toBeGreaterThan(0);
    expect(respond(prompt, false)).toMatch(/\S/);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

it('answers with what there is when it may call no tool', () => {
  const answer = respond([system, user('Set the kettle to $59')], false);
  expect(answer).toBe(
    '**Not done:** Change the price of Gooseneck Kettle, because the run ended before this step.',
  );
});

it('does not take the notice that a long thread was cut for a request', () => {
  const cut = user('[Earlier parts of this conversation were left out to fit your context.]');
  expect(respond([system, cut, user('Hello')], true)).toBe(respond([system, user('Hello')], true));
});
