import { launcherMessages } from '../../../messages/launcher.ts';
import type { Overlay, Shell } from '../shell.ts';
import { adopt, glyph, make } from './dom.ts';
import { styles } from './launcher.styles.ts';

const speech = 'M4 2.5h8a2 2 0 0 1 2 2V9a2 2 0 0 1-2 2H8l-3.5 3v-3H4a2 2 0 0 1-2-2V4.5a2 2 0 0 1 2-2';

/** What the launcher hands to its window. */
export interface Dock {
  shell: Shell;
  layer: HTMLElement;
  launcher: HTMLElement;
  say(key: keyof typeof launcherMessages.en): string;
  /** Whether a run was going when this browser last knew. The note names no user and no thread. */
  busy(now?: boolean): unknown;
}

/**
 * Puts a launcher in the top layer, where no ancestor can clip or move it. Its window loads when it is first
 * opened, or when a run has to be followed.
 */
export function float(shell: Shell): Overlay {
  const { element, root, box, settings } = shell;
  const icon = make('slot', { name: 'launcher-icon' }, glyph(speech));
  const launcher = make('button', { part: 'launcher', 'aria-haspopup': 'dialog' }, icon);
  const layer = make('div', { class: 'layer', popover: 'manual' }, launcher);
  let loading: Promise<unknown> | undefined;
  let panel: Overlay | undefined;

  const say: Dock['say'] = (key) =>
    settings.messages?.[key] ??
    (launcherMessages[shell.lang().toLowerCase().split(/[-_]/)[0] ?? ''] ?? launcherMessages.en)[key];

  const busy: Dock['busy'] = (now) => {
    const key = `agent-run:${JSON.stringify([settings.gateway, settings.agent, 'busy'])}`;
    try {
      if (now) localStorage.setItem(key, '1');
      else if (now === false) localStorage.removeItem(key);
      return localStorage.getItem(key);
    } catch {
      return false;
    }
  };

  function update(): void {
    if (!shell.floating) layer.remove();
    else if (!layer.parentNode) root.append(layer);
    const placed = layer.isConnected;
    // Without a top layer, the highest z-index is the best there is.
    if (placed) layer.togglePopover?.(true);
    launcher.ariaExpanded = `${element.open}`;
    launcher.ariaLabel = launcher.title = settings.heading || say('shell.heading');
    if (placed && !loading && (element.open || shell.scene || busy())) {
      shell.start();
      loading = import('./panel.ts').then(
        ({ Panel }) => {
          panel = new Panel({ shell, layer, launcher, say, busy });
          update();
        },
        (cause: unknown) => {
          shell.fail(cause);
          // The reason shows above the launcher, which tries again.
          if (element.open) layer.append(box);
          loading = undefined;
        },
      );
    }
    panel?.update();
  }

  launcher.addEventListener('click', () => {
    // Safari gives a clicked button no focus, and it is from there that the focus moves on.
    launcher.focus();
    element.open = !element.open;
  });
  adopt(root, styles);
  return { update };
}
