import { glyph, make } from '../../../first-paint/dom.ts';
import { launcherMessages } from '../../../messages/english/launcher.ts';
import { translator } from '../../../messages/translator.ts';
import type { LauncherHandle } from '../shell.ts';
import { note } from './note.ts';

type State = 'working' | 'waiting' | 'ended';

const paths = { working: '', waiting: 'M8 2.5v6M8 13v.1', ended: 'm3.25 8.5 3 3 6.5-7' };

/** Shows on the launcher what a run is doing while its window is closed. */
export class Badge {
  readonly #handle: LauncherHandle;
  readonly #badge = make('b', { part: 'launcher-badge' });
  readonly #news = make('p', { class: 'sr', role: 'status' });
  #going?: boolean;
  #state?: State;
  #shown?: State;

  constructor(handle: LauncherHandle) {
    this.#handle = handle;
    handle.launcher.append(this.#badge);
    handle.layer.append(this.#news);
  }

  update(): void {
    const { shell, launcher } = this.#handle;
    const { open } = shell.element;
    this.#follow();
    if (open && this.#state === 'ended') this.#state = undefined;
    const shown = open ? undefined : this.#state;
    if (shown && shell.state)
      launcher.ariaLabel =
        launcher.title = `${launcher.title}: ${translator(shell.state.view.t, launcherMessages)(`launcher.${shown}`)}`;
    if (shown === this.#shown) return;
    this.#shown = shown;
    launcher.setAttribute('part', shown ? `launcher launcher-${shown} button` : 'launcher button');
    this.#badge.replaceChildren(shown && paths[shown] ? glyph(paths[shown]) : '');
    // A screen reader cannot hear the closed window's own announcements.
    this.#news.textContent = shown && shown !== 'working' ? launcher.title : '';
  }

  #follow(): void {
    const { shell, wasBusy } = this.#handle;
    if (!shell.state) return;
    const { view, loading, waiting, sawEvents } = shell.state;
    const run = view.thread.runs.at(-1);
    const going = (!!run && !run.ended) || view.pending.some(({ type }) => type === 'send');
    // Until the gateway has answered, an empty thread says nothing.
    if (!run && !going && (loading || view.problem?.code === 'unreachable')) return;
    if (going) this.#state = waiting ? 'waiting' : 'working';
    else if (!run) this.#state = undefined;
    else if (this.#going ?? (sawEvents || wasBusy())) this.#state = 'ended';
    if (going !== this.#going) note('localStorage', shell.storageKey('busy'), (this.#going = going));
  }
}
