import { ContextEvent } from '@lit/context';
import type { ReactiveController, ReactiveElement } from 'lit';
import { viewContext, type AgentView } from '../context.ts';

type Host = ReactiveElement & { for?: string | null };

/**
 * Subscribes to the view of the `<agent-run>` above the host, or of the one that its `for` names. In that case
 * the host stands in for the `<agent-run>`: it passes on the requests and commands of everything inside it.
 */
export class ViewConsumer implements ReactiveController {
  readonly #host: Host;
  readonly #onView: (view: AgentView) => void;
  #unsubscribe?: () => void;
  #root?: Node;
  #asked?: string | null;

  constructor(host: Host, onView: (view: AgentView) => void) {
    this.#host = host;
    this.#onView = onView;
  }

  hostConnected(): void {
    this.#host.addEventListener('context-request', this.#forward);
    this.#host.addEventListener('agent-command', this.#forward);
    this.#ask();
  }

  hostUpdate(): void {
    if (this.#asked !== this.#host.for) this.#ask();
  }

  hostDisconnected(): void {
    this.#unsubscribe?.();
    this.#unsubscribe = undefined;
    this.#root?.removeEventListener('context-provider', this.#ask, true);
  }

  readonly #ask = (): void => {
    const host = this.#host;
    this.#asked = host.for;
    host.dispatchEvent(new ContextEvent(viewContext, host, this.#receive, true));
    // A provider announces itself when it connects: after a late upgrade, or when a framework replaces it.
    if (host.for || !this.#unsubscribe) {
      this.#root = host.ownerDocument;
      this.#root.addEventListener('context-provider', this.#ask, true);
    }
  };

  readonly #receive = (view: AgentView | undefined, unsubscribe?: () => void): void => {
    if (this.#unsubscribe !== unsubscribe) this.#unsubscribe?.();
    this.#unsubscribe = unsubscribe;
    if (view) this.#onView(view);
  };

  readonly #forward = (event: Event): void => {
    const host = this.#host;
    if (!host.for || ('context' in event && event.context !== viewContext)) return;
    event.stopPropagation();
    const root = host.getRootNode();
    const scope = root instanceof ShadowRoot ? root : host.ownerDocument;
    const target = scope.getElementById(host.for);
    if (!target || host.contains(target)) return;
    if (event instanceof ContextEvent) {
      target.dispatchEvent(
        new ContextEvent(viewContext, event.contextTarget, event.callback, event.subscribe),
      );
    } else if (event instanceof CustomEvent) {
      target.dispatchEvent(new CustomEvent(event.type, event));
    }
  };
}
