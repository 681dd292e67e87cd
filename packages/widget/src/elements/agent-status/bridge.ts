import { css, html, nothing, type ReactiveController, type ReactiveElement } from 'lit';
import type { AgentView } from '../../context.ts';
import { translator } from '../../messages/translator.ts';
import { sourceMessages } from '../../messages/english/sources.ts';
import { exportParts } from '../../templates/export-parts.ts';

const pollMs = 5000;

type Host = ReactiveElement & { view?: AgentView };

/** Asks whether the user's computer is connected, for as long as someone can see the answer. */
class Watch implements ReactiveController {
  /** Absent until it is known, and while the gateway cannot be asked. */
  connected?: boolean;
  readonly #host: Host;
  #timer?: ReturnType<typeof setInterval>;

  constructor(host: Host) {
    this.#host = host;
    host.addController(this);
  }

  hostConnected(): void {
    this.#timer = setInterval(
      () => !document.hidden && this.#host.checkVisibility?.() !== false && void this.#ask(),
      pollMs,
    );
    void this.#ask();
  }

  hostDisconnected(): void {
    clearInterval(this.#timer);
  }

  async #ask(): Promise<void> {
    const controls = this.#host.view?.controls;
    if (!controls?.bridge) return;
    this.connected = await controls
      .get('bridge')
      .then(async (response) => ((await response.json()) as { connected: boolean }).connected)
      .catch(() => undefined);
    this.#host.requestUpdate();
  }
}

const watches = new WeakMap<Host, Watch>();

export function bridge(host: Host, { t }: AgentView): unknown {
  const watch = watches.get(host) ?? new Watch(host);
  watches.set(host, watch);
  if (watch.connected === undefined) return nothing;
  exportParts(host, 'bridge bridge-connected');
  return html`<p
    class="muted bridge"
    part="bridge ${watch.connected ? 'bridge-connected' : ''}"
    role="status"
  >
    ${translator(t, sourceMessages)(watch.connected ? 'bridge.connected' : 'bridge.away')}
  </p>`;
}

export const styles = css`
  .bridge {
    display: flex;
    align-items: center;
    gap: 12px;
    margin: 0;
    padding: 2px 8px;
    font-size: calc(var(--_size) * 0.84);
  }
  .bridge::before {
    content: '';
    flex: none;
    border: 1px solid var(--_outline);
    border-radius: 50%;
    padding: 3px;
  }
  [part~='bridge-connected']::before {
    border-color: var(--_ok);
    background: var(--_ok);
  }
`;
