import { DatabaseSync } from 'node:sqlite';
import { expect, it } from 'vitest';
import { setUp, tempDatabase } from '../../../testing/gateway.ts';
import { scriptedModel } from '../../../testing/model.ts';

const answer = 'word '.repeat(200);

it('reads no more of a long history than the model can take, and seldom moves the cut', async () => {
  const model = scriptedModel(answer);
  const db = tempDatabase();
  const limits = { contextTokens: 4000, runsPerMinute: 100 };
  const { user } = await setUp({ model }, { db, limits });
  const firstKept = new Set();
  for (let run = 0; run < 40; run++) {
    if (run === 30) {
      const store = new DatabaseSync(db);
      store.exec("update history set json = 'unreadable' where n <= 20");
      store.close();
    }
    expect(await user.send(`Question ${run}`)).toMatchObject({ status: 'done' });
    const heard = model.heard();
    const asked = heard.flatMap((text) => text.match(/\d+$/) ?? []).map(Number);
    expect(asked).toEqual(asked.map((_, index) => run + 1 - asked.length + index));
    expect(asked.length).toBeGreaterThan(Math.min(run, 7));
    expect(heard[0].includes('left out')).toBe(asked[0] > 0);
    firstKept.add(asked[0]);
  }
  expect(firstKept.size).toBeLessThan(9);
});

it("does not let a fallback's small window cut what the first model gets later", async () => {
  const down = Object.assign(new Error('No key'), { statusCode: 401 });
  const first = scriptedModel(answer, answer, answer, answer, down, answer);
  const fallback = scriptedModel(answer);
  const { user } = await setUp({ model: [first, { model: fallback, contextTokens: 1500 }] });
  for (let run = 0; run < 6; run++) await user.send(`Question ${run}`);
  expect(fallback.heard()[0]).toContain('left out');
  expect(first.heard()).toEqual([0, 1, 2, 3, 4, 5].map((run) => `Question ${run}`));
});
