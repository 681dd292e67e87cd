import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { ask } from './browser.ts';
import { part, reaches, type setStage } from './stage.ts';

type Stage = Awaited<ReturnType<typeof setStage>>;

/** For tests that put something between the widget and the gateway. `via` is its address. */
export function over(transport: string, newPage: () => Promise<Page>) {
  const show = async (stage: Stage, via: string, page?: Page) =>
    stage.show(page ?? (await newPage()), {
      via,
      widgets: [`thread="${stage.thread}" transport="${transport}"`],
    });

  /** The model writes a word only when the one before it shows, so a buffer on the way would stop the run for good. */
  async function showsEachWordAsItIsSent(stage: Stage, via: string) {
    const page = await show(stage, via);
    const streamed = page.waitForResponse(/commands/);
    await ask(page, 'Count');
    expect((await streamed).headers()['content-type']).toContain(
      transport === 'sse' ? 'event-stream' : 'ndjson',
    );
    const turn = await stage.turns.next();
    for (const word of ['One', 'two', 'three']) {
      // The last word comes on a resumed stream, and the others in the command's reply.
      if (word === 'three') await page.reload();
      turn.say(`${word} `);
      await part(page, 'answer').getByText(word).waitFor();
    }
    turn.end();
    await reaches(page, 'done');
  }

  return { show, showsEachWordAsItIsSent };
}
