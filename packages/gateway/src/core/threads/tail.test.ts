import { DatabaseSync } from 'node:sqlite';
import { apply, emptyThread } from '@agent-run/protocol';
import * as fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { lastingDatabase, setUp, tempDatabase } from '../../testing/gateway.ts';
import { never, scriptedModel } from '../../testing/model.ts';
import { settleTail } from './tail.ts';

it('leaves a log from which a reader at any event reaches the live state', async () => {
  const step = fc.record({
    text: fc.string({ maxLength: 200, size: 'max' }),
    kind: fc.constantFrom('more', 'more', 'more', 'more', 'rewrite', 'new part', 'with work', 'other'),
  });
  const property = fc.property(fc.array(step, { maxLength: 40, size: 'max' }), (steps) => {
    const seen = [apply(emptyThread, { seq: 1, at: 1, run: 'r1', type: 'run.started', goal: 'Go' })];
    const log = [];
    let [tail, part, length] = [undefined, 1, 0];
    for (const [index, { text, kind }] of steps.entries()) {
      if (kind === 'new part') part++;
      if (kind === 'new part' || kind === 'rewrite') length = 0;
      const body =
        kind === 'other'
          ? { type: 'round.started', round: index, maxRounds: 99 }
          : { type: 'text.delta', part: `p${part}`, offset: length, text };
      length += body.text?.length ?? 0;
      const event = { seq: index + 2, at: 1, run: 'r1', ...body };
      const settled = settleTail(tail, [event], kind !== 'with work');
      log.push(...settled.logged);
      tail = settled.tail;
      seen.push(apply(seen.at(-1), event));

      const stored = tail ? [...log, tail] : log;
      for (const state of seen)
        expect(stored.filter(({ seq }) => seq > state.seq).reduce(apply, state)).toEqual(seen.at(-1));
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

it('stores streaming text before it is seen, in few rows, and keeps it through Stop and a restart', async () => {
  const pieces = Array.from({ length: 9 }, (_, index) => `${index}`.repeat(40));
  const gates = pieces.map(() => Promise.withResolvers());
  const model = scriptedModel([...pieces.flatMap((piece, index) => [piece, gates[index].promise]), never]);
  const db = await lastingDatabase();
  const { user, as, gateway } = await setUp({ model }, { db });
  await user.start();
  for (const [index, gate] of gates.entries()) {
    await user.until(({ answer }) => answer === pieces.slice(0, index + 1).join(''));
    gate.resolve();
  }

  const operator = await as({ roles: ['operator'] });
  const log = await operator.fetch('GET', `/v1/admin/threads/${user.thread}/runs/r1/events`);
  const deltas = (await log.text()).match(/.*text\.delta.*/g).map((line) => JSON.parse(line));
  expect(deltas.map(({ offset, text }) => [offset, text.length])).toEqual([
    [0, 320],
    [320, 40],
  ]);
  expect((await user.snapshot()).seq).toBe(deltas[1].seq);

  await user.do({ type: 'stop' });
  await gateway.close();
  const later = await (await setUp({ model }, { db })).as({}, user.thread);
  expect(await later.run()).toMatchObject({ status: 'stopped', answer: pieces.join('') });
});

it('erases the text of a thread that is streaming', async () => {
  const db = tempDatabase();
  const { user } = await setUp({ model: scriptedModel(['Private words', never]) }, { db });
  await user.start();
  await user.until(({ answer }) => answer === 'Private words');
  const store = new DatabaseSync(db, { readOnly: true });
  onTestFinished(() => store.close());
  const tails = () => store.prepare('select json from tails').all();
  expect(tails()).toEqual([{ json: expect.stringContaining('Private words') }]);
  expect((await user.request('DELETE', `/v1/threads/${user.thread}`)).status).toBe(204);
  expect(tails()).toEqual([]);
});
