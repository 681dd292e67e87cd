import { apply, emptyThread, type EventBody, type Thread } from '@agent-run/protocol';
import { allStories } from '../../../../demo/src/gallery/stories.ts';

// The states that are tested are those that partners see in the gallery.
export * from '../../../../demo/src/gallery/components.ts';
export * from '../../../../demo/src/gallery/events.ts';
export const stories = allStories();

/** The thread after these events. Each `run.started` begins a run, and the rest belong to the latest. */
export function play(events: EventBody[], from: Thread = emptyThread): Thread {
  return events.reduce((thread, body) => {
    const seq = thread.seq + 1;
    const run = `r${thread.runs.length + (body.type === 'run.started' ? 1 : 0)}`;
    const at =
      thread.runs.length > 0 && body.type !== 'run.started'
        ? (thread.runs.at(-1)?.startedAt ?? 0) + seq * 130
        : Date.now() - 12_000;
    return apply(thread, { ...body, seq, at, run });
  }, from);
}
