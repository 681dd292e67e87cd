// A custom element of the host's.
import type { View } from '@agent-run/protocol';
import { record } from './drawing.ts';

/** Whatever the DOM itself has, such as `innerHTML`, `style` or `onclick`, is never set. A title is only words. */
const isSettable = (name: string): boolean => name === 'title' || !(name in HTMLElement.prototype);

export interface Hosted {
  /** The element goes into it once it is on the page. */
  box: HTMLElement;
  element: HTMLElement & { agentReply?: unknown };
}

interface Hooks {
  reply(value: unknown): void;
  fail(error: unknown): void;
}

/** Whatever the element throws goes to `fail`. */
export function hosted(
  Element: CustomElementConstructor,
  { props, element: spec }: View,
  hooks: Hooks,
): Hosted {
  const given = record(props);
  // `createElement` would swallow what the constructor throws.
  const element: HTMLElement & { updateComplete?: unknown } = new Element();
  for (const name of spec?.properties ?? []) {
    // A copy, so that the element cannot change the thread's state.
    if (Object.hasOwn(given, name) && isSettable(name))
      Object.assign(element, { [name]: structuredClone(given[name]) });
  }
  if (spec?.reply)
    element.addEventListener(spec.reply, (event) => hooks.reply((event as CustomEvent).detail ?? null));

  const box = document.createElement('div');
  queueMicrotask(() => {
    // The browser reports what `connectedCallback` throws to the window, and not to the caller.
    const onError = ({ error }: ErrorEvent): void => hooks.fail(error);
    addEventListener('error', onError);
    box.append(element);
    removeEventListener('error', onError);
    // Lit, and libraries like it, render later.
    Promise.resolve(element.updateComplete).catch(hooks.fail);
  });
  return { box, element };
}
