import type { ReactiveController, ReactiveElement } from 'lit';

/** How far from the end, in pixels, still counts as being there. */
const slack = 8;

/**
 * Keeps the host's `.scroller` at its end while the reader is there. A resize observer tells it of any
 * growth. It sets `scrollTop`, which unlike `scrollIntoView` cannot move the page.
 */
export class Follow implements ReactiveController {
  following = true;
  readonly #host: ReactiveElement;
  #scroller?: HTMLElement;
  #observer?: ResizeObserver;
  #top = 0;
  #height = 0;
  #early = false;
  #anchor?: { element: HTMLElement; offset: number };

  constructor(host: ReactiveElement) {
    this.#host = host;
    host.addController(this);
  }

  hostConnected(): void {
    this.#host.requestUpdate();
  }

  hostUpdated(): void {
    if (this.#observer || !this.#host.isConnected) return;
    const scroller = this.#host.renderRoot.querySelector<HTMLElement>('.scroller');
    if (!scroller) return;
    this.#scroller = scroller;
    this.#height = 0;
    this.#observer = new ResizeObserver(() => this.#onResize(scroller));
    for (const box of [scroller, ...scroller.children]) this.#observer.observe(box);
    scroller.addEventListener('scroll', this.#onScroll, { passive: true });
  }

  hostDisconnected(): void {
    this.#observer?.disconnect();
    this.#observer = undefined;
  }

  toEnd(): void {
    this.#set(true);
    this.#height = 0;
    this.#measureSoon();
  }

  /** The reader opened something, which must not slide away as it grows. */
  release(): void {
    this.#set(false);
    this.#measureSoon();
  }

  /** Keeps this element where it is while content arrives above it. */
  hold(element: HTMLElement): void {
    this.#anchor = { element, offset: element.offsetTop - (this.#scroller?.scrollTop ?? 0) };
  }

  /**
   * A scroll that is made during a frame costs one more frame, for its event. Text scrolls before the frame,
   * which then uses the same layout. Once a frame at most, however many updates there are.
   */
  keepUp(): void {
    if (this.#early || this.#anchor || !this.following || !this.#scroller) return;
    this.#early = true;
    requestAnimationFrame(() => (this.#early = false));
    this.#onResize(this.#scroller);
  }

  /** Observing afresh reports once, whether or not the size changes. */
  #measureSoon(): void {
    if (!this.#scroller) return;
    this.#observer?.unobserve(this.#scroller);
    this.#observer?.observe(this.#scroller);
  }

  #set(following: boolean): void {
    if (following === this.following) return;
    this.following = following;
    this.#host.requestUpdate();
  }

  #locate({ scrollTop, scrollHeight, clientHeight }: HTMLElement): void {
    if (scrollHeight - scrollTop - clientHeight <= slack) this.#set(true);
    // A change of height moves the position too, and that is not the reader's doing.
    else if (scrollTop < this.#top - 1 && clientHeight === this.#height) this.#set(false);
    this.#top = scrollTop;
    this.#height = clientHeight;
  }

  readonly #onScroll = (): void => {
    if (this.#scroller) this.#locate(this.#scroller);
  };

  #onResize(scroller: HTMLElement): void {
    const anchor = this.#anchor;
    this.#anchor = undefined;
    if (anchor) scroller.scrollTop = anchor.element.offsetTop - anchor.offset;
    this.#locate(scroller);
    if (!this.following) return;
    scroller.scrollTop = scroller.scrollHeight;
    this.#top = scroller.scrollTop;
  }
}
