import { glyph, make, place } from '../../../first-paint/dom.ts';
import type { Load, Overlay, Shell } from '../shell.ts';

const speech = 'M4 2.5h8a2 2 0 0 1 2 2V9a2 2 0 0 1-2 2H8l-3.5 3v-3H4a2 2 0 0 1-2-2V4.5a2 2 0 0 1 2-2';

/**
 * Puts a launcher in the top layer, where no ancestor can clip or move it. Its window loads when it is first
 * opened, or when a run has to be followed.
 */
export function float(shell: Shell, load: Load): Overlay {
  const { element, root, box, settings } = shell;
  const icon = make('slot', { name: 'launcher-icon' }, glyph(speech));
  const launcher = make('button', { part: 'launcher button', 'aria-haspopup': 'dialog' }, icon);
  const layer = make('div', { class: 'layer', popover: 'manual' }, launcher);
  let loading: Promise<unknown> | undefined;
  let panel: Overlay | undefined;

  const wasBusy = (): unknown => {
    try {
      return localStorage[shell.storageKey('busy')];
    } catch {
      return undefined;
    }
  };

  try {
    // Left by the window of the page before.
    if (sessionStorage[shell.storageKey('open')]) element.open = true;
  } catch {
    // Without storage, each page starts closed.
  }

  function update(): void {
    place(layer, shell.floating && root);
    launcher.ariaExpanded = `${element.open}`;
    launcher.ariaLabel = launcher.title = settings.heading || shell.say('shell.heading');
    if (layer.isConnected) {
      // Without a top layer, the highest z-index is the best there is.
      layer.togglePopover?.(true);
      if (element.open || shell.state || wasBusy()) {
        void shell.start();
        loading ??= load('panel', settings.gateway).then(
          ({ Panel }) => {
            panel = new Panel({ shell, layer, launcher, wasBusy });
            update();
          },
          (cause: unknown) => {
            shell.fail(cause);
            // The reason shows above the launcher.
            layer.append(box);
            loading = undefined;
          },
        );
      }
    }
    panel?.update();
  }

  launcher.addEventListener('click', () => {
    // Safari gives a clicked button no focus, and it is from there that the focus moves on.
    launcher.focus();
    element.open = !element.open;
  });
  return { update };
}
