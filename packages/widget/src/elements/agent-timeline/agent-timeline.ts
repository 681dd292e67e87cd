import { nothing } from 'lit';
import type { AgentView } from '../../context.ts';
import { Lazy } from '../../controllers/lazy.ts';
import { define } from '../../define.ts';
import { AgentElement } from '../agent-element.ts';
import type { Timeline } from './timeline.ts';

const loadTimeline = () => import('./timeline.ts');

/**
 * The thread's audit trail in plain sentences, oldest first. It follows the run as it goes on.
 * @tag agent-timeline
 * @csspart timeline - The area that scrolls.
 * @csspart timeline-heading - Its heading.
 * @csspart timeline-day - The date above a day's entries.
 * @csspart entry - One thing that happened.
 * @csspart entry-problem - Also on an entry, if something failed or was refused.
 * @csspart entry-time - When it happened.
 * @csspart more - Loads the next entries.
 * @csspart note - Says that the trail is empty, or loading.
 * @csspart error - Why the trail could not be loaded.
 * @csspart reload - Tries to load it again.
 */
export class AgentTimeline extends AgentElement {
  readonly #module = new Lazy(this, loadTimeline);
  #timeline?: Timeline;

  protected override renderView(view: AgentView): unknown {
    if (!view.controls) return nothing;
    return this.#module.render(view.t, ({ Timeline }) =>
      (this.#timeline ??= new Timeline(this)).render(view),
    );
  }
}

define('agent-timeline', AgentTimeline);
