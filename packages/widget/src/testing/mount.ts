import type { EventBody, Intent } from '@agent-run/protocol';
import { ContextProvider } from '@lit/context';
import { fixture, nextFrame, waitUntil } from '@open-wc/testing';
import { html, LitElement, type TemplateResult } from 'lit';
import { viewContext, type AgentView } from '../context.ts';
import '../elements/agent-approval/agent-approval.ts';
import '../elements/agent-conversation/agent-conversation.ts';
import '../elements/agent-status/agent-status.ts';
import '../elements/agent-timeline/agent-timeline.ts';
import { createTranslate } from '../messages/translate.ts';
import { play } from './stories.ts';

/** Every element below this one, through shadow roots. */
export function descendants(root: Element | ShadowRoot): Element[] {
  const children = [
    ...(root instanceof Element && root.shadowRoot ? root.shadowRoot.children : []),
    ...root.children,
  ];
  return children.flatMap((child) => [child, ...descendants(child)]);
}

/** The text that a sighted person can read, through shadow roots. */
export function textOf(node: Node): string {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || node.matches('.sr, [hidden]')) return '';
  return [...(node.shadowRoot ?? node).childNodes].map(textOf).join(' ').replace(/\s+/g, ' ').trim();
}

export function focused(): Element | null {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

export function viewOf(events: EventBody[], fields: Partial<AgentView> = {}): AgentView {
  return {
    thread: play(events),
    connection: 'live',
    readOnly: false,
    pending: [],
    earlier: false,
    heading: 'Sales analyst',
    lang: 'en',
    t: createTranslate(),
    loadEarlier() {},
    reconnect() {},
    ...fields,
  };
}

/** Stands in for `<agent-run>`: it provides a view made from events, and keeps the commands that reach it. */
export class Stage {
  readonly commands: Intent[] = [];
  readonly page: HTMLElement;
  readonly #provider: ContextProvider<typeof viewContext, HTMLElement>;

  constructor(page: HTMLElement, view: AgentView) {
    this.page = page;
    const host = page.querySelector<HTMLElement>('#run') ?? page;
    this.#provider = new ContextProvider(host, { context: viewContext, initialValue: view });
    this.#provider.hostConnected();
    host.addEventListener('agent-command', (event) =>
      this.commands.push((event as CustomEvent<Intent>).detail),
    );
  }

  get view(): AgentView {
    return this.#provider.value;
  }

  get text(): string {
    return textOf(this.page);
  }

  async set(fields: Partial<AgentView>): Promise<void> {
    this.#provider.setValue({ ...this.view, ...fields });
    await this.settled();
  }

  emit(...events: EventBody[]): Promise<void> {
    return this.set({ thread: play(events, this.view.thread) });
  }

  /** Everything has rendered, also what is loaded on demand, and has been laid out. */
  async settled(): Promise<void> {
    await nextFrame();
    const busy = (): boolean =>
      descendants(this.page).some(
        (element) =>
          element.ariaBusy === 'true' || (element instanceof LitElement && element.isUpdatePending),
      );
    await waitUntil(() => !busy() && !this.text.includes('Loading…'), 'still rendering', { timeout: 20_000 });
    await nextFrame();
  }

  all(selector: string): HTMLElement[] {
    return descendants(this.page).filter(
      (element): element is HTMLElement => element.matches(selector) && element.checkVisibility(),
    );
  }

  /** The visible elements with this part name. */
  parts(name: string): HTMLElement[] {
    return this.all(`[part~="${name}"]`);
  }

  part(name: string, index = 0): HTMLElement {
    const element = this.parts(name)[index];
    if (!element) throw new Error(`No visible part "${name}" at ${index} in: ${this.text}`);
    return element;
  }

  /** The control with this accessible name. */
  control(name: string): HTMLInputElement {
    const named = (element: HTMLElement): boolean =>
      (element.ariaLabel ??
        element.closest('label')?.firstElementChild?.textContent.replace('optional', '').trim()) === name;
    const element = this.all('button, input, select, textarea').find(named);
    if (!element) throw new Error(`No control "${name}" in: ${this.text}`);
    return element as HTMLInputElement;
  }

  async click(target: string | HTMLElement, index = 0): Promise<void> {
    (typeof target === 'string' ? this.part(target, index) : target).click();
    await this.settled();
  }

  async fill(name: string, value: string): Promise<void> {
    const control = this.control(name);
    control.value = value;
    control.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
    await this.settled();
  }
}

const family = html`<agent-conversation></agent-conversation><agent-approval></agent-approval
  ><agent-status></agent-status>`;

export async function mount(
  events: EventBody[],
  content: TemplateResult = family,
  fields?: Partial<AgentView>,
): Promise<Stage> {
  const stage = new Stage(await fixture<HTMLElement>(html`<main>${content}</main>`), viewOf(events, fields));
  await stage.settled();
  return stage;
}

/** Unfolds and opens all that can be. */
export async function openEverything(stage: Stage): Promise<void> {
  for (const name of ['plan-heading', 'step-heading', 'trust', 'explain', 'edit', 'rate-chosen']) {
    for (const button of stage.parts(name)) if (button.ariaExpanded !== 'true') button.click();
    await stage.settled();
  }
}
