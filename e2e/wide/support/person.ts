import { expect } from 'vitest';
import type { Tab } from './engines.ts';

// The next three run in the page.

/** What shows and matches, also inside shadow roots. */
function findAll(selector: string, root: ParentNode = document): Element[] {
  return [...root.querySelectorAll('*')].flatMap((element) => [
    ...(element.matches(selector) && element.checkVisibility() ? [element] : []),
    ...(element.shadowRoot ? findAll(selector, element.shadowRoot) : []),
  ]);
}

/** The middle of a control, if it is enabled, at rest and not covered. */
async function aim(selector: string, text: string) {
  const element = findAll(selector).find(({ textContent }) => textContent.includes(text));
  const isHeld = () => element?.matches(':disabled, [aria-disabled=true]');
  if (!element || isHeld()) return null;
  element.scrollIntoView({ block: 'nearest' });
  const before = JSON.stringify(element.getBoundingClientRect());
  await new Promise((resolve) => setTimeout(resolve, 200));
  const box = element.getBoundingClientRect();
  const [x, y] = [Math.round(box.x + box.width / 2), Math.round(box.y + box.height / 2)];
  const top = (element.getRootNode() as Document).elementFromPoint(x, y);
  return before === JSON.stringify(box) && element.contains(top) && !isHeld() ? [x, y] : null;
}

/** Notes uncaught errors and breaches of the page's policy from now on. WebKit's driver has no log to ask. */
function watchErrors(): void {
  const note = (text: unknown) => (sessionStorage.errors = `${sessionStorage.errors ?? ''}${String(text)}\n`);
  addEventListener('error', ({ message }) => note(message));
  addEventListener('unhandledrejection', ({ reason }) => note(reason));
  addEventListener('securitypolicyviolation', (event) =>
    note(`${event.violatedDirective} ${event.blockedURI}`),
  );
}

/** What a person does in a tab, with the waits that a driver does not bring. */
export function personAt(tab: Tab) {
  const run = (work: (...args: never[]) => unknown, ...args: string[]) =>
    tab.evaluate(`(() => { ${String(findAll)}; return (${String(work)})(...${JSON.stringify(args)}); })()`);
  const texts = (selector: string) =>
    run(
      (each: string) => findAll(each).map((found) => (found as HTMLElement).innerText),
      selector,
    ) as Promise<string[]>;
  return {
    texts,
    async open(url: string, { inFrame = false } = {}): Promise<void> {
      await tab.goto(url);
      if (inFrame) await tab.enterFrame();
      await run(watchErrors);
    },
    async sees(selector: string, text = ''): Promise<void> {
      await expect
        .poll(() => texts(selector), { message: selector })
        .toContainEqual(expect.stringContaining(text));
    },
    async click(selector: string, text = ''): Promise<void> {
      let point: unknown;
      await expect
        .poll(async () => (point = await run(aim, selector, text)), { message: selector })
        .toBeTruthy();
      await tab.click(...(point as [number, number]));
    },
    errors: () => tab.evaluate("sessionStorage.errors ?? ''"),
  };
}
